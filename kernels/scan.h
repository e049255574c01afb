// A tile of a scan: every item has an output.

// Nothing is carried from one tile to the next.
typedef u8 rl_held;

DEVICE void rl_store_warp_rows(const rl_params *p, const rl_shared *shared, const rl_share *share,
                               bool has_gaps, u64 n)
{
    const rl_row *rows = &shared->rows[(u64)rl_warp() * WARP_SIZE];
    const u32 offset = rl_warp() * WARP_ITEMS,
              live = rl_live_after(offset, WARP_ITEMS, share->live);
    const u64 first = share->first + offset;
    rl_value *array =
        EXPANDS ? RL_SCRATCH(p, rl_value, 0) : (rl_value *)p->head.data[RL_VALUES_OUT];
    rl_warp_sync();
    if ((VALUES_OUT_RAW || EXPANDS) && rl_moves_in_chunks(array, sizeof *array, live) &&
        !(SEGMENTED && rl_ballot(has_gaps))) {
        rl_unstage_chunks(array + first, rows->values, sizeof *array);
        return;
    }
    NO_UNROLL
    for (u32 at = rl_lane(); at < live; at += WARP_SIZE)
        rl_store_scanned(p, first + at, n, RL_VALUE(rows, at));
}

DEVICE void rl_run_tile(const rl_params *p, rl_shared *shared, const rl_place *tile, u64 n,
                        rl_held *held)
{
    if (tile->index >= tile->count)
        return;
    rl_share share;
    rl_row_state row;
    rl_earlier *earlier = &shared->past[0].earlier;
    const rl_summary own = rl_begin_tile(p, shared, tile, n, &share, &row);
    rl_look_back(p, tile, rl_closed_levels(tile), own, earlier);
    rl_block_sync();

    rl_prefix prefix;
    rl_start_prefix(p, &prefix);
    if (!MARKS_HEADS || (row.warp_heads & ((1U << rl_warp()) - 1)) == 0)
        rl_append_earlier(p, &prefix, tile, earlier);
    rl_scan_rows(p, shared, &share, &row, prefix);
    rl_store_warp_rows(p, shared, &share, row.has_gaps, n);
}
