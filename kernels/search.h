// Binary searches for many needles. A thread runs several side by side, so that their loads
// overlap.

typedef struct {
    u64 bounds[2];
} rl_shared;
_Static_assert(sizeof(rl_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

DEVICE bool rl_key_is_ahead(const rl_params *p, u64 i, u64 n, IN(rl_key) needle)
{
    rl_key key;
    rl_load_keys(p, i, n, &key);
    return rl_is_ahead(p, key, needle, FINDS_UPPER);
}

// The live keys among which a needle is sought.
typedef struct {
    u64 first, size;
} rl_haystack;

DEVICE rl_haystack rl_haystack_of(const rl_params *p, u64 needle, u64 n)
{
    rl_haystack keys = { 0, n };
    if (!SEARCHES_ROWS)
        return keys;
    const u64 length = p->head.segment_length, row = needle / max(p->head.k, 1UL);
    keys.first = (f32)row * (f32)length > 0x1p41F ? n : min(row * length, n);
    keys.size = min(length, n - keys.first);
    return keys;
}

// Every lane calls.
DEVICE u64 rl_search_by_warp(const rl_params *p, u64 at, u64 n, u64 needles)
{
    rl_key needle;
    rl_load_other_keys(p, at, needles, &needle);
    const rl_haystack keys = rl_haystack_of(p, at, n);
    u64 low = 0, high = keys.size;
    RL_SEARCH(u64, low, high, WARP_SIZE, i, rl_key_is_ahead(p, keys.first + i, n, needle))
    return low;
}

// Sorted needles' answers lie between those of the tile's first and last.
DEVICE void rl_bound_needles(const rl_params *p, rl_shared *shared, u64 first, u32 live, u64 n,
                             u64 needles)
{
    rl_block_sync();
    NO_UNROLL
    for (u32 end = rl_uniform_warp(); end < 2; end += WARPS) {
        const u64 low = rl_search_by_warp(p, first + (u64)end * (live - 1), n, needles);
        if (rl_lane() == 0)
            shared->bounds[end] = low;
    }
    rl_block_sync();
}

// Few needles have a warp each, which takes a fifth of the rounds.
DEVICE void rl_search_by_warps(const rl_params *p, u64 n, u64 needles)
{
    NO_UNROLL
    for (u64 at = (u64)rl_block() * WARPS + rl_uniform_warp(); rl_ballot(at < needles);
         at += (u64)rl_blocks() * WARPS) {
        const u64 ahead = rl_search_by_warp(p, at, n, needles);
        if (rl_lane() == 0)
            rl_store_values_out(p, at, needles, ahead);
    }
}

KERNEL(rl_move)
{
    const rl_params *p = PARAMS;
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    const u64 n = rl_begin(p), count = rl_other_live_count(p) + FINDS_OFFSETS;
    if (!STREAMS && p->head.team_bits > 0) {
        rl_search_by_warps(p, n, count);
        return;
    }
    NO_UNROLL
    for (u64 first = (u64)rl_block() * TILE; first < count; first += (u64)rl_blocks() * TILE) {
        const u32 live = rl_live(first, TILE, count);
        rl_key needles[ITEMS];
        UNROLL
        for (u32 k = 0; k < ITEMS; k++)
            rl_load_other_keys(p, first + min(k * THREADS + rl_thread(), live - 1), count,
                               &needles[k]);
        if (SORTED_NEEDLES)
            rl_bound_needles(p, shared, first, live, n, count);

        const u64 low = SORTED_NEEDLES ? shared->bounds[0] : 0;
        rl_haystack keys[ITEMS];
        u64 ahead[ITEMS], unknown = 0;
        UNROLL
        for (u32 k = 0; k < ITEMS; k++) {
            keys[k] = rl_haystack_of(p, first + min(k * THREADS + rl_thread(), live - 1), n);
            ahead[k] = low;
            unknown = max(unknown, keys[k].size);
        }
        if (SORTED_NEEDLES)
            unknown = max(shared->bounds[1], low) - low;
#if STREAMS
        if (p->head.has_index)
            unknown = rl_search_index(p, n, count, needles, ahead);
#endif
        NO_UNROLL
        for (; unknown > 0; unknown /= 2) {
            const u64 half = unknown - unknown / 2;
            UNROLL
            for (u32 k = 0; k < ITEMS; k++)
                if (((!STREAMS && !(SEARCHES_ROWS && ITEMS > 1)) ||
                     ahead[k] + half <= keys[k].size) &&
                    rl_key_is_ahead(p, keys[k].first + ahead[k] + half - 1, n, needles[k]))
                    ahead[k] += half;
        }
        UNROLL
        for (u32 k = 0; k < ITEMS; k++)
            if (k * THREADS + rl_thread() < live)
                rl_store_values_out(p, first + (u64)k * THREADS + rl_thread(), count, ahead[k]);
    }
}
