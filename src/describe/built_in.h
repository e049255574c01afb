// The built-in operators.
#ifndef RILL_SRC_DESCRIBE_BUILT_IN_H
#define RILL_SRC_DESCRIBE_BUILT_IN_H

#include <rill/type.h>
#include <stdbool.h>

typedef enum {
    RILL_ZERO,
    RILL_ONE,
    RILL_ALL_BITS,
    RILL_HIGHEST,
    RILL_LOWEST
} rill_identity;

typedef struct {
    const char *name;
    const char *on_integers, *on_f32, *on_f64; // Source. NULL if it does not take the type.
    rill_identity identity;
    bool finds_index;
} rill_built_in;

// NULL if `text` names none.
const rill_built_in *rill_find_built_in(const char *text);

// Whether its result is always one of its operands.
bool rill_picks_extreme(const rill_built_in *operation);

// These take a type that operators see, so no 16-bit float.
const char *rill_built_in_source(const rill_built_in *operation, const rill_type *type);
uint64_t rill_identity_bits(const rill_built_in *operation, const rill_type *type);

// The value that changes no bit of the other operand. For a float sum that is -0, not +0.
uint64_t rill_neutral_bits(const rill_built_in *operation, const rill_type *type);

#endif
