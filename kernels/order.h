// The order of keys, and searching in it.

#if HAS_BIT_RANGE && BUILT_IN_TEST
#define KEY_SIGN ((rl_key_bits)1 << (8 * sizeof(rl_key) - 1))
#define KEY_ALL (KEY_SIGN | (KEY_SIGN - 1))

// Takes a copy, since memcpy() would not know the original's alignment.
DEVICE rl_key_bits rl_raw_bits(rl_key x)
{
    rl_key_bits bits = 0;
    memcpy(&bits, &x, sizeof x);
    return bits;
}

// The unsigned number that orders as `x` does. Both zeros have one, and so do all NaNs.
DEVICE rl_key_bits rl_bits(const rl_params *p, IN(rl_key) x)
{
    rl_key_bits bits = rl_raw_bits(x);
    if (KEY_INFINITY == 0)
        return KEY_IS_SIGNED ? bits ^ KEY_SIGN : bits;
    if (sizeof x == sizeof(f32)) // One instruction makes every NaN the greatest.
        bits = rl_f32_bits(rl_max_f32(rl_f32_of((u32)bits), -INFINITY));
    else if ((bits & (KEY_SIGN - 1)) > KEY_INFINITY)
        return KEY_ALL;
    return bits > KEY_SIGN ? bits ^ KEY_ALL : bits | KEY_SIGN;
}

// Among keys with no -0 and no NaN, equal ones are identical.
DEVICE bool rl_has_twin(IN(rl_key) x)
{
    const rl_key_bits bits = rl_raw_bits(x);
    return KEY_INFINITY != 0 && (bits == KEY_SIGN || (bits & (KEY_SIGN - 1)) > KEY_INFINITY);
}
#endif

#if HAS_BIT_RANGE
DEVICE bool rl_less(const rl_params *p, IN(rl_key) a, IN(rl_key) b)
{
    const rl_key_bits mask = (rl_key_bits)p->head.bit_mask;
    return (rl_bits(p, a) & mask) < (rl_bits(p, b) & mask);
}
#endif

DEVICE bool rl_before(const rl_params *p, IN(rl_key) a, IN(rl_key) b)
{
    return DESCENDING ? rl_less(p, b, a) : rl_less(p, a, b);
}

// A comparand is the form of a key that is quickest to compare many times.
#if HAS_BIT_RANGE
// The bits that the launch sorts by, as a number that ascends.
DEVICE rl_key_bits rl_sort_bits(const rl_params *p, IN(rl_key) x)
{
    const rl_key_bits bits = rl_bits(p, x);
    return ((DESCENDING ? ~bits : bits) & (rl_key_bits)p->head.bit_mask) >> p->head.first_bit;
}

DEVICE rl_key_bits rl_warp_greatest(rl_key_bits x)
{
    if (sizeof x == sizeof(u32))
        return rl_warp_max((u32)x);
    const u32 high = rl_warp_max((u32)((u64)x >> 32));
    return (rl_key_bits)((u64)high << 32 | rl_warp_max((u64)x >> 32 == high ? (u32)x : 0));
}

typedef rl_key_bits rl_comparand;
#define rl_comparand_of rl_sort_bits
#define rl_comparand_before(p, a, b) ((a) < (b))
#else
typedef rl_key rl_comparand;
#define rl_comparand_of(p, x) (x)
#define rl_comparand_before rl_before
#endif

// Whether `key` counts among those ahead of `x`, which ties do if `upper`.
DEVICE bool rl_is_ahead(const rl_params *p, IN(rl_key) key, IN(rl_key) x, bool upper)
{
    return rl_before(p, upper ? x : key, upper ? key : x) != upper;
}

// The same for comparands.
DEVICE bool rl_comparand_is_ahead(const rl_params *p, rl_comparand key, rl_comparand x, bool upper)
{
    const rl_comparand a = upper ? x : key, b = upper ? key : x;
    return rl_comparand_before(p, a, b) != upper;
}
