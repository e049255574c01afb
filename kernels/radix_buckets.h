// Turns a level's counts into places, and decides what becomes of each bucket.

typedef struct {
    u64 starts[RADIX + 1];
    u32 sums[2][WARPS];
} rl_bucket_shared;

// This thread's digit's count over the chunks from `first` up to `end`.
DEVICE u64 rl_count_over(const rl_params *p, u32 level, u32 first, u32 end)
{
    const u32 *counts = RL_SCRATCH(p, u32, RL_RADIX_COUNTS) + rl_thread();
    const u64 *groups = RL_HALF(u64, RL_RADIX_GROUP_COUNTS, level) + rl_thread();
    const u32 head_end =
        min((first + RL_GROUP_CHUNKS - 1) / RL_GROUP_CHUNKS * RL_GROUP_CHUNKS, end);
    const u32 tail_first = max(end / RL_GROUP_CHUNKS * RL_GROUP_CHUNKS, head_end);
    const u32 loose = head_end - first + end - tail_first;
    u64 sum = 0;
    UNROLL_MANY
    for (u32 k = first; k < first + loose; k++)
        sum += counts[(u64)(k < head_end ? k : k - head_end + tail_first) * RADIX];
    UNROLL_MANY
    for (u32 group = head_end / RL_GROUP_CHUNKS; group < tail_first / RL_GROUP_CHUNKS; group++)
        sum += groups[(u64)group * RADIX];
    return sum;
}

// Items that need no more sorting are left where they are if that is the output.
DEVICE void rl_add_jobs(const rl_params *p, u32 level, u64 first, u64 size, bool is_sorted,
                        u64 chunk_items)
{
    if (is_sorted && level % 2 == 0 && KEYS_OUT_RAW && (VALUES_OUT_RAW || !HAS_VALUES))
        return;
    u32 index = atomic_add_u32(
        &CONTROL->jobs, size <= chunk_items ? 1 : (u32)((size + chunk_items - 1) / chunk_items));
    for (u64 done = 0; done < size; done += chunk_items) {
        const rl_job job = { first + done, (u32)min(size - done, chunk_items), (u8)level,
                             is_sorted };
        RL_SCRATCH(p, rl_job, RL_RADIX_JOBS)[index++] = job;
    }
}

// For the thread of each digit. Buckets join into the largest aligned sets that fit a tile.
DEVICE void rl_dispatch_bucket(const rl_params *p, u32 level, const rl_segment *segment,
                               const u64 starts[RADIX + 1], u64 chunk_items)
{
    const u32 digit = rl_thread();
    u32 width = RADIX;
    while (width > 1 && starts[(digit & -width) + width] - starts[digit & -width] > SPAN_TILE)
        width /= 2;
    if (digit % width != 0 || starts[digit + width] == starts[digit])
        return;

    const u64 size = starts[digit + width] - starts[digit], first = segment->first + starts[digit];
    const u64 base = segment->low + ((u64)digit << segment->shift),
              least = ~segment->least_inverted;
    const u64 low = digit > 0 ? max(base, least) : least;
    u64 high = segment->greatest;
    if (digit + width < RADIX && high >= base)
        high = base + min(high - base, ((u64)width << segment->shift) - 1);
    if (size > SPAN_TILE && low < high)
        rl_add_segment(p, level + 1, first, size, low, high, chunk_items);
    else
        rl_add_jobs(p, level + 1, first, size, low == high, chunk_items);
}

// Gives the thread of each digit the place of the chunk's first item with that digit. All threads
// call, and `shared` is free again after the next barrier.
DEVICE u64 rl_place_chunk(const rl_params *p, u32 level, u32 chunk, const rl_segment *segment,
                          u64 chunk_items, rl_bucket_shared *shared)
{
    const u32 end = segment->first_chunk + (u32)((segment->size + chunk_items - 1) / chunk_items);
    const bool has_digit = rl_thread() < RADIX;
    const u64 before = has_digit ? rl_count_over(p, level, segment->first_chunk, chunk) : 0;
    const u64 total = has_digit ? rl_count_over(p, level, segment->first_chunk, end) : 0;
    const u64 start = ((u64)rl_block_sum_before((u32)(total >> 20), shared->sums[0]) << 20) +
                      rl_block_sum_before((u32)total & 0xfffff, shared->sums[1]);
    if (chunk == segment->first_chunk) {
        if (has_digit)
            shared->starts[rl_thread()] = start;
        if (rl_thread() == 0)
            shared->starts[RADIX] = segment->size;
        rl_block_sync();
        if (has_digit)
            rl_dispatch_bucket(p, level, segment, shared->starts, chunk_items);
    }
    return segment->first + start + before;
}

// Whether all the segment's keys are equal, in which case the chunk becomes a job.
DEVICE bool rl_skips_chunk(const rl_params *p, u32 level, const rl_segment *segment,
                           const rl_chunk_range *range, u64 chunk_items)
{
    if (level == 0 || segment->greatest != ~segment->least_inverted)
        return false;
    if (rl_thread() == 0)
        rl_add_jobs(p, level, range->first, range->end - range->first, true, chunk_items);
    return true;
}

#if STREAMS
#define PLACED_AT_ONCE 8U // So that their loads overlap.

// Turns this thread's digit's counts in a chunk's tiles into places.
DEVICE void rl_place_tiles(const rl_params *p, u64 first, u32 count, u64 chunk_place)
{
    NO_UNROLL
    for (u32 done = 0; done < count; done += PLACED_AT_ONCE) {
        u32 before[PLACED_AT_ONCE];
        UNROLL
        for (u32 k = 0; k < PLACED_AT_ONCE; k++)
            before[k] =
                RL_LOW_PLACES(rl_tile_plan_at(p, first + min(done + k, count - 1)))[rl_thread()];
        UNROLL
        for (u32 k = 0; k < PLACED_AT_ONCE && done + k < count; k++) {
            rl_tile_plan *plan = rl_tile_plan_at(p, first + done + k);
            RL_LOW_PLACES(plan)[rl_thread()] = (u32)(chunk_place + before[k]);
            RL_HIGH_PLACES(plan)[rl_thread()] = (u8)((chunk_place + before[k]) >> 32);
        }
    }
}

KERNEL(rl_place)
{
    const rl_params *p = PARAMS;
    rl_bucket_shared *shared = (rl_bucket_shared *)rl_shared_memory();
    const u32 level = p->head.step;
    rl_begin(p);
    const u64 chunk_items = CONTROL->chunk_items;
    NO_UNROLL
    for (u32 chunk = rl_block(); chunk < CONTROL->chunks[level]; chunk += rl_blocks()) {
        const rl_chunk_range range = rl_chunk_of(p, level, chunk, chunk_items);
        const rl_segment segment = *range.segment;
        const bool moves = !rl_skips_chunk(p, level, &segment, &range, chunk_items);
        const u64 place =
            moves ? rl_place_chunk(p, level, chunk, &segment, chunk_items, shared) : 0;
        const u32 tiles = (u32)((range.end - range.first + SPAN_TILE - 1) / SPAN_TILE);
        const u64 first_tile = segment.first_tile + (range.first - segment.first) / SPAN_TILE;
        for (u32 k = rl_thread(); k < tiles; k += THREADS) {
            const u64 first = range.first + (u64)k * SPAN_TILE;
            const rl_tile_plan plan = { first, segment.low,
                                        moves ? rl_live(first, SPAN_TILE, range.end) : 0,
                                        segment.shift, 0 };
            *rl_tile_plan_at(p, first_tile + k) = plan;
        }
        if (moves && rl_thread() < RADIX)
            rl_place_tiles(p, first_tile, tiles, place);
        rl_block_sync();
    }
}
#endif
