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

// Defines rl_stage_keys() or rl_stage_values(), which rl_finish_copies() and a barrier complete.
// Views go a run at a time, so that no branch keeps their loads apart.
// NOLINTBEGIN(bugprone-macro-parentheses): types cannot take them.
#define RL_DEFINE_STAGE(item, SLOT)                                                                \
    DEVICE const rl_##item *rl_plain_##item(const rl_params *p, const rl_source *source, u32 at)   \
    {                                                                                              \
        const void *run =                                                                          \
            at < source->middle ? p->head.data[RL_##SLOT] : p->head.data[RL_OTHER_##SLOT];         \
        return (const rl_##item *)run + rl_source_of(source, at);                                  \
    }                                                                                              \
                                                                                                   \
    DEVICE void rl_read_##item##s(const rl_params *p, const rl_pass *pass, bool second, u64 start, \
                                  u32 at, u32 end, rl_##item *room)                                \
    {                                                                                              \
        enum {                                                                                     \
            AT_ONCE = min(max(32 / sizeof(rl_##item), 1UL), min(SPAN, 8UL))                        \
        };                                                                                         \
        NO_UNROLL                                                                                  \
        for (; at < end; at += AT_ONCE * THREADS) {                                                \
            rl_##item items[AT_ONCE];                                                              \
            UNROLL                                                                                 \
            for (u32 k = 0; k < AT_ONCE; k++)                                                      \
                rl_get_##item(p, pass, second, start + min(at + k * THREADS, end - 1), &items[k]); \
            UNROLL                                                                                 \
            for (u32 k = 0; k < AT_ONCE; k++)                                                      \
                if (at + k * THREADS < end)                                                        \
                    room[at + k * THREADS] = items[k];                                             \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    DEVICE void rl_stage_##item##s(const rl_params *p, const rl_pass *pass,                        \
                                   const rl_source *source, rl_##item *room)                       \
    {                                                                                              \
        if (!SLOT##_RAW || !OTHER_##SLOT##_RAW || RL_UNIT(rl_##item) < 4) {                        \
            rl_read_##item##s(p, pass, false, source->starts[0], rl_thread(), source->middle,      \
                              room);                                                               \
            rl_read_##item##s(p, pass, true, source->starts[1], source->middle + rl_thread(),      \
                              source->live, room);                                                 \
        } else if (RL_GOES_IN_UNITS(rl_##item)) {                                                  \
            RL_MOVE_UNITS(rl_start_copy, rl_##item, at, source->live, true, &room[at],             \
                          rl_plain_##item(p, source, at))                                          \
        } else {                                                                                   \
            UNROLL                                                                                 \
            for (u32 k = 0; k < SPAN; k++)                                                         \
                if (rl_in_row(k) < source->live)                                                   \
                    RL_STAGE(rl_##item, &room[rl_in_row(k)],                                       \
                             rl_plain_##item(p, source, rl_in_row(k)));                            \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)
RL_DEFINE_STAGE(key, KEYS)
RL_DEFINE_STAGE(value, VALUES)

DEVICE void rl_merge_tile(const rl_params *p, const rl_pass *pass, rl_shared *shared, u64 tile)
{
    const u64 first = tile * SPAN_TILE;
    const u32 live = rl_live(first, SPAN_TILE, pass->outputs);
    const rl_pair pair = rl_pair_of(pass, first);
    rl_bound_tile(p, pass, &pair, shared, tile, live);

    const rl_source source = rl_between_splits(&pair, first, live, shared->splits);
    rl_stage_keys(p, pass, &source, shared->keys);
    if (HAS_VALUES)
        rl_stage_values(p, pass, &source, RL_STAGED_VALUE(shared, 0));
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
