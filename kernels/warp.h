// Warp-wide integer helpers. Every lane must call them.

// The mask of `size` bits from `first`, where 0 < size <= 32.
DEVICE u32 rl_bit_range(u32 first, u32 size)
{
    return ~0U >> (32 - size) << first % 32;
}

// `bits` is not zero.
DEVICE u32 rl_lowest_bit(u32 bits)
{
    return rl_highest_bit(bits & -bits);
}

// How many of the `lanes` come before this one.
DEVICE u32 rl_lanes_before(u32 lanes)
{
    return rl_popcount(lanes & ((1U << rl_lane()) - 1));
}

// The bits that it takes to write `range`.
DEVICE u32 rl_width_of(u64 range)
{
    const u32 high = (u32)(range >> 32);
    return high ? 33 + rl_highest_bit(high) : range ? 1 + rl_highest_bit((u32)range) : 0;
}

// For branches around shuffles. The compiler cannot tell that rl_warp() is the same in every lane,
// and would add a slow copy of each shuffle.
DEVICE u32 rl_uniform_warp(void)
{
    return rl_shuffle(rl_warp(), 0);
}

DEVICE u32 rl_warp_inclusive_sum(u32 x)
{
    UNROLL
    for (u32 distance = 1; distance < WARP_SIZE; distance *= 2) {
        const u32 left = rl_shuffle(x, rl_lane() - distance);
        x += rl_lane() >= distance ? left : 0;
    }
    return x;
}

DEVICE u32 rl_warp_sum(u32 x)
{
#ifdef NATIVE_WARP_SUM
    return NATIVE_WARP_SUM(x);
#else
    return rl_shuffle(rl_warp_inclusive_sum(x), WARP_SIZE - 1);
#endif
}

// The sum of `x` over the threads before this one. All threads call, and `sums` is free again after
// the next barrier.
DEVICE u32 rl_block_sum_before(u32 x, u32 sums[WARPS])
{
    const u32 inclusive = rl_warp_inclusive_sum(x);
    if (rl_lane() == WARP_SIZE - 1)
        sums[rl_warp()] = inclusive;
    rl_block_sync();
    return inclusive - x + rl_warp_sum(rl_lane() < rl_warp() ? sums[rl_lane()] : 0);
}

// The same for values whose sum is below 2^52.
DEVICE u64 rl_block_sum_before_wide(u64 x, u32 sums[2][WARPS])
{
    return ((u64)rl_block_sum_before((u32)(x >> 20), sums[0]) << 20) +
           rl_block_sum_before((u32)x & 0xfffff, sums[1]);
}

// Over each aligned group of 2^bits lanes.
DEVICE u32 rl_group_sum(u32 x, u32 bits)
{
    NO_UNROLL
    for (u32 distance = 1; distance < 1U << bits; distance *= 2)
        x += rl_shuffle(x, rl_lane() ^ distance);
    return x;
}

DEVICE u32 rl_warp_max(u32 x)
{
#ifdef NATIVE_WARP_MAX
    return NATIVE_WARP_MAX(x);
#else
    UNROLL
    for (u32 distance = 1; distance < WARP_SIZE; distance *= 2) {
        const u32 other = rl_shuffle(x, rl_lane() ^ distance);
        x = max(x, other);
    }
    return x;
#endif
}

// For values below 2^40.
DEVICE u64 rl_warp_sum_wide(u64 x)
{
    return ((u64)rl_warp_sum((u32)(x >> 20)) << 20) + rl_warp_sum((u32)x & 0xfffff);
}

DEVICE u64 rl_shuffle_wide(u64 x, u32 lane)
{
    return (u64)rl_shuffle((u32)(x >> 32), lane) << 32 | rl_shuffle((u32)x, lane);
}

// Replaces a thing of at most 16 bytes by that of another lane.
DEVICE void rl_shuffle_bytes(void *thing, u32 size, u32 lane)
{
    rl_chunk split = { { 0 } };
    memcpy(&split, thing, min(size, 16U));
    UNROLL
    for (u32 k = 0; k < 4 && 4 * k < size; k++)
        split.words[k] = rl_shuffle(split.words[k], lane);
    memcpy(thing, &split, min(size, 16U));
}

DEVICE rl_index rl_shuffle_index(rl_index x, u32 lane)
{
    return NARROW ? rl_shuffle((u32)x, lane) : (rl_index)rl_shuffle_wide(x, lane);
}

// The word of the highest lane that has one. Any word if none does.
DEVICE u32 rl_warp_last(u32 word, bool has)
{
    return rl_shuffle(word, rl_highest_bit(rl_ballot(has) | 1));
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
