// A block sorts a tile in shared memory, by merging.

#define BY_BITS 0

typedef rl_shared rl_tile_shared;

// All threads call, once the items are staged at the start of their arrays. The result is ready on
// return.
DEVICE void rl_sort_tile(const rl_params *p, rl_shared *shared, const rl_key *keys, u32 live,
                         bool may_be_even)
{
    rl_sort_span(p, shared->keys, RL_ORIGINS(shared), rl_live_after(rl_thread() * SPAN, SPAN, live),
                 0);
    NO_UNROLL
    for (u32 threads = 2; threads <= THREADS && threads / 2 * SPAN < live; threads *= 2)
        rl_merge_round(p, shared->keys, RL_ORIGINS(shared), threads, live, 0, UINT32_MAX,
                       (rl_thread() & -threads) * SPAN < live);
    rl_block_sync();
}
