// Reduces segments. A warp takes a batch of them, one for each lane. The lane reads a tiny one
// itself, short ones are packed into steps, and the warp streams through a longer one. The longest
// go to a later launch, or if there is none to the whole block.

#define TINY min(ITEMS, 4U)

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

// Returns the tree of a lane whose segment has at most a step. Every lane calls.
DEVICE rl_partial rl_reduce_short(const rl_params *p, rl_extent own, u64 n)
{
    rl_partial x = rl_padding_partial();
    // Tiny ones cost a trip to memory of their own, so they are packed too if that adds no step.
    const u32 size = own.size <= STEP ? (u32)own.size : 0;
    const bool packs_all = rl_warp_max(size) - TINY - 1 < ITEMS - TINY;
    if (size - 1 < TINY && !packs_all) {
        rl_value items[TINY];
        UNROLL
        for (u32 k = 0; k < TINY; k++)
            rl_load_near(p, own.first, min(k, (u32)own.size - 1), n, &items[k]);
        x = rl_join_values(p, items, TINY, own.first, (u32)own.size);
    }
    rl_reduce_packed(p, own.first, size > TINY || packs_all ? size : 0, n, &x);
    return x;
}

// Reduces the segments of the `chosen` lanes of a batch one after another, each by this warp or by
// the whole block.
DEVICE void rl_reduce_long(const rl_params *p, rl_extent own, u32 chosen, bool by_block, u64 batch,
                           u64 segments, u64 n)
{
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    NO_UNROLL
    for (; chosen != 0; chosen &= chosen - 1) {
        const rl_extent all = rl_shuffle_extent(own, rl_lowest_bit(chosen));
        const u64 end = all.first + all.size;
        const u32 bits = rl_highest_bit(STEP) + rl_width_of((all.size - 1) / TILE);
        const u64 first = all.first + (by_block ? (u64)rl_uniform_warp() << bits : 0);
        rl_partial x =
            rl_reduce_span(p, shared, first, by_block ? min(first + (1UL << bits), end) : end, n);
        if (by_block)
            x = rl_join_warps(p, shared->warps, x, (u32)((all.size - 1) >> bits) + 1);
        if ((by_block ? rl_thread() : rl_lane()) == 0)
            rl_finish_reduce(p, &x, true, all.first, batch + rl_lowest_bit(chosen), segments);
        if (by_block)
            rl_block_sync();
    }
}

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p), segments = rl_other_live_count(p), warps = (u64)rl_blocks() * WARPS;
    // A batch has a few steps of items, unless that would leave warps idle.
    const u32 size = max(min(rl_rough_share(4 * STEP * segments, n, WARP_SIZE),
                             rl_rough_share(segments + warps - 1, warps, WARP_SIZE)),
                         1U);
    // A warp keeps what is small beside its share of the input, or near the mean of enough
    // segments.
    const u32 usual = segments >= warps ? rl_rough_share(2 * n, segments, 1U << 30) : 0;
    const u32 alone = max(max((1U << rl_span_bits(p, n)) / size, usual), RL_STEPS_ALONE * STEP);
    const u64 lane = rl_lane() < size ? rl_lane() : segments;

    bool leaves_some = false;
    u64 batch = ((u64)rl_uniform_warp() * rl_blocks() + rl_block()) * size;
    rl_bounds next = rl_read_bounds(p, batch + lane, segments);
    NO_UNROLL
    for (; batch < segments; batch += warps * size) {
        const rl_extent own = rl_cut_bounds(p, next, n);
        next = rl_read_bounds(p, batch + warps * size + lane, segments);
        bool is_left = own.size > alone;
        if (p->head.has_later && rl_ballot(is_left))
            is_left &= rl_list_spans(p, batch + lane, is_left ? own.size : 0, n);
        leaves_some |= is_left;
        if (rl_ballot(own.size <= STEP && batch + lane < segments)) {
            const rl_partial x = rl_reduce_short(p, own, n);
            if (own.size <= STEP && batch + lane < segments)
                rl_finish_reduce(p, &x, own.size > 0, own.first, batch + lane, segments);
        }
        rl_reduce_long(p, own, rl_ballot(own.size > STEP && !is_left), false, batch, segments, n);
    }

    if (p->head.has_later || !rl_block_any(leaves_some))
        return;
    NO_UNROLL
    for (batch = (u64)rl_block() * size; batch < segments; batch += (u64)rl_blocks() * size) {
        const rl_extent own = rl_extent_of(p, batch + lane, segments, n);
        rl_reduce_long(p, own, rl_ballot(own.size > alone), true, batch, segments, n);
    }
}
