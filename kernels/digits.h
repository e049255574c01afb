// A block puts a tile's items in the order of one digit, and keeps the order of those that share
// it.

#define DIGIT_BITS (THREADS >= 256 ? 8U : THREADS >= 128 ? 7U : THREADS >= 64 ? 6U : 5U)
#define RADIX (1U << DIGIT_BITS)

typedef struct {
    u16 counts[WARPS][RADIX];
    u32 sums[WARPS];
    rl_key_bits extremes[2][WARPS];
} rl_digit_shared;

// The bits that the launch sorts by, as a number that ascends.
DEVICE rl_key_bits rl_sort_bits(const rl_params *p, IN(rl_key) x)
{
    const rl_key_bits bits = rl_bits(p, x);
    return ((DESCENDING ? ~bits : bits) & (rl_key_bits)p->head.bit_mask) >> p->head.first_bit;
}

DEVICE u32 rl_width_of(u64 range)
{
    const u32 high = (u32)(range >> 32);
    return high ? 33 + rl_highest_bit(high) : range ? 1 + rl_highest_bit((u32)range) : 0;
}

// The shift that leaves at most `bits` of `width`.
DEVICE u32 rl_shift_for(u32 width, u32 bits)
{
    return max(width, bits) - bits;
}

// Item k of a thread. A warp's items are neighbours, and rise with k and then with the lane.
DEVICE u32 rl_striped(u32 k)
{
    return rl_warp() * WARP_SIZE * SPAN + rl_lane() + k * WARP_SIZE;
}

// How many of a thread's items are among the tile's first `live`, or more than it has.
DEVICE u32 rl_striped_live(u32 live)
{
    return (max(live, rl_striped(0)) - rl_striped(0) + WARP_SIZE - 1) / WARP_SIZE;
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

DEVICE rl_key_bits rl_warp_greatest(rl_key_bits x)
{
    if (sizeof x == sizeof(u32))
        return rl_warp_max((u32)x);
    const u32 high = rl_warp_max((u32)((u64)x >> 32));
    return (rl_key_bits)((u64)high << 32 | rl_warp_max((u64)x >> 32 == high ? (u32)x : 0));
}

// Gives every thread the block's extremes. `shared` is free again after the next barrier.
DEVICE void rl_join_extremes(rl_digit_shared *shared, rl_key_bits *least, rl_key_bits *greatest)
{
    const rl_key_bits above = rl_warp_greatest(*greatest), below = rl_warp_greatest(~*least);
    if (rl_lane() == 0) {
        shared->extremes[0][rl_warp()] = below;
        shared->extremes[1][rl_warp()] = above;
    }
    rl_block_sync();
    *least = ~rl_warp_greatest(shared->extremes[0][rl_lane() % WARPS]);
    *greatest = rl_warp_greatest(shared->extremes[1][rl_lane() % WARPS]);
}

// Puts above each digit how many of the warp's earlier items share it.
DEVICE void rl_rank_in_warp(u16 counts[RADIX], u32 digits[SPAN])
{
    UNROLL
    for (u32 k = 0; k < RADIX; k += WARP_SIZE)
        counts[k + rl_lane()] = 0;
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        u32 peers = ~0U;
        UNROLL
        for (u32 bit = 0; bit < DIGIT_BITS; bit++) {
            const i32 bit_as_sign = (i32)(digits[k] << (31 - bit));
            peers &= ~(rl_ballot(bit_as_sign < 0) ^ (u32)(bit_as_sign >> 31));
        }
        rl_warp_sync();
        const u32 rank = counts[digits[k]] + rl_popcount(peers & ((1U << rl_lane()) - 1));
        rl_warp_sync();
        if (peers >> rl_lane() == 1)
            counts[digits[k]] = (u16)(rank + 1);
        digits[k] += rank * RADIX;
    }
}

// A digit's items in the sorted tile.
typedef struct {
    u32 first, count;
} rl_digit_run;

// Replaces each item's digit by its position. Give dead items the last digit, and they come last.
// Returns the run of the digit that equals the thread's index.
DEVICE rl_digit_run rl_sort_digits(rl_digit_shared *shared, u32 items[SPAN])
{
    const u32 digit = rl_thread();
    rl_rank_in_warp(shared->counts[rl_warp()], items);
    rl_block_sync();
    rl_digit_run run = { 0, 0 };
    UNROLL
    for (u32 warp = 0; warp < WARPS && digit < RADIX; warp++)
        run.count += shared->counts[warp][digit];
    u32 position = run.first = rl_block_sum_before(run.count, shared->sums);
    UNROLL
    for (u32 warp = 0; warp < WARPS && digit < RADIX; warp++) {
        const u32 count = shared->counts[warp][digit];
        shared->counts[warp][digit] = (u16)position;
        position += count;
    }
    rl_block_sync();
    UNROLL
    for (u32 k = 0; k < SPAN; k++)
        items[k] = shared->counts[rl_warp()][items[k] % RADIX] + items[k] / RADIX;
    rl_warp_sync();
    return run;
}
