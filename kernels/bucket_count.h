// Counts a level's items in each bucket, by tile, by chunk and by group of chunks.

DEVICE void rl_count_tile(const rl_params *p, rl_bucket_shared *shared, const rl_rule *rule,
                          const rl_key keys[SPAN], u32 live)
{
    if (!rl_warp_works(live))
        return;
    u32 buckets[SPAN];
    rl_classify(p, shared, rule, keys, buckets);
    UNROLL
    for (u32 k = 0; k < SPAN; k++)
        atomic_add_u32(&shared->counts[buckets[k]], 1);
    const u32 end = (rl_warp() + 1) * WARP_SIZE * SPAN;
    if (rl_lane() == WARP_SIZE - 1 && live < end) // Its last item is dead.
        atomic_add_u32(&shared->counts[buckets[SPAN - 1]], -min(end - live, WARP_SIZE * SPAN));
}

DEVICE void rl_count_chunk(const rl_params *p, rl_bucket_shared *shared, const rl_pass *pass,
                           u32 chunk, u64 chunk_items)
{
    const u32 owner = rl_segment_of(p, chunk), bucket = rl_thread();
    const rl_segment *segment = SEGMENT(p->head.step, owner);
    const u64 skipped = (STREAMS ? chunk - segment->first_chunk : chunk) * chunk_items;
    const u64 start = (STREAMS ? segment->first : 0) + skipped;
    const u64 end =
        min(start + chunk_items, STREAMS ? segment->first + segment->size : pass->outputs);
    const u32 first_tile = STREAMS ? segment->first_tile + (u32)(skipped / SPAN_TILE) : 0;
    rl_source source = rl_stretch(start, rl_live(start, SPAN_TILE, end));
    rl_stage_keys(p, pass, &source, shared->move.keys, true);
    rl_take_late_turn();
    const rl_rule rule = segment->rule;
    rl_load_table(p, shared, owner, &rule);
    if (bucket < BUCKETS)
        shared->counts[bucket] = 0;

    u32 count = 0;
    NO_UNROLL
    for (u32 tile = first_tile;; tile++) {
        const rl_tile_plan plan = { source.starts[0],          owner, chunk, source.live,
                                    source.starts[0] == start, 0 };
        rl_finish_copies();
        rl_block_sync();
        count = bucket < BUCKETS ? shared->counts[bucket] : 0;
        if (STREAMS && bucket < BUCKETS && !plan.starts_chunk)
            rl_set_tile_count(p, tile - 1, count);
        if (plan.live == 0)
            break;
        rl_key keys[SPAN];
        rl_read_keys(rl_staged_keys(pass, &source, shared->move.keys, true), plan.live, keys);
        rl_block_sync();
        source = rl_stretch(plan.first + SPAN_TILE,
                            STREAMS ? rl_live(plan.first + SPAN_TILE, SPAN_TILE, end) : 0);
        if (source.live > 0)
            rl_stage_keys(p, pass, &source, shared->move.keys, true);
        if (STREAMS && rl_thread() == THREADS - 1)
            *TILE_PLAN(tile) = plan;
        rl_count_tile(p, shared, &rule, keys, plan.live);
    }
    if (bucket < BUCKETS)
        CHUNKS[chunk].counts[bucket] = count;
    if (count > 0)
        atomic_add_u64(&GROUPS[chunk / RL_GROUP_CHUNKS * BUCKETS + bucket], count);
}

KERNEL(rl_survey)
{
    const rl_params *p = PARAMS;
    rl_bucket_shared *shared = (rl_bucket_shared *)rl_shared_memory();
    const rl_pass pass = rl_level_buffers(p, rl_resume_sort(p), p->head.step);
    const u64 chunk_items = STREAMS ? CONTROL->chunk_items : rl_short_tile(p, pass.outputs);
    const u32 chunks = STREAMS ? LEVEL->chunks : rl_short_tiles(p, pass.outputs);
    // Backwards, which leaves in the L2 cache what will move first.
    NO_UNROLL
    for (u32 taken = rl_block(); taken < chunks;
         taken = rl_take_next(shared, &LEVEL->chunks_taken, chunks))
        rl_count_chunk(p, shared, &pass, chunks - 1 - taken, chunk_items);
    rl_take_late_turn();
}
