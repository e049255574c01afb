// Arithmetic on sizes and counts.
#ifndef RILL_ENV_INTEGERS_H
#define RILL_ENV_INTEGERS_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t rill_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t rill_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t rill_clamp(uint64_t x, uint64_t least, uint64_t most)
{
    return rill_max(rill_min(x, most), least);
}

static inline uint64_t rill_divide_up(uint64_t x, uint64_t unit)
{
    return (x + unit - 1) / unit;
}

static inline uint64_t rill_round_up(uint64_t x, uint64_t unit)
{
    return rill_divide_up(x, unit) * unit;
}

static inline bool rill_is_power_of_two(uint64_t x)
{
    return x != 0 && (x & (x - 1)) == 0;
}

// Rounded down, and 0 for 0.
static inline uint32_t rill_log2(uint64_t x)
{
    return 63 - (uint32_t)__builtin_clzll(x | 1);
}

#endif
