// Reduces segments. A warp takes a batch of them, one for each lane. The lane reads a tiny one
// itself, short ones are packed into steps, and the warp streams through a longer one. The longest
// go to a later launch.

#define TINY min(ITEMS, 4U)
#define SMALL min(ITEMS, 16U)
#define TINY_BATCHES max(ITEMS / TINY * 3 / 4, 1U)

// Packs the lanes' segments of up to a step into as few steps as keep each one whole, and gives
// each lane its own tree. Every lane calls.
DEVICE void rl_reduce_packed(const rl_params *p, rl_index begin, u32 size, u64 n,
                             rl_partial *result)
{
    const u32 pieces = (size + ITEMS - 1) / ITEMS, most = rl_warp_max(pieces);
    const u32 end = most > 1 ? rl_warp_inclusive_sum(pieces) : rl_lane() + 1;
    const u32 total = most > 1 ? rl_shuffle(end, WARP_SIZE - 1) : most;
    NO_UNROLL
    for (u32 done = 0, stop = WARP_SIZE; done < total; done = stop) {
        rl_index first = begin;
        u32 left = size, rank = 0;
        if (most > 1) {
            const u32 piece = done + rl_lane();
            u32 owner = 0;
            UNROLL
            for (u32 half = WARP_SIZE / 2; half > 0; half /= 2)
                owner += rl_shuffle(end, owner + half - 1) <= piece ? half : 0;
            stop = rl_warp_max(end <= done + WARP_SIZE ? end : 0);
            rank = piece - rl_shuffle(end - pieces, owner);
            first = rl_shuffle_index(begin, owner) + rank * ITEMS;
            left = (rl_shuffle(size, owner) - rank * ITEMS) * (piece < stop);
        }
        const rl_index spare = rl_shuffle_index(first, rl_lowest_bit(rl_ballot(left > 0)));
        const rl_index start = left > 0 ? first : spare, last = left > 0 ? first + left - 1 : spare;
        rl_value items[ITEMS];
        UNROLL
        for (u32 k = 0; k < ITEMS; k += VECTOR) {
            const rl_index mine =
                rl_shuffle_index(start, rl_piece_owner(k / VECTOR)) + rl_place_in_piece();
            const rl_index its_last = rl_shuffle_index(last, rl_piece_owner(k / VECTOR));
            UNROLL
            for (u32 v = 0; v < VECTOR; v++)
                rl_load_until(p, mine + v, its_last, n, &items[k + v]);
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
DEVICE rl_partial rl_reduce_alone(const rl_params *p, rl_index first, u32 size, u32 most, u64 n)
{
    rl_value items[ITEMS];
    UNROLL
    for (u32 k = 0; k < most; k++)
        rl_load_until(p, first + k, first + size - 1, n, &items[k]);
    return rl_join_values(p, items, most, first, size);
}

// Gives each lane the tree over its segment, of at most a step. Every lane calls.
DEVICE rl_partial rl_reduce_short(const rl_params *p, rl_index first, u32 size, u32 longest, u64 n)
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
        const rl_partial x = rl_reduce_span(p, all.first, all.first + all.size, n);
        if (rl_lane() == 0)
            rl_finish_reduce(p, &x, true, all.first, segment + rl_lowest_bit(left), segments);
    }
    return is_listed || own.size > STEP;
}

// A batch of tiny segments has too few bytes to hide the way to memory, so this takes several.
// Returns false, having done nothing, if any is longer or empty. Every lane calls.
DEVICE bool rl_reduce_tiny(const rl_params *p, u64 segment, u32 stride, u64 segments, u64 n)
{
    if (rl_ballot(segment + (u64)(TINY_BATCHES - 1) * stride >= segments))
        return false;
    rl_bounds bounds[TINY_BATCHES];
    rl_extent own[TINY_BATCHES];
    bool are_tiny = true;
    UNROLL
    for (u32 k = 0; k < TINY_BATCHES; k++)
        bounds[k] = rl_read_live_bounds(p, segment + (u64)k * stride, segments);
    UNROLL
    for (u32 k = 0; k < TINY_BATCHES; k++) {
        own[k] = rl_cut_bounds(p, bounds[k], n);
        are_tiny &= own[k].size - 1 < TINY;
    }
    if (rl_ballot(!are_tiny))
        return false;
    rl_partial trees[TINY_BATCHES];
    UNROLL
    for (u32 k = 0; k < TINY_BATCHES; k++)
        trees[k] = rl_reduce_alone(p, own[k].first, (u32)own[k].size, TINY, n);
    UNROLL
    for (u32 k = 0; k < TINY_BATCHES; k++)
        rl_finish_reduce(p, &trees[k], true, own[k].first, segment + (u64)k * stride, segments);
    return true;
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

    u64 segment =
        rl_lane() < size ? (rl_warp() * rl_blocks() + rl_block()) * size + rl_lane() : segments;
    NO_UNROLL
    while (mean < TINY && rl_reduce_tiny(p, segment, stride, segments, n))
        segment += (u64)TINY_BATCHES * stride;
    rl_bounds next = rl_read_bounds(p, segment, segments);
    NO_UNROLL
    for (; rl_ballot(segment < segments); segment += stride) {
        const rl_extent own = rl_cut_bounds(p, next, n);
        next = rl_read_bounds(p, segment + stride, segments);
        u32 length = (u32)min(own.size, (rl_index)UINT32_MAX), longest = rl_warp_max(length);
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
