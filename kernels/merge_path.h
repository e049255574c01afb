// Merges two inputs a tile at a time.

#define SPLITS RL_SCRATCH(p, u64, RL_SPLITS)

// With many tiles, finding all splits at once takes fewer reads, and no tile waits for its own.
KERNEL(rl_survey)
{
    const rl_params *p = PARAMS;
    const rl_pass pass = rl_begin_pass(p);
    const u64 threads = (u64)rl_blocks() * THREADS;
    for (u64 tile = (u64)rl_block() * THREADS + rl_thread();
         pass.outputs > 0 && tile * SPAN_TILE < pass.outputs + SPAN_TILE; tile += threads) {
        const u64 first = min(tile * SPAN_TILE, pass.outputs);
        const rl_pair pair = rl_pair_of(&pass, first);
        SPLITS[tile] = rl_find_split(p, &pass, &pair, first - pair.out, 1);
    }
}

// Leaves in `shared` the splits at the tile's two ends.
DEVICE void rl_bound_tile(const rl_params *p, const rl_pass *pass, const rl_pair *pair,
                          rl_shared *shared, u64 tile, u32 live)
{
    NO_UNROLL
    for (u32 end = rl_uniform_warp(); end < 2; end += WARPS) {
        const u64 outputs = tile * SPAN_TILE - pair->out + (u64)end * live;
        u64 split = pair->size[0];
        if (outputs < pair->size[0] + pair->size[1])
            split = p->head.has_splits ? SPLITS[tile + end]
                                       : rl_find_split(p, pass, pair, outputs, WARP_SIZE);
        if (rl_lane() == 0)
            shared->splits[end] = split;
    }
    rl_block_sync();
}

DEVICE void rl_merge_tile(const rl_params *p, const rl_pass *pass, rl_shared *shared, u64 tile)
{
    const u64 first = tile * SPAN_TILE;
    const u32 live = rl_live(first, SPAN_TILE, pass->outputs);
    const rl_pair pair = rl_pair_of(pass, first);
    rl_bound_tile(p, pass, &pair, shared, tile, live);

    const rl_source source = rl_between_splits(&pair, first, live, shared->splits);
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const u32 at = rl_in_row(k);
        if (at < live)
            rl_stage_pair(p, pass, at >= source.middle, rl_source_of(&source, at),
                          &shared->keys[at], RL_STAGED_VALUE(shared, at));
    }
    rl_finish_copies();
    rl_block_sync();

    rl_span span;
    rl_merge_span(p, shared->keys, 0, source.middle, live, false, 0, UINT32_MAX, &span);
    rl_block_sync();
    rl_write_span(shared->keys, RL_ORIGINS(shared), &span);
    rl_block_sync();
    const rl_staged staged = { shared->keys, RL_STAGED_VALUE(shared, 0) };
    RL_PUT_TILE(0, RL_SORTED, staged, live, true, true)
}

KERNEL(rl_move)
{
    const rl_params *p = PARAMS;
    const rl_pass pass = rl_begin_pass(p);
    NO_UNROLL
    for (u64 tile = rl_block(); tile * SPAN_TILE < pass.outputs; tile += rl_blocks())
        rl_merge_tile(p, &pass, (rl_shared *)rl_shared_memory(), tile);
}
