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

#define RL_IS_PLAIN(SLOT) (SLOT##_RAW && OTHER_##SLOT##_RAW)
#define RL_PLAIN_ITEM(type, SLOT, at)                                                              \
    ((const type *)((at) < source->middle ? p->head.data[RL_##SLOT]                                \
                                          : p->head.data[RL_OTHER_##SLOT]) +                       \
     rl_source_of(source, at))

// rl_finish_copies() and a barrier complete this.
DEVICE void rl_stage_runs(const rl_params *p, const rl_pass *pass, const rl_source *source,
                          rl_shared *shared)
{
    const bool key_units = RL_IS_PLAIN(KEYS) && RL_GOES_IN_UNITS(rl_key),
               value_units = RL_IS_PLAIN(VALUES) && RL_GOES_IN_UNITS(rl_value);
    RL_MOVE_UNITS(rl_start_copy, rl_key, at, key_units ? source->live : 0, true, &shared->keys[at],
                  RL_PLAIN_ITEM(rl_key, KEYS, at))
    RL_MOVE_UNITS(rl_start_copy, rl_value, at, value_units ? source->live : 0, true,
                  RL_STAGED_VALUE(shared, at), RL_PLAIN_ITEM(rl_value, VALUES, at))
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const u32 at = rl_in_row(k);
        if (at >= source->live)
            continue;
        if (!RL_IS_PLAIN(KEYS))
            rl_get_key(p, pass, at >= source->middle, rl_source_of(source, at), &shared->keys[at]);
        else if (!key_units)
            RL_STAGE(rl_key, &shared->keys[at], RL_PLAIN_ITEM(rl_key, KEYS, at));
        if (!RL_IS_PLAIN(VALUES))
            rl_get_value(p, pass, at >= source->middle, rl_source_of(source, at),
                         RL_STAGED_VALUE(shared, at));
        else if (!value_units)
            RL_STAGE(rl_value, RL_STAGED_VALUE(shared, at), RL_PLAIN_ITEM(rl_value, VALUES, at));
    }
}

DEVICE void rl_merge_tile(const rl_params *p, const rl_pass *pass, rl_shared *shared, u64 tile)
{
    const u64 first = tile * SPAN_TILE;
    const u32 live = rl_live(first, SPAN_TILE, pass->outputs);
    const rl_pair pair = rl_pair_of(pass, first);
    rl_bound_tile(p, pass, &pair, shared, tile, live);

    const rl_source source = rl_between_splits(&pair, first, live, shared->splits);
    rl_stage_runs(p, pass, &source, shared);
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
