// Turns a level's counts into places, and decides what becomes of each bucket.

// This thread's digit's count over the chunks from `first` up to `end`.
DEVICE u64 rl_count_over(const rl_params *p, u32 level, u32 first, u32 end)
{
    const u32 *counts = RL_ARRAY(u32, RL_RADIX_COUNTS) + rl_thread();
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
        const rl_job job = { first + done, (u32)min(size - done, chunk_items), (u8)level, is_sorted };
        RL_ARRAY(rl_job, RL_RADIX_JOBS)[index++] = job;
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
// call, and `starts` is free again after the next barrier.
DEVICE u64 rl_place_chunk(const rl_params *p, u32 level, u32 chunk, const rl_segment *segment,
                          u64 chunk_items, u64 starts[RADIX + 1], u32 sums[2][WARPS])
{
    const u32 end = segment->first_chunk + (u32)((segment->size + chunk_items - 1) / chunk_items);
    const bool has_digit = rl_thread() < RADIX;
    const u64 before = has_digit ? rl_count_over(p, level, segment->first_chunk, chunk) : 0;
    const u64 total = has_digit ? rl_count_over(p, level, segment->first_chunk, end) : 0;
    const u64 start = ((u64)rl_block_sum_before((u32)(total >> 20), sums[0]) << 20) +
                      rl_block_sum_before((u32)total & 0xfffff, sums[1]);
    if (chunk == segment->first_chunk) {
        if (has_digit)
            starts[rl_thread()] = start;
        if (rl_thread() == 0)
            starts[RADIX] = segment->size;
        rl_block_sync();
        if (has_digit)
            rl_dispatch_bucket(p, level, segment, starts, chunk_items);
    }
    return segment->first + start + before;
}
