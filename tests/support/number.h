// Serial arithmetic on rill's number types. A long double holds every value of each exactly.
#ifndef TESTS_NUMBER_H
#define TESTS_NUMBER_H

#include <rill/type.h>
#include <stdbool.h>

// The names that operator source uses.
typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef float f32;
typedef double f64;

enum {
    INTEGER_TYPES = 8,
    NUMBER_TYPES = 12
};

extern const rill_type *const number_types[NUMBER_TYPES]; // Integers first.

bool is_number(const rill_type *type);
bool is_float(const rill_type *type);
bool is_signed(const rill_type *integer);

long double number_get(const rill_type *type, const void *from);

// Rounds to a float, or saturates into an integer. A NaN becomes rill's fixed NaN, or 0.
void number_set(const rill_type *type, void *to, long double value);

void number_convert(const rill_type *to_type, void *to, const rill_type *from_type,
                    const void *from);

// The unsigned integer of the number's size that orders as it does.
u64 ordered_form(const rill_type *type, const void *from);

// The smallest type that holds every value of both, or NULL.
const rill_type *common_type(const rill_type *a, const rill_type *b);

// `out` may be either operand.
typedef void combine_fn(const rill_type *type, void *out, const void *a, const void *b);

typedef struct builtin {
    const char *name;
    combine_fn *combine;
    double identity; // Saturates into integers, but for the -1 that means all bits.
} builtin;

// NULL if `combine` is a user's operator.
const builtin *find_builtin(const char *combine);
void builtin_identity(const builtin *op, const rill_type *type, void *out);

#endif
