// A sort as passes over sorted runs. The first makes runs of FIRST_RUN items, and each later one
// merges FAN at a time. The live count decides how many are needed, and so which buffer the first
// fills.

#define FAN (1U << FAN_BITS)
#define FIRST_RUN (ITEMS_IN_TILES ? SPAN_TILE : 1)

DEVICE rl_pass rl_pass_of(const rl_params *p, u64 n, u32 merged)
{
    u32 merges = 0;
    while ((u64)FIRST_RUN << FAN_BITS * merges < n)
        merges++;
    // Tiles read each other's items, so they must not fill the output, which may be the input.
    merges |= ITEMS_IN_TILES && (merges > 0 || (p->head.has_later && rl_sorts_in_place(p)));
    const u32 left = merges - merged;
    rl_pass pass = rl_pass_between(p, merged <= merges ? n : 0, left + 1, left, left == 0);
    pass.doublings = merged > 0 ? FAN_BITS * (merged - 1) : 0;
    return pass;
}

#if ITEMS_IN_TILES
typedef u32 rl_offset, rl_rank_parts[WARPS][WARP_SIZE];

// Gives the first warp the sum of the `part` of each lane over all warps. All threads call.
DEVICE u32 rl_join_ranks(rl_rank_parts parts, u32 part)
{
    parts[rl_warp()][rl_lane()] = part;
    rl_block_sync();
    UNROLL
    for (u32 warp = 1; warp < WARPS && rl_warp() == 0; warp++)
        part += parts[warp][rl_lane()];
    return part;
}
#else
typedef u64 rl_offset;

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p), threads = (u64)rl_blocks() * THREADS;
    const rl_pass pass = rl_pass_of(p, n, 0);
    rl_report_top(p, n);
#if EQUAL_LENGTHS
    rl_extent_of_all(p, rl_other_live_count(p), n); // Flags segments past the end.
#endif
    for (u64 i = (u64)rl_block() * THREADS + rl_thread(); i < n; i += threads) {
        rl_key key;
        rl_load_keys(p, i, n, &key);
        rl_put_key(p, &pass, i, key);
        rl_value value;
        rl_load_values(p, i, n, &value);
        rl_put_value(p, &pass, i, value);
    }
}
#endif
