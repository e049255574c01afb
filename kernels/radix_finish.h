// The last launch of a radix sort: a block sorts each job into the output. Keys that are spread
// evenly fall into about as many bins as there are keys, and each then only ranks itself within its
// bin. Others are merged.

#define BINS (THREADS * ITEMS)
#define FULLEST_BIN 32U
#define POSITION_BITS (1 + rl_highest_bit(SPAN_TILE))

typedef union {
    struct {
        // A key's lowest bits above its position, in the order of the bins.
        rl_key_bits entries[SPAN_TILE];
        u32 bins[THREADS * (ITEMS + 1)]; // A count, and later the first entry above that.
        u32 sums[WARPS];
    };
    rl_shared sorted;
} rl_finish_shared;
_Static_assert(sizeof(rl_finish_shared) <= SHARED_BYTES,
               "the planner reserves enough shared memory");

// A thread's bins start in a bank of their own.
DEVICE u32 rl_bin_of(rl_key_bits above_low, u32 shift)
{
    const u32 bin = (u32)(above_low >> shift) % BINS;
    return bin + bin / ITEMS;
}

// Returns false, in every thread, if a bin is too full.
DEVICE bool rl_place_bins(rl_finish_shared *shared)
{
    u32 *mine = &shared->bins[rl_thread() * (ITEMS + 1)], total = 0, fullest = 0;
    UNROLL
    for (u32 k = 0; k < ITEMS; k++) {
        total += mine[k];
        fullest = max(fullest, mine[k]);
    }
    u32 start = rl_block_sum_before(total, shared->sums);
    UNROLL
    for (u32 k = 0; k < ITEMS; k++) {
        const u32 count = mine[k];
        mine[k] = start << 16 | count;
        start += count;
    }
    return !rl_block_any(fullest > FULLEST_BIN);
}

// Finds the live keys' ranks, or returns false in every thread.
DEVICE bool rl_rank_by_bins(const rl_params *p, rl_finish_shared *shared, const rl_job *job,
                            const rl_key keys[SPAN], u32 ranks[SPAN])
{
    const u32 shift = rl_shift_for(job->high - job->low, rl_highest_bit(BINS));
    const rl_key_bits low = (rl_key_bits)job->low;
    if (shift + POSITION_BITS > 8 * sizeof low)
        return false;
    UNROLL
    for (u32 k = 0; k < ITEMS + 1; k++)
        shared->bins[k * THREADS + rl_thread()] = 0;
    rl_block_sync();
    UNROLL
    for (u32 k = 0; k < SPAN; k++)
        ranks[k] =
            rl_striped(k) < job->size
                ? atomic_add_u32(&shared->bins[rl_bin_of(rl_sort_bits(p, keys[k]) - low, shift)], 1)
                : 0;
    rl_block_sync();
    if (!rl_place_bins(shared))
        return false;

    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        if (rl_striped(k) < job->size) {
            const rl_key_bits above_low = rl_sort_bits(p, keys[k]) - low;
            const u32 bin = shared->bins[rl_bin_of(above_low, shift)];
            shared->entries[(bin >> 16) + ranks[k]] = above_low << POSITION_BITS | rl_striped(k);
            ranks[k] = bin;
        }
    }
    rl_block_sync();
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const rl_key_bits *entry = &shared->entries[ranks[k] >> 16], *end = entry + (u16)ranks[k];
        ranks[k] >>= 16;
        if (end - entry < 2)
            continue;
        const rl_key_bits mine = (rl_sort_bits(p, keys[k]) - low) << POSITION_BITS | rl_striped(k);
        ranks[k] += (entry[0] < mine) + (entry[1] < mine);
        NO_UNROLL
        for (entry += 2; entry < end; entry++)
            ranks[k] += *entry < mine;
    }
    return true;
}

DEVICE void rl_copy_job(const rl_params *p, const rl_pass *pass, const rl_job *job)
{
    UNROLL_SOME
    for (u64 i = job->first + rl_thread(); i < job->first + job->size; i += THREADS) {
        rl_put_key(p, pass, i, pass->keys[i]);
#if HAS_VALUES
        rl_put_value(p, pass, i, pass->values[i]);
#endif
    }
}

DEVICE void rl_sort_job(const rl_params *p, rl_finish_shared *shared, const rl_pass *pass,
                        const rl_job *job)
{
    rl_key keys[SPAN];
    u32 ranks[SPAN];
    rl_read_keys(p, pass->keys, job->first, job->size, 0, keys);
    const bool is_ranked = rl_rank_by_bins(p, shared, job, keys, ranks);
    rl_block_sync();

    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const u32 at = rl_striped(k), to = is_ranked ? ranks[k] : at;
        if (at < job->size) {
            shared->sorted.keys[to] = keys[k];
#if HAS_VALUES
            RL_STAGE(rl_value, &shared->sorted.values[at], &pass->values[job->first + at]);
            shared->sorted.origins[to] = (u16)at;
#endif
        }
    }
    rl_finish_copies();
    rl_block_sync();
    if (!is_ranked) {
        rl_sort_tile(p, &shared->sorted, job->size);
        rl_block_sync();
    }
    rl_put_tile(p, pass, &shared->sorted, job->first, job->size);
    rl_block_sync();
}

KERNEL(rl_finish)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p);
    const rl_job *jobs = RL_ARRAY(rl_job, RL_RADIX_JOBS);
    const u32 count = CONTROL->jobs;
    NO_UNROLL
    for (u32 index = rl_block(); index < count; index += rl_blocks()) {
        const rl_job job = jobs[index];
        const rl_pass pass = rl_pass_between(p, n, job.level, 0, true);
        if (rl_thread() == THREADS - 1 && index + rl_blocks() < count) {
            const rl_job next = jobs[index + rl_blocks()];
            rl_prefetch_range(rl_pass_between(p, n, next.level, 0, true).keys, sizeof(rl_key),
                              next.first, min(next.size, SPAN_TILE));
        }
        if (HAS_VALUES && rl_thread() == 0)
            rl_prefetch_range(pass.values, sizeof(rl_value), job.first, min(job.size, SPAN_TILE));
        if (job.low == job.high)
            rl_copy_job(p, &pass, &job);
        else
            rl_sort_job(p, (rl_finish_shared *)rl_shared_memory(), &pass, &job);
    }
}
