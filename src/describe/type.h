// What the library knows of item types.
#ifndef RILL_SRC_DESCRIBE_TYPE_H
#define RILL_SRC_DESCRIBE_TYPE_H

#include <rill/type.h>
#include <stdbool.h>

typedef enum {
    RILL_STRUCT,
    RILL_SIGNED,
    RILL_UNSIGNED,
    RILL_FLOAT
} rill_type_kind;

rill_type_kind rill_kind_of(const rill_type *type);
bool rill_is_integer(const rill_type *type);
bool rill_same_type(const rill_type *a, const rill_type *b);

// The type in which operators see an item: f32 for the 16-bit floats.
const rill_type *rill_widened(const rill_type *type);

// The smallest type that holds every value of both, or NULL.
const rill_type *rill_common_type(const rill_type *a, const rill_type *b);

// The bits of +inf, or 0 for a type that has none.
uint64_t rill_infinity_bits(const rill_type *type);

uint64_t rill_largest_integer(const rill_type *type);

// Whether `text` is a C identifier, in which the characters of `also` may follow the first.
bool rill_is_name(const char *text, const char *also);

// These name `field` in their refusals.
rill_status rill_check_type(const rill_type *type, const char *field, rill_error *err);
rill_status rill_check_conversion(const rill_type *from, const rill_type *to, const char *field,
                                  rill_error *err);

#endif
