// A tile's lead is its items before its first head. They belong to a run that began in an earlier
// tile, so theirs is the only result that has to wait for the look-back.

#if SUMS
// Keeps the aligned blocks that make up the lanes before `place`, and returns how many there are.
DEVICE u32 rl_keep_blocks(rl_value *blocks, rl_value swept, u32 place)
{
    const u32 end = rl_lane() + 1;
    if (end == (place & -(end & -end)))
        blocks[rl_popcount(end) - 1] = swept;
    return rl_popcount(place);
}

// Keeps what the canonical order folds into the earlier tiles' sum at the lead's last item.
DEVICE void rl_keep_lead(const rl_params *p, const rl_shared *shared, const rl_share *share,
                         const rl_row_state *row, rl_value *blocks)
{
    const u32 last = share->lead - 1, column = last % ITEMS;
    if (last / WARP_ITEMS != rl_uniform_warp())
        return;
    const rl_value item = shared->rows[last / ITEMS].values[rl_lane() % ITEMS];
    blocks += rl_keep_blocks(blocks, row->warps, rl_warp());
    blocks += rl_keep_blocks(blocks, row->lanes, last / ITEMS % WARP_SIZE);
    blocks += rl_keep_blocks(blocks, rl_up_sweep(p, item, 0, ITEMS, rl_lane() < column), column);
    if (rl_lane() == column)
        *blocks = item;
    rl_warp_sync();
}
#endif

// Writes that run's result, if it ends in this tile and has room. For one thread.
DEVICE void rl_close_lead(const rl_params *p, const rl_place *tile, const rl_past *past,
                          const rl_share *share)
{
    const u64 run = share->marked_before - 1, capacity = p->head.out_capacity;
    if (run >= capacity || (share->marked == 0 && !past->ends_run))
        return;
#if SUMS
    if (share->lead == 0) // The tile before saw the end coming.
        return;
    rl_prefix prefix;
    rl_start_prefix(p, &prefix);
    rl_append_earlier(p, &prefix, tile, &past->earlier);
    UNROLL_SOME
    for (u32 k = 0; k <= rl_popcount(share->lead - 1); k++)
        rl_append(p, &prefix, past->lead_blocks[k], false);
    rl_store_values_out(p, run, capacity, prefix.sum);
#else
    rl_store_values_out(p, run, capacity, share->first + share->lead - share->head_before);
#endif
}
