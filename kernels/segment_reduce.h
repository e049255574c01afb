// Reduces segments. A warp takes a batch of them, one for each lane. The lane reads a tiny one
// itself, short ones are packed into steps, and the warp streams through a longer one. The longest
// go to a later launch.

#define TINY min(ITEMS, 4U)
#define SMALL min(ITEMS, 16U)
#define BATCHES_AHEAD 2

// Packs the lanes' segments of up to a step into as few steps as keep each one whole, and gives
// each lane its own tree. Every lane calls.
DEVICE void rl_reduce_packed(const rl_params *p, u64 begin, u32 size, u64 n, rl_partial *result)
{
    const u32 pieces = (size + ITEMS - 1) / ITEMS, most = rl_warp_max(pieces);
    const u32 end = most > 1 ? rl_warp_inclusive_sum(pieces) : rl_lane() + 1;
    const u32 total = most > 1 ? rl_shuffle(end, WARP_SIZE - 1) : most;
    NO_UNROLL
    for (u32 done = 0, stop = WARP_SIZE; done < total; done = stop) {
        u64 first = begin;
        u32 left = size, rank = 0;
        if (most > 1) {
            const u32 piece = done + rl_lane();
            u32 owner = 0;
            UNROLL
            for (u32 half = WARP_SIZE / 2; half > 0; half /= 2)
                owner += rl_shuffle(end, owner + half - 1) <= piece ? half : 0;
            stop = rl_warp_max(end <= done + WARP_SIZE ? end : 0);
            rank = piece - rl_shuffle(end - pieces, owner);
            first = rl_shuffle_wide(begin, owner) + (u64)rank * ITEMS;
            left = (rl_shuffle(size, owner) - rank * ITEMS) * (piece < stop);
        }
        const u64 spare = rl_shuffle_wide(first, rl_lowest_bit(rl_ballot(left > 0)));
        const u64 named = left > 0 ? (u64)(min(left, ITEMS) - 1) << 48 | first : spare;
        rl_value items[ITEMS];
        UNROLL
        for (u32 k = 0; k < ITEMS; k += VECTOR) {
            const u64 piece = rl_shuffle_wide(named, rl_piece_owner(k / VECTOR));
            UNROLL
            for (u32 v = 0; v < VECTOR; v++)
                rl_load_near(p, piece % (1UL << 48),
                             min(rl_place_in_piece() + v, (u32)(piece >> 48)), n, &items[k + v]);
        }
        rl_partial x = rl_join_pieces(p, items, first, min(left, ITEMS));
        if (most > 1) {
            x = rl_join_groups(p, x, most, rank, (left + ITEMS - 1) / ITEMS);
            x = rl_shuffle_partial(x, end - pieces - done);
        }
        if (pieces > 0 && end > done && end <= stop)
            *result = x;
    }
}

// The tree over a segment of at most `most` items, and at least one.
DEVICE rl_partial rl_reduce_alone(const rl_params *p, u64 first, u32 size, u32 most, u64 n)
{
    rl_value items[ITEMS];
    UNROLL
    for (u32 k = 0; k < most; k++)
        rl_load_near(p, first, min(k, size - 1), n, &items[k]);
    return rl_join_values(p, items, most, first, size);
}

// Gives each lane the tree over its segment, of at most a step. Every lane calls.
DEVICE rl_partial rl_reduce_short(const rl_params *p, u64 first, u32 size, u32 longest, u64 n)
{
    rl_partial x = rl_padding_partial();
    if (longest > TINY && longest <= SMALL)
        return size > 0 ? rl_reduce_alone(p, first, size, SMALL, n) : x;
    // Tiny ones cost a trip to memory of their own, so they are packed too if that adds no step.
    const bool is_packed = size > TINY || (longest > TINY && longest <= ITEMS);
    if (size > 0 && !is_packed)
        x = rl_reduce_alone(p, first, size, TINY, n);
    if (longest > TINY)
        rl_reduce_packed(p, first, is_packed ? size : 0, n, &x);
    return x;
}

// Lists the batch's segments that are too long to keep, and reduces those that remain above a step.
// Returns whether this lane's is dealt with. Every lane calls.
DEVICE bool rl_reduce_long(const rl_params *p, rl_extent own, u32 kept, u64 segment, u64 segments,
                           u64 n)
{
    // Where long segments crowd together, each warp keeps less.
    const bool is_crowded = rl_warp_sum(own.size <= kept ? (u32)(own.size / 32) : 0) > kept / 8;
    bool is_listed = p->head.has_later && own.size > (is_crowded ? RL_LEAST_LISTED(STEP) : kept);
    if (rl_ballot(is_listed))
        is_listed &= rl_list_spans(p, segment, own, is_listed, n);
    NO_UNROLL
    for (u32 left = rl_ballot(own.size > STEP && !is_listed); left != 0; left &= left - 1) {
        const rl_extent all = rl_shuffle_extent(own, rl_lowest_bit(left));
        const rl_partial x =
            rl_reduce_span(p, (rl_shared *)rl_shared_memory(), all.first, all.first + all.size, n);
        if (rl_lane() == 0)
            rl_finish_reduce(p, &x, true, all.first, segment + rl_lowest_bit(left), segments);
    }
    return is_listed || own.size > STEP;
}

// A batch of short segments has too few bytes to hide the way to memory. So its bounds are pulled
// into the L2 cache some batches ahead, and read there in time to do the same for its items.
DEVICE void rl_prefetch_batches(const rl_params *p, u64 batch, u64 stride, u64 segments, u64 n)
{
#if !EQUAL_LENGTHS && OTHER_KEYS_RAW && VALUES_DENSE
    if (batch + 2 * BATCHES_AHEAD * stride + 2 * WARP_SIZE > segments || rl_lane() != 0)
        return;
    const rl_bound *begins =
        (const rl_bound *)p->head.data[RL_OTHER_KEYS] + batch + BATCHES_AHEAD * stride;
    const u64 first = (u64)begins[0], end = (u64)begins[WARP_SIZE];
    rl_prefetch_range(begins, sizeof *begins, BATCHES_AHEAD * stride, WARP_SIZE);
    if (first < end && end <= n)
        rl_prefetch_range(p->head.data[RL_VALUES], sizeof(rl_stored_values), first,
                          (u32)min(end - first, (u64)STEP));
#endif
}

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p), segments = rl_other_live_count(p);
    const u32 warps = rl_blocks() * WARPS, mean = rl_rough_share(n, segments, 1U << 24);
    // A batch has a few steps of items, unless that would leave warps idle.
    const u32 size = max(min(rl_rough_share(4UL * STEP, mean, WARP_SIZE),
                             rl_rough_share(segments + warps - 1, warps, WARP_SIZE)),
                         1U);
    // A warp keeps what is small beside its share of the input, or near the mean of enough
    // segments.
    const u32 kept = max(max((1U << rl_span_bits(p, n)) / size, segments >= warps ? 2 * mean : 0),
                         RL_STEPS_ALONE * STEP);
    const u32 stride = warps * size;

    u64 segment = rl_lane() < size ? (rl_warp() * rl_blocks() + rl_block()) * size + rl_lane() : segments;
    rl_bounds next = rl_read_bounds(p, segment, segments);
    NO_UNROLL
    for (; rl_ballot(segment < segments); segment += stride) {
        const rl_extent own = rl_cut_bounds(p, next, n);
        next = rl_read_bounds(p, segment + stride, segments);
        if (PREFETCHES && mean < ITEMS && size == WARP_SIZE)
            rl_prefetch_batches(p, segment, stride, segments, n);
        u32 length = (u32)min(own.size, (u64)UINT32_MAX), longest = rl_warp_max(length);
        bool is_short = segment < segments;
        if (longest > RL_LEAST_LISTED(STEP)) {
            is_short &= !rl_reduce_long(p, own, kept, segment, segments, n);
            length = is_short ? length : 0;
            longest = rl_warp_max(length);
        }
        const rl_partial x = rl_reduce_short(p, own.first, length, longest, n);
        if (is_short)
            rl_finish_reduce(p, &x, length > 0, own.first, segment, segments);
    }
}
