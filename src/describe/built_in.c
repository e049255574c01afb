#include "src/describe/built_in.h"

#include "env/fail.h"
#include "src/describe/type.h"

#include <math.h>
#include <string.h>

#define MIN_SOURCES "min(a, b)", "rl_min_f32(a, b)", "rl_min_f64(a, b)", RILL_HIGHEST
#define MAX_SOURCES "max(a, b)", "rl_max_f32(a, b)", "rl_max_f64(a, b)", RILL_LOWEST

// Unsigned arithmetic wraps. The compiler drops the bits that the result has no room for.
static const rill_built_in built_ins[] = {
    { RILL_SUM, "(u64)a + (u64)b", "a + b", "a + b", RILL_ZERO, false },
    { RILL_PRODUCT, "(u64)a * (u64)b", "a * b", "a * b", RILL_ONE, false },
    { RILL_MIN, MIN_SOURCES, false },
    { RILL_MAX, MAX_SOURCES, false },
    { RILL_BIT_AND, "a & b", NULL, NULL, RILL_ALL_BITS, false },
    { RILL_BIT_OR, "a | b", NULL, NULL, RILL_ZERO, false },
    { RILL_BIT_XOR, "a ^ b", NULL, NULL, RILL_ZERO, false },
    { RILL_ARG_MIN, MIN_SOURCES, true },
    { RILL_ARG_MAX, MAX_SOURCES, true },
};

const rill_built_in *rill_find_built_in(const char *text)
{
    for (size_t k = 0; k < COUNT_OF(built_ins); k++)
        if (strcmp(text, built_ins[k].name) == 0)
            return &built_ins[k];
    return NULL;
}

bool rill_picks_extreme(const rill_built_in *operation)
{
    return operation->identity == RILL_HIGHEST || operation->identity == RILL_LOWEST;
}

const char *rill_built_in_source(const rill_built_in *operation, const rill_type *type)
{
    if (rill_is_integer(type))
        return operation->on_integers;
    if (type == RILL_F32)
        return operation->on_f32;
    return type == RILL_F64 ? operation->on_f64 : NULL;
}

static uint64_t float_bits(double x, const rill_type *type)
{
    const float narrow = (float)x;
    uint64_t bits = 0;
    memcpy(&bits, type == RILL_F32 ? (const void *)&narrow : (const void *)&x, type->size);
    return bits;
}

uint64_t rill_identity_bits(const rill_built_in *operation, const rill_type *type)
{
    if (!rill_is_integer(type)) {
        const double values[] = { [RILL_ONE] = 1, [RILL_HIGHEST] = INFINITY, -INFINITY };
        return float_bits(values[operation->identity], type);
    }
    const uint64_t highest = rill_largest_integer(type);
    const uint64_t values[] = { [RILL_ONE] = 1, UINT64_MAX, highest, ~highest };
    return values[operation->identity];
}

uint64_t rill_neutral_bits(const rill_built_in *operation, const rill_type *type)
{
    if (operation->identity == RILL_ZERO && !rill_is_integer(type))
        return float_bits(-0.0, type);
    return rill_identity_bits(operation, type);
}
