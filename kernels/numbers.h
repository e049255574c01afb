// Conversions and built-in operators whose results are the same on both targets.

DEVICE u32 rl_f32_bits(f32 x)
{
    u32 bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

DEVICE f32 rl_f32_of(u32 bits)
{
    f32 x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

DEVICE u64 rl_f64_bits(f64 x)
{
    u64 bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

DEVICE f64 rl_f64_of(u64 bits)
{
    f64 x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

DEVICE f32 bf16_to_f32(bf16 half)
{
    return rl_f32_of((u32)half.bits << 16);
}

DEVICE bf16 f32_to_bf16(f32 x)
{
    const u32 bits = rl_f32_bits(x);
    const bf16 half = { (u16)(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16) };
    return half;
}

// Rounds to odd, so that rounding on to 16 bits gives what rounding once would.
DEVICE f32 rl_narrow(f64 x)
{
    const f32 nearest = (f32)x;
    if (x != x || (f64)nearest == x)
        return nearest;
    return rl_f32_of((rl_f32_bits(nearest) - (fabs((f64)nearest) > fabs(x))) | 1);
}

// The same for an integer, which may have more bits than an f64 holds.
DEVICE f32 rl_narrow_integer(u64 bits, bool is_signed)
{
    const bool is_negative = is_signed && (i64)bits < 0;
    u64 magnitude = is_negative ? -bits : bits;
    if (magnitude >> 53 != 0)
        magnitude = (magnitude | ((magnitude & 0x7ff) + 0x7ff)) & ~0x7ffUL;
    return rl_narrow(is_negative ? -(f64)magnitude : (f64)magnitude);
}

// C leaves a float outside an integer's range undefined, and the targets differ there.
DEVICE i64 rl_saturate_signed(f64 x, u32 bits)
{
    const i64 top = (i64)(~0UL >> (65 - bits));
    if (x != x)
        return 0;
    if (x >= (f64)top)
        return top;
    return x <= (f64)(-top - 1) ? -top - 1 : (i64)x;
}

DEVICE u64 rl_saturate_unsigned(f64 x, u32 bits)
{
    const u64 top = ~0UL >> (64 - bits);
    if (x >= (f64)top)
        return top;
    return x > 0 ? (u64)x : 0;
}

// Equal floats differ only as zeros, where merging their bits picks the sign.
#define RL_FLOAT_EXTREME(type, a, b, beats, merge, nan_bits)                                       \
    ((a)beats(b)   ? (a)                                                                           \
     : (b)beats(a) ? (b)                                                                           \
                   : rl_##type##_of((a) == (b) ? rl_##type##_bits(a) merge rl_##type##_bits(b)     \
                                               : (nan_bits)))
#ifndef NATIVE_F32_EXTREMES
#define rl_min_f32(a, b) RL_FLOAT_EXTREME(f32, a, b, <, |, ~0U >> 1)
#define rl_max_f32(a, b) RL_FLOAT_EXTREME(f32, a, b, >, &, ~0U >> 1)
#endif
#define rl_min_f64(a, b) RL_FLOAT_EXTREME(f64, a, b, <, |, ~0UL >> 1)
#define rl_max_f64(a, b) RL_FLOAT_EXTREME(f64, a, b, >, &, ~0UL >> 1)

// Negative lengths count as zero, and the sum stops far above any capacity.
#define RL_CUT_LENGTH(x) ((x) > 0 ? min((u64)(x), 1UL << 61) : 0)
#define rl_add_lengths(a, b) min(RL_CUT_LENGTH(a) + RL_CUT_LENGTH(b), 1UL << 61)

// Assigns an item. NVRTC would move a large one a byte at a time, or through local memory.
#define RL_COPY(type, to, from)                                                                    \
    (sizeof(type) <= 64 ? (void)((to) = (from))                                                    \
                        : rl_copy_large(&(to), &(from), sizeof(type), _Alignof(type)))

DEVICE void rl_copy_large(void *to, const void *from, u32 size, u32 alignment)
{
    const u32 unit = alignment >= 16 ? 16 : alignment >= 4 ? 4 : 1;
    UNROLL_SOME
    for (u32 k = 0; k < size / unit; k++) {
        if (unit == 16)
            ((rl_chunk *)to)[k] = ((const rl_chunk *)from)[k];
        else if (unit == 4)
            ((u32 *)to)[k] = ((const u32 *)from)[k];
        else
            ((u8 *)to)[k] = ((const u8 *)from)[k];
    }
}
