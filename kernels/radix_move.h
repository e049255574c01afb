// Moves a level's items to their buckets, in order. A block gathers each digit's items of a tile in
// shared memory, so that they are written together.

typedef struct {
    rl_key keys[SPAN_TILE];
#if HAS_VALUES
    rl_value values[SPAN_TILE];
#endif
    union {
        u64 places[RADIX]; // In the buffer, less the digit's first position in the tile.
        rl_bucket_shared buckets;
    };
    rl_digit_shared digits;
    u32 next;
} rl_move_shared;
_Static_assert(sizeof(rl_move_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

// The thread of each digit gives its `place`, which moves past the tile.
DEVICE void rl_move_tile(const rl_params *p, rl_move_shared *shared, const rl_pass *pass, u32 level,
                         const rl_tile_plan *tile, u64 *place)
{
    const u64 first = tile->first;
    const u32 live = tile->live;
    rl_key keys[SPAN];
    u32 ranks[SPAN];
    rl_read_keys(p, rl_level_keys(p, pass, level), first, live, pass->outputs, keys);
    UNROLL
    for (u32 k = 0; k < SPAN; k++)
        ranks[k] = k < rl_striped_live(live)
                       ? rl_digit((rl_key_bits)tile->low, tile->shift, rl_sort_bits(p, keys[k]))
                       : RADIX - 1;
    const rl_digit_run run = rl_sort_digits(&shared->digits, ranks);
    if (rl_thread() < RADIX)
        shared->places[rl_thread()] = *place - run.first;
    *place += run.count;
    UNROLL
    for (u32 k = 0; k < SPAN; k++)
        shared->keys[ranks[k]] = keys[k];
#if HAS_VALUES
    rl_value values[SPAN];
    rl_read_values(p, rl_level_values(p, pass, level), first, live, pass->outputs, values);
    UNROLL
    for (u32 k = 0; k < SPAN; k++)
        shared->values[ranks[k]] = values[k];
#endif
    rl_block_sync();

    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const u32 at = k * THREADS + rl_thread();
        if (at < live) {
            const rl_key key = shared->keys[at];
            const u64 to =
                shared
                    ->places[rl_digit((rl_key_bits)tile->low, tile->shift, rl_sort_bits(p, key))] +
                at;
            pass->keys_to[to] = key;
#if HAS_VALUES
            pass->values_to[to] = shared->values[at];
#endif
        }
    }
}

DEVICE void rl_prefetch_items(const rl_params *p, const rl_pass *pass, u32 level, u64 first,
                              u32 live)
{
    rl_prefetch_range(rl_level_keys(p, pass, level), sizeof(rl_key), first, live);
    if (HAS_VALUES)
        rl_prefetch_range(rl_level_values(p, pass, level), sizeof(rl_value), first, live);
}

#if STREAMS
KERNEL(rl_move)
{
    const rl_params *p = PARAMS;
    rl_move_shared *shared = (rl_move_shared *)rl_shared_memory();
    const u32 level = p->head.step, digit = rl_thread() % RADIX;
    const rl_pass pass = rl_level_buffers(p, rl_begin(p), level);
    const u32 tiles = CONTROL->tiles[level];
    // With a fixed share each, blocks would drift apart, and neighbours would not move together.
    NO_UNROLL
    for (u32 index = rl_block(); index < tiles;
         index = rl_take_next(&CONTROL->taken[1][level], tiles, &shared->next)) {
        const rl_tile_plan *plan = rl_tile_plan_at(p, index), tile = *plan;
        if (rl_thread() == THREADS - 1 && index + rl_blocks() / 2 < tiles) {
            const rl_tile_plan *next = rl_tile_plan_at(p, index + rl_blocks() / 2);
            rl_prefetch_range(next, RADIX * 5, 0, 1);
            rl_prefetch_items(p, &pass, level, next->first, next->live);
        }
        u64 place = (u64)RL_HIGH_PLACES(plan)[digit] << 32 | RL_LOW_PLACES(plan)[digit];
        if (tile.live > 0)
            rl_move_tile(p, shared, &pass, level, &tile, &place);
        else
            rl_block_sync();
    }
}
#else
DEVICE void rl_move_chunk(const rl_params *p, rl_move_shared *shared, u32 level, u32 chunk,
                          u64 chunk_items, u64 n)
{
    const rl_chunk_range range = rl_chunk_of(p, level, chunk, chunk_items);
    const rl_segment segment = *range.segment;
    const rl_pass pass = rl_level_buffers(p, n, level);
    rl_block_sync();
    if (rl_skips_chunk(p, level, &segment, &range, chunk_items))
        return;
    u64 place = rl_place_chunk(p, level, chunk, &segment, chunk_items, &shared->buckets);
    NO_UNROLL
    for (u64 first = range.first; first < range.end; first += SPAN_TILE) {
        const rl_tile_plan tile = { first, segment.low, rl_live(first, SPAN_TILE, range.end),
                                    segment.shift, 0 };
        if (rl_thread() == THREADS - 1)
            rl_prefetch_items(p, &pass, level, first + SPAN_TILE,
                              rl_live(first + SPAN_TILE, SPAN_TILE, range.end));
        rl_move_tile(p, shared, &pass, level, &tile, &place);
    }
}

KERNEL(rl_move)
{
    const rl_params *p = PARAMS;
    rl_move_shared *shared = (rl_move_shared *)rl_shared_memory();
    const u32 level = p->head.step;
    const u64 n = rl_begin(p), chunk_items = CONTROL->chunk_items;
    const u32 chunks = CONTROL->chunks[level];
    NO_UNROLL
    for (u32 chunk = rl_block(); chunk < chunks;
         chunk = rl_take_next(&CONTROL->taken[1][level], chunks, &shared->next))
        rl_move_chunk(p, shared, level, chunk, chunk_items, n);
}
#endif
