// Draws a sample of keys into a tile.

// One item from each stretch, at random so that no period in the keys misleads it.
DEVICE u64 rl_sampled_item(const rl_params *p, u32 at, u64 stretch)
{
    u32 random = (at + p->head.step * SPAN_TILE) * 0x9e3779b1U;
    random = (random ^ random >> 15) * 0x85ebca6bU >> 8;
    return at * stretch + (random * stretch >> 24);
}

#if BY_BITS && STREAMS
// Two tiles leave the L1 cache room for few reads under way, and whole chunks need none. Returns
// false if the keys do not lie in such. They pass through the thread's share of the entries.
DEVICE bool rl_draw_in_chunks(const rl_params *p, const rl_pass *pass, u64 first, u64 size,
                              u32 count, rl_tile_shared *shared)
{
    enum {
        AT_ONCE = max(SPAN / 4, 1U),
        IN_CHUNK = max(16 / sizeof(rl_key), 1UL)
    };
    if (SPAN < 4 || sizeof(rl_key) != _Alignof(rl_key) || !pass->keys)
        return false;
    const u64 stretch = size / count;
    rl_chunk *chunks = (rl_chunk *)shared->entries + rl_thread();
    NO_UNROLL
    for (u32 done = rl_thread(); done < count; done += AT_ONCE * THREADS) {
        const rl_key *found[AT_ONCE];
        UNROLL
        for (u32 k = 0; k < AT_ONCE; k++) {
            const u64 i = rl_sampled_item(p, min(done + k * THREADS, count - 1), stretch);
            const rl_key *key = found[k] = &pass->keys[first + i];
            if (i >= IN_CHUNK && i + IN_CHUNK <= size && done + k * THREADS < count) {
                rl_start_copy(&chunks[k * THREADS], (const u8 *)key - (u64)key % 16, 16);
                found[k] = (const rl_key *)((const u8 *)&chunks[k * THREADS] + (u64)key % 16);
            }
        }
        rl_finish_copies();
        UNROLL
        for (u32 k = 0; k < AT_ONCE && done + k * THREADS < count; k++)
            memcpy(&shared->keys[done + k * THREADS],
                   __builtin_assume_aligned(found[k], _Alignof(rl_key)), sizeof(rl_key));
    }
    return true;
}
#else
#define rl_draw_in_chunks(p, pass, first, size, count, shared) false
#endif

DEVICE void rl_draw_sample(const rl_params *p, const rl_pass *pass, u64 first, u64 size, u32 count,
                           rl_tile_shared *shared)
{
    if (rl_draw_in_chunks(p, pass, first, size, count, shared))
        return;
    const u64 stretch = size / count;
    NO_UNROLL
    for (u32 at = rl_thread(); at < count; at += THREADS)
        rl_stage_key(p, pass, first + rl_sampled_item(p, at, stretch), &shared->keys[at]);
    rl_finish_copies();
}
