// The order of keys, and searching in it.

#if HAS_BIT_RANGE && BUILT_IN_TEST
#define KEY_SIGN ((rl_key_bits)1 << (8 * sizeof(rl_key) - 1))
#define KEY_ALL (KEY_SIGN | (KEY_SIGN - 1))

// The unsigned number that orders as `x` does. Both zeros have one, and so do all NaNs.
DEVICE rl_key_bits rl_bits(const rl_params *p, IN(rl_key) x)
{
    rl_key_bits bits = 0;
    memcpy(&bits, &x, sizeof x);
    if (KEY_INFINITY == 0)
        return KEY_IS_SIGNED ? bits ^ KEY_SIGN : bits;
    const rl_key_bits magnitude = bits & (KEY_SIGN - 1);
    if (magnitude > KEY_INFINITY)
        return KEY_ALL;
    return bits > KEY_SIGN ? bits ^ KEY_ALL : bits | KEY_SIGN;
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

// Whether `key` counts among those ahead of `x`, which ties do if `upper`.
DEVICE bool rl_is_ahead(const rl_params *p, IN(rl_key) key, IN(rl_key) x, bool upper)
{
    return rl_before(p, upper ? x : key, upper ? key : x) != upper;
}

// Moves `low` to the first `i` before `high` that fails `holds`, or to `high`. Either each lane has
// a search of its own, or all 32 `lanes` share one, which takes a fifth of the rounds.
// NOLINTBEGIN(bugprone-macro-parentheses): names cannot take them.
#define RL_SEARCH(type, low, high, lanes, i, holds)                                                \
    NO_UNROLL                                                                                      \
    while (low < high) {                                                                           \
        const type stride = (high - low) / (lanes + 1) + 1;                                        \
        const type i = low + (lanes > 1 ? rl_lane() + 1 : 1) * stride - 1;                         \
        const bool passes = (lanes == 1 || i < high) && (holds);                                   \
        low += (lanes > 1 ? rl_popcount(rl_ballot(passes)) : passes) * stride;                     \
        high = min(high, low + stride - 1);                                                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

// Starts a copy from global to shared memory, which rl_finish_copies() and a barrier complete.
DEVICE void rl_stage_item(void *shared, const void *global, u32 size, u32 alignment)
{
    const u32 unit = min(alignment, 16U);
    if (unit < 4) {
        memcpy(shared, global, size);
        return;
    }
    UNROLL
    for (u32 at = 0; at < size; at += unit)
        rl_start_copy((u8 *)shared + at, (const u8 *)global + at, unit);
}
#define RL_STAGE(type, to, from) rl_stage_item(to, from, sizeof(type), _Alignof(type))

// Stages item `i` of an input.
#define RL_STAGE_INPUT(type, name, slot, is_raw, i, n, to)                                         \
    ((is_raw) ? RL_STAGE(type, to, (const type *)p->head.data[slot] + (i))                         \
              : rl_load_##name(p, i, n, to))

// Two neighbouring sorted runs, and where their merge starts.
typedef struct {
    u64 first[2], size[2], out;
} rl_pair;
