// Sums and counts a tile in shared memory, and scans it. Rows make up warps, and warps the tile.

// What a thread knows of its row and its tile.
typedef struct {
    u64 first; // Of the row.
    u32 live, marks;
    bool has_gaps;     // Some of its items lie in no segment.
    u32 marked_before; // In the tile's earlier rows.
#if SUMS
    rl_value lanes, warps; // Swept across this warp's rows, and across the tile's warps.
    u32 lane_heads, warp_heads;
#endif
} rl_row_state;

DEVICE void rl_summarise_warp(const rl_params *p, rl_shared *shared, rl_row_state *row)
{
    const bool reports = rl_lane() == WARP_SIZE - 1;
    row->marks = MARKS ? rl_mark_row(p, shared, row->first, row->live, row->marks) : 0;
#if COMPACTS
    const u32 marked = rl_warp_inclusive_sum(rl_popcount(row->marks));
    row->marked_before = marked - rl_popcount(row->marks);
    if (reports)
        shared->warp_marked[rl_warp()] = marked;
    if (CLOSES_RUNS && row->marks != 0 && row->marked_before == 0)
        shared->warp_first_head[rl_warp()] = (u16)(rl_thread() * ITEMS + rl_lowest_bit(row->marks));
#endif
#if RUN_LENGTHS
    const u32 last_head =
        rl_warp_last(rl_thread() * ITEMS + rl_highest_bit(row->marks | 1), row->marks != 0);
    if (reports)
        shared->warp_last_head[rl_warp()] = (u16)last_head;
#endif
#if SUMS
    const rl_row *items = &shared->rows[rl_thread()];
    const bool whole = row->live == ITEMS;
    row->lane_heads = MARKS_HEADS ? rl_ballot(row->marks != 0) : 0;
    row->lanes = IF_LIVE(whole) ? rl_sum_row(p, items, row->marks) : items->values[0];
    row->lanes = rl_up_sweep(p, row->lanes, row->lane_heads, WARP_SIZE, whole);
    if (reports) {
        shared->warp_sums[rl_warp()] = row->lanes;
        if (MARKS_HEADS && !COMPACTS)
            shared->warp_marked[rl_warp()] = row->lane_heads;
    }
#endif
}

// Every warp works this out for itself, which saves a barrier.
DEVICE rl_summary rl_summarise_tile(const rl_params *p, const rl_shared *shared, rl_share *share,
                                    rl_row_state *row)
{
    const u32 lane = rl_lane();
    const u32 marked = MARKS && lane < WARPS ? shared->warp_marked[lane] : 0;
    const u32 warp_heads = MARKS_HEADS ? rl_ballot(marked != 0) : 0;
    rl_summary own;
    own.marked = own.last_head = 0;
#if COMPACTS
    own.marked = share->marked = rl_warp_sum(marked);
    row->marked_before += rl_warp_sum(lane < rl_warp() ? marked : 0);
    if (CLOSES_RUNS)
        share->lead = warp_heads ? shared->warp_first_head[rl_lowest_bit(warp_heads)] : share->live;
    if (RUN_LENGTHS)
        own.last_head = share->first + shared->warp_last_head[rl_highest_bit(warp_heads | 1)];
#endif
#if SUMS
    row->warp_heads = warp_heads;
    row->warps = rl_up_sweep(p, shared->warp_sums[lane % WARPS], warp_heads, WARPS,
                             (lane + 1) * WARP_ITEMS <= share->live);
    own.sum = rl_shuffle_partial(row->warps, WARPS - 1);
    own.has_head = warp_heads != 0;
#endif
    return own;
}

// Loads the tile and posts its summary, without waiting for any other block.
DEVICE rl_summary rl_begin_tile(const rl_params *p, rl_shared *shared, const rl_place *tile, u64 n,
                                rl_share *share, rl_row_state *row)
{
    share->first = tile->index * TILE;
    share->live = rl_live(share->first, TILE, n);
    row->first = share->first + (u64)rl_thread() * ITEMS;
    row->live = rl_live_after(rl_thread() * ITEMS, ITEMS, share->live);

    // Tiles finish in order, so blocks tend to load together and then wait together. Prefetching
    // half a tile before the load and half, from further ahead, before the wait keeps memory evenly
    // busy.
    const u32 ahead = p->head.prefetch_tiles;
    rl_prefetch_items(p, (tile->index + ahead / 3) * TILE, TILE / 2, n);
    rl_load_warp_rows(p, shared, share->first, share->live, n);
    row->marks = 0;
    row->has_gaps = false;
#if SEGMENTED
    row->marks = rl_heads_from(p, min(row->first, n), n);
    row->has_gaps = ~rl_covered_from(p, min(row->first, n), n) << (32 - ITEMS) != 0;
#endif
    rl_finish_copies();
    rl_warp_sync();
    rl_summarise_warp(p, shared, row);
    rl_block_sync();
    const rl_summary own = rl_summarise_tile(p, shared, share, row);
    if (rl_thread() == 0 && tile->index + 1 < tile->count && !(UNORDERED && p->head.any_order))
        rl_post_summary(p, tile, 0, &own);
    rl_prefetch_items(p, (tile->index + ahead) * TILE + TILE / 2, TILE / 2, n);
    return own;
}

#if SUMS
// Scans the row in which the input ends, a lane to an item, and stores the total. The arguments are
// those of the row's own lane.
DEVICE void rl_scan_last_row(const rl_params *p, rl_shared *shared, u32 tile_live, u32 heads,
                             rl_prefix prefix)
{
    const u32 owner = tile_live / ITEMS, live = tile_live % ITEMS, k = rl_lane();
    heads = MARKS_HEADS ? rl_shuffle(heads, owner) : 0;
    prefix.sum = rl_shuffle_partial(prefix.sum, owner);
    prefix.any = BUILT_IN_COMBINE || rl_shuffle(prefix.any, owner);
    rl_value *item = &shared->rows[owner].values[k % ITEMS], leaf = *item;
    rl_make_leaf(p, &leaf, rl_has_head(heads, k, 1));
    const rl_value swept = rl_up_sweep(p, leaf, heads, ITEMS, k < live);
    rl_append_lanes(p, &prefix, swept, heads, ITEMS, k, k <= live);
    rl_warp_sync();
    if (k < live)
        rl_scanned(p, &prefix, leaf, rl_has_head(heads, k, 1), item);
#if !MARKS_HEADS && !EXPANDS
    if (k == live && p->head.total_out)
        rl_store_total(p, prefix.sum);
#endif
}

// Scans the rows in place, from what precedes the tile.
DEVICE void rl_scan_rows(const rl_params *p, rl_shared *shared, const rl_share *share,
                         const rl_row_state *row, rl_prefix prefix)
{
    const bool live = rl_thread() * ITEMS <= share->live;
    rl_append_lanes(p, &prefix, row->warps, row->warp_heads, WARPS, rl_warp(), live);
    rl_append_lanes(p, &prefix, row->lanes, row->lane_heads, WARP_SIZE, rl_lane(), live);
    const bool runs_past_end = BUILT_IN_COMBINE && (MARKS_HEADS || !p->head.total_out);
    if (!runs_past_end && share->live / WARP_ITEMS == rl_uniform_warp())
        rl_scan_last_row(p, shared, share->live, row->marks, prefix);
    if (runs_past_end || row->live == ITEMS)
        rl_scan_row(p, &shared->rows[rl_thread()], row->marks, prefix);
}
#endif
