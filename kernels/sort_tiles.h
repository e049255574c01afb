// A sort's first pass: each block sorts a tile in shared memory.

// Swaps only neighbours that are out of order, which keeps equal keys as they were.
DEVICE void rl_sort_span(const rl_params *p, const rl_shared *shared, u32 live, rl_span *span)
{
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        span->origins[k] = rl_thread() * SPAN + k;
        span->keys[k] = shared->keys[span->origins[k]];
    }
    UNROLL
    for (u32 round = 0; round < SPAN; round++) {
        UNROLL
        for (u32 k = round % 2; k + 1 < SPAN; k += 2) {
            const rl_key left = span->keys[k], right = span->keys[k + 1];
            const u32 left_origin = span->origins[k], right_origin = span->origins[k + 1];
            const bool swaps = k + 1 < live && rl_before(p, right, left);
            span->keys[k] = swaps ? right : left;
            span->keys[k + 1] = swaps ? left : right;
            span->origins[k] = swaps ? right_origin : left_origin;
            span->origins[k + 1] = swaps ? left_origin : right_origin;
        }
    }
}

DEVICE void rl_sync_threads(u32 threads)
{
    if (threads <= WARP_SIZE)
        rl_warp_sync();
    else
        rl_block_sync();
}

DEVICE void rl_sort_tile(const rl_params *p, rl_shared *shared, u32 live)
{
    rl_span span;
    rl_sort_span(p, shared, rl_live_after(rl_thread() * SPAN, SPAN, live), &span);
    rl_write_span(shared, &span);
    NO_UNROLL
    for (u32 threads = 2; threads <= THREADS && threads / 2 * SPAN < live; threads *= 2) {
        const u32 first = min((rl_thread() & -threads) * SPAN, live);
        rl_sync_threads(threads);
        rl_merge_span(p, shared->keys, first, min(first + threads / 2 * SPAN, live),
                      min(first + threads * SPAN, live), &span);
#if HAS_VALUES
        UNROLL
        for (u32 k = 0; k < SPAN; k++)
            span.origins[k] = shared->origins[span.origins[k]];
#endif
        rl_sync_threads(threads);
        rl_write_span(shared, &span);
    }
}

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    const u64 n = rl_begin(p);
    const rl_pass pass = rl_pass_of(p, n, 0);
    NO_UNROLL
    for (u64 first = (u64)rl_block() * SPAN_TILE; first < n;
         first += (u64)rl_blocks() * SPAN_TILE) {
        const u32 live = rl_live(first, SPAN_TILE, n);
        UNROLL
        for (u32 k = 0; k < SPAN; k++) {
            const u32 at = k * THREADS + rl_thread();
            if (at >= live)
                break;
            RL_STAGE_INPUT(rl_key, keys, RL_KEYS, KEYS_RAW, first + at, n, &shared->keys[at]);
#if HAS_VALUES
            RL_STAGE_INPUT(rl_value, values, RL_VALUES, VALUES_RAW, first + at, n,
                           &shared->values[at]);
#endif
        }
        rl_finish_copies();
        rl_block_sync();
        rl_sort_tile(p, shared, live);
        rl_block_sync();
        rl_put_tile(p, &pass, shared, first, live);
        rl_block_sync();
    }
}
