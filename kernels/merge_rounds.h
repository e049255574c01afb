// The rounds of a merge sort in shared memory.

// Sorts this thread's `live` keys. It swaps only neighbours that are out of order, which keeps
// equal keys as they were, and no item with a bit in `heads` passes the one before it.
DEVICE void rl_sort_span(const rl_params *p, rl_key *keys, u16 *origins, u32 live, u64 heads)
{
    rl_span span;
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        span.origins[k] = rl_thread() * SPAN + k;
        span.keys[k] = keys[span.origins[k]];
    }
    UNROLL
    for (u32 round = 0; round < SPAN; round++) {
        UNROLL
        for (u32 k = round % 2; k + 1 < SPAN; k += 2) {
            const rl_key left = span.keys[k], right = span.keys[k + 1];
            const u32 left_origin = span.origins[k], right_origin = span.origins[k + 1];
            const bool swaps = k + 1 < live && !(heads >> (k + 1) & 1) && rl_before(p, right, left);
            span.keys[k] = swaps ? right : left;
            span.keys[k + 1] = swaps ? left : right;
            span.origins[k] = swaps ? right_origin : left_origin;
            span.origins[k + 1] = swaps ? left_origin : right_origin;
        }
    }
    rl_write_span(keys, origins, &span);
}

// Each group of `threads` merges the two runs that it holds, as rl_merge_span() does. All threads
// call, and those whose spans stay as they are may say so.
DEVICE void rl_merge_round(const rl_params *p, rl_key *keys, u16 *origins, u32 threads, u32 live,
                           u32 low, u32 high, bool changes)
{
    const u32 first = (rl_thread() & -threads) * SPAN;
    rl_span span;
    memset(&span, 0, sizeof span); // Left unset, it would hold registers from round to round.
    rl_sync_threads(threads);
    if (changes) {
        rl_merge_span(p, keys, first, min(first + threads / 2 * SPAN, live),
                      min(first + threads * SPAN, live), true, low, high, &span);
        UNROLL
        for (u32 k = 0; k < SPAN && HAS_VALUES; k++)
            span.origins[k] = origins[span.origins[k]];
    }
    rl_sync_threads(threads);
    if (changes)
        rl_write_span(keys, origins, &span);
}
