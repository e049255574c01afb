// Starts a radix sort, and counts each level's digits.

#define SAMPLES 4 // A thread.

typedef struct {
    u32 counts[RADIX];
    rl_digit_shared digits;
    u32 next;
} rl_count_shared;
_Static_assert(sizeof(rl_count_shared) <= SHARED_BYTES,
               "the planner reserves enough shared memory");

// All blocks call.
DEVICE void rl_clear_group_counts(const rl_params *p, u32 level, u64 chunks)
{
    const u64 words = (chunks + RL_GROUP_CHUNKS - 1) / RL_GROUP_CHUNKS * RADIX;
    for (u64 k = (u64)rl_block() * THREADS + rl_thread(); k < words;
         k += (u64)rl_blocks() * THREADS)
        RL_HALF(u64, RL_RADIX_GROUP_COUNTS, level)[k] = 0;
}

// One block guesses the keys' range from a sample. Keys outside it go to the outermost buckets.
KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p), tiles = (n + SPAN_TILE - 1) / SPAN_TILE;
    rl_key_bits least = ~(rl_key_bits)0, greatest = 0;
    UNROLL
    for (u32 k = 0; k < SAMPLES && n > 0; k++) {
        rl_key key;
        rl_load_keys(p, (n - 1) * (k * THREADS + rl_thread()) / (SAMPLES * THREADS - 1), n, &key);
        least = min(least, rl_sort_bits(p, key));
        greatest = max(greatest, rl_sort_bits(p, key));
    }
    for (u32 k = rl_thread(); k < sizeof *CONTROL / sizeof(u32); k += THREADS)
        ((u32 *)CONTROL)[k] = 0;
    rl_clear_group_counts(p, 0, min(tiles, (u64)RL_CHUNK_TARGET));
    rl_join_extremes(&((rl_count_shared *)rl_shared_memory())->digits, &least, &greatest);
    if (rl_thread() == 0 && n > 0) {
        const u64 chunk_items = (tiles + RL_CHUNK_TARGET - 1) / RL_CHUNK_TARGET * SPAN_TILE;
        CONTROL->chunk_items = chunk_items;
        rl_add_segment(p, 0, 0, n, least, greatest, chunk_items);
    }
}

DEVICE void rl_count_chunk(const rl_params *p, rl_count_shared *shared, u32 level, u32 chunk,
                           u64 chunk_items, u64 n)
{
    const rl_chunk_range range = rl_chunk_of(p, level, chunk, chunk_items);
    const rl_segment segment = *range.segment;
    const rl_pass pass = rl_level_buffers(p, n, level);
    if (rl_thread() < RADIX)
        shared->counts[rl_thread()] = 0;
    rl_block_sync();

    rl_key_bits least = ~(rl_key_bits)0, greatest = 0;
    NO_UNROLL
    for (u64 first = range.first; first < range.end; first += SPAN_TILE) {
        const u32 live = rl_live(first, SPAN_TILE, range.end);
        rl_key keys[SPAN];
        rl_read_keys(p, rl_level_keys(p, &pass, level), first, live, n, keys);
        if (STREAMS) {
            if (rl_thread() == THREADS - 1)
                rl_prefetch_range(rl_level_keys(p, &pass, level), sizeof(rl_key), first + SPAN_TILE,
                                  rl_live(first + SPAN_TILE, SPAN_TILE, range.end));
            rl_block_sync();
            u32 *before = RL_LOW_PLACES(rl_plan_of(p, &segment, first));
            if (rl_thread() < RADIX)
                before[rl_thread()] = shared->counts[rl_thread()];
            rl_block_sync();
        }
        UNROLL
        for (u32 k = 0; k < SPAN; k++) {
            if (k >= rl_striped_live(live))
                break;
            const rl_key_bits bits = rl_sort_bits(p, keys[k]);
            least = min(least, bits);
            greatest = max(greatest, bits);
            atomic_add_u32(&shared->counts[rl_digit((rl_key_bits)segment.low, segment.shift, bits)],
                           1);
        }
    }

    rl_join_extremes(&shared->digits, &least, &greatest);
    if (rl_thread() == 0) {
        rl_atomic_max(&range.segment->greatest, greatest);
        rl_atomic_max(&range.segment->least_inverted, ~(u64)least);
    }
    if (rl_thread() < RADIX) {
        const u32 count = shared->counts[rl_thread()];
        RL_SCRATCH(p, u32, RL_RADIX_COUNTS)[(u64)chunk * RADIX + rl_thread()] = count;
        atomic_add_u64(&RL_HALF(u64, RL_RADIX_GROUP_COUNTS,
                                level)[chunk / RL_GROUP_CHUNKS * RADIX + rl_thread()],
                       count);
    }
}

KERNEL(rl_survey)
{
    const rl_params *p = PARAMS;
    rl_count_shared *shared = (rl_count_shared *)rl_shared_memory();
    const u32 level = p->head.step;
    const u64 n = rl_begin(p), chunk_items = CONTROL->chunk_items;
    const u32 chunks = CONTROL->chunks[level];
    if (chunks > 0)
        rl_clear_group_counts(p, level + 1, min(2 * (n / SPAN_TILE) + 1, (u64)p->head.max_chunks));
    NO_UNROLL
    for (u32 chunk = rl_block(); chunk < chunks;
         chunk = rl_take_next(&CONTROL->taken[0][level], chunks, &shared->next))
        rl_count_chunk(p, shared, level, chunk, chunk_items, n);
}
