// Writes a finished tile out: all of it for a scan, the listed positions for everything else.

// The tile's share of the outputs.
typedef struct {
    u64 first;
    u32 live, marked;
    u64 marked_before, head_before;
} rl_share;

#if !COMPACTS
DEVICE void rl_emit_tile(const rl_params *p, const rl_shared *shared, const rl_share *share, u64 n)
{
    rl_value *array = (rl_value *)p->head.data[RL_VALUES_OUT];
    if (VALUES_OUT_RAW && share->live == TILE && rl_moves_in_chunks(array, sizeof *array)) {
        rl_unstage_chunks(array + share->first, shared->values, sizeof *array, VALUE_PITCH);
        return;
    }
    UNROLL_SOME
    for (u32 at = rl_thread(); at < share->live; at += THREADS)
        rl_store_values_out(p, share->first + at, n, RL_ITEM(shared->values, at));
}
#else

#if SUMS || RUN_LENGTHS
// A run's result is known where the run ends: at the next head, or at the end of the tile.
DEVICE void rl_close_run(const rl_params *p, const rl_shared *shared, const rl_share *share,
                         u32 rank, u32 end)
{
    const u64 run = share->marked_before + rank - 1, capacity = p->head.out_capacity;
    if (run >= capacity) // Also the run "before" the first.
        return;
#if SUMS
    if (end > 0)
        rl_store_values_out(p, run, capacity, RL_ITEM(shared->values, end - 1));
#else
    const u64 start = rank > 0 ? share->first + RL_LISTED(shared, rank - 1) : share->head_before;
    rl_store_values_out(p, run, capacity, share->first + end - start);
#endif
}
#endif

DEVICE void rl_emit_tile(const rl_params *p, const rl_shared *shared, const rl_share *share, u64 n)
{
    const u64 capacity = p->head.out_capacity;
    // A head just past the capacity still closes the last run that fits.
    const u32 fitting = rl_live(share->marked_before, share->marked, capacity);
    UNROLL_SOME
    for (u32 rank = rl_thread(); rank < fitting; rank += THREADS) {
        const u32 at = RL_LISTED(shared, rank);
#if MARKS_HEADS
        rl_store_keys_out(p, share->marked_before + rank, capacity, RL_ITEM(shared->keys, at));
#endif
#if SUMS || RUN_LENGTHS
        rl_close_run(p, shared, share, rank, at);
#elif HAS_VALUES
        rl_store_values_out(p, share->marked_before + rank, capacity, RL_ITEM(shared->values, at));
#endif
    }
#if SUMS || RUN_LENGTHS
    if (rl_thread() == THREADS - 1 && (fitting < share->marked || shared->ends_run))
        rl_close_run(p, shared, share, fitting,
                     fitting < share->marked ? RL_LISTED(shared, fitting) : share->live);
#endif
#if PARTITIONS
    const u64 before = share->first - share->marked_before;
    const u32 rejected = rl_live(before, share->live - share->marked, p->head.rejected_capacity);
    UNROLL_SOME
    for (u32 rank = rl_thread(); rank < rejected; rank += THREADS) {
        const u32 at = RL_LISTED(shared, share->marked + rank);
        rl_store_rejected_out(p, before + rank, p->head.rejected_capacity,
                              RL_ITEM(shared->values, at));
    }
#endif
}
#endif
