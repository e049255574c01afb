// Merges FAN runs at a time: each item finds its place by searching all of them. That takes more
// comparisons than merging in pairs, but far fewer launches, and items of any size.

#if ITEMS_IN_TILES
typedef u32 rl_offset;
#define AT_ONCE (FAN - 1) // Searches that run side by side, so that their loads overlap.
#else
typedef u64 rl_offset;
#define AT_ONCE 1
#endif

// How many of the group's `size` keys go ahead of the one at `mine`, in the run `own`.
DEVICE rl_offset rl_rank_in_group(const rl_params *p, const rl_key *keys, rl_offset size,
                                  rl_offset run, u32 own, rl_offset mine)
{
    rl_offset rank = mine - own * run;
    NO_UNROLL
    for (u32 batch = 0; batch < FAN - 1; batch += AT_ONCE) {
        rl_offset ends[AT_ONCE]; // Of the keys that are known to be ahead.
        UNROLL
        for (u32 k = 0; k < AT_ONCE; k++) {
            ends[k] = (batch + k + (batch + k >= own)) * run;
            rank -= ends[k];
        }
        NO_UNROLL
        for (rl_offset unknown = run; unknown > 0; unknown /= 2) {
            const rl_offset half = unknown - unknown / 2;
            UNROLL
            for (u32 k = 0; k < AT_ONCE; k++) {
                const rl_offset probe = ends[k] + half - 1;
                const bool is_ahead =
                    rl_is_ahead(p, keys[min(probe, size - 1)], keys[mine], batch + k < own);
                ends[k] += is_ahead && probe < size ? half : 0;
            }
        }
        UNROLL
        for (u32 k = 0; k < AT_ONCE; k++)
            rank += ends[k];
    }
    return rank;
}

KERNEL(rl_move)
{
    const rl_params *p = PARAMS;
    const rl_pass pass = rl_begin_pass(p);
    const u64 run = (u64)FIRST_RUN << pass.doublings, threads = (u64)rl_blocks() * THREADS;
    NO_UNROLL
    for (u64 i = (u64)rl_block() * THREADS + rl_thread(); i < pass.outputs; i += threads) {
        const u64 group = rl_group_of(&pass, i), size = min(pass.outputs - group, FAN * run);
        // A comparator that is no order could rank an item past the end.
        const u64 rank =
            rl_rank_in_group(p, pass.keys + group, (rl_offset)size, (rl_offset)run,
                             (u32)(i / FIRST_RUN >> pass.doublings) % FAN, (rl_offset)(i - group));
        rl_put_key(p, &pass, group + min(rank, size - 1), pass.keys[i]);
#if HAS_VALUES
        rl_put_value(p, &pass, group + min(rank, size - 1), pass.values[i]);
#endif
    }
}
