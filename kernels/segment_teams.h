// Reduces a few segments of a small input with little latency. Each has a team of warps, whose size
// suits the mean length, and the whole block then takes those that are far longer.

#define QUICK min(ITEMS, 8U) // Items for each lane of a warp that takes the shortest way.

// Leaves in lane 0 the tree over the items from `first` up to `end`. Every lane calls.
DEVICE rl_partial rl_reduce_part(const rl_params *p, rl_index first, rl_index end, bool is_quick,
                                 u64 n)
{
    if (!is_quick)
        return rl_reduce_span(p, (rl_shared *)rl_shared_memory(), first, end, n);
    const u32 live = (u32)(end - first), start = rl_lane() * QUICK;
    rl_value items[QUICK];
    UNROLL
    for (u32 k = 0; k < QUICK; k++)
        rl_load_until(p, first + start + k, end - 1, n, &items[k]);
    const rl_partial x =
        rl_join_values(p, items, QUICK, first + start, rl_live_after(start, QUICK, live));
    return rl_join_lanes(p, x, WARP_SIZE, (live + QUICK - 1) / QUICK);
}

// Has a team of 2^bits warps reduce the segment if its size is at most `most`, and returns
// whether that is above. All threads call.
DEVICE bool rl_reduce_by_team(const rl_params *p, u64 segment, u64 segments, u64 n, u32 bits,
                              u32 most)
{
    rl_partial *parts = ((rl_shared *)rl_shared_memory())->warps;
    const rl_extent all = rl_extent_of(p, segment, segments, n);
    const u32 found = rl_shuffle((u32)all.size, 0), size = found <= most ? found : 0;
    const u32 part_bits = rl_highest_bit(max((max(size, 1U) - 1) >> bits << 1, QUICK * WARP_SIZE));
    const u32 rank = rl_uniform_warp() & ((1U << bits) - 1), first = rank << part_bits;
    rl_partial x = rl_padding_partial();
    if (first < size)
        x = rl_reduce_part(p, all.first + first, all.first + min(first + (1U << part_bits), size),
                           1U << part_bits == QUICK * WARP_SIZE, n);
    if (bits > 0) {
        rl_block_sync();
        if (rl_lane() == 0)
            parts[rl_warp()] = x;
        rl_block_sync();
        const u32 live = size > 0 ? ((size - 1) >> part_bits) + 1 : 0;
        if (rank == 0)
            x = rl_join_groups(p, parts[(rl_warp() + rl_lane()) % WARPS], live, rl_lane(),
                               rl_live_after(rl_lane(), WARP_SIZE, live));
    }
    if (rank == 0 && rl_lane() == 0 && segment < segments && found <= most)
        rl_finish_reduce(p, &x, size > 0, all.first, segment, segments);
    return found > most;
}

KERNEL(rl_survey)
{
    const rl_params *p = PARAMS;
    const u32 bits = p->head.team_bits,
              most = 1U << bits < WARPS ? RL_STEPS_ALONE * STEP << bits : UINT32_MAX;
    const u32 mine = (rl_uniform_warp() >> bits) * rl_blocks(),
              teams = (WARPS >> bits) * rl_blocks();
    const u64 n = rl_begin(p);
    const u32 segments = (u32)rl_other_live_count(p);
    NO_UNROLL
    for (u32 first = rl_block(); first < segments; first += teams) {
        if (!rl_block_any(rl_reduce_by_team(p, first + mine, segments, n, bits, most)))
            continue;
        const u32 own = rl_lane() < WARPS >> bits ? first + rl_lane() * rl_blocks() : segments;
        NO_UNROLL
        for (u32 left = rl_ballot(rl_extent_of(p, own, segments, n).size > most); left != 0;
             left &= left - 1)
            rl_reduce_by_team(p, first + rl_lowest_bit(left) * rl_blocks(), segments, n,
                              rl_highest_bit(WARPS), UINT32_MAX);
    }
}
