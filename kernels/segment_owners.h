// Gives the segment of any item, for sorts of items that are too large for tiles.

#if !EQUAL_LENGTHS
#define OWNERS RL_SCRATCH(p, u64, RL_SPLITS)

KERNEL(rl_clear)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p);
    for (u64 i = (u64)rl_block() * THREADS + rl_thread(); i < n; i += (u64)rl_blocks() * THREADS)
        OWNERS[i] = UINT64_MAX;
}

// With few segments, several warps share each.
KERNEL(rl_prepare)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p), segments = rl_other_live_count(p), warps = (u64)rl_blocks() * WARPS;
    const u64 parts = max(warps / max(segments, 1UL), 1UL);
    NO_UNROLL
    for (u64 k = (u64)rl_block() * WARPS + rl_warp(); k < segments * parts; k += warps) {
        const rl_extent extent = rl_extent_of(p, k / parts, segments, n);
        for (u64 at = k % parts * WARP_SIZE + rl_lane(); at < extent.size; at += parts * WARP_SIZE)
            OWNERS[extent.first + at] = k / parts;
    }
}
#endif

// An item in no segment is one of its own.
DEVICE rl_extent rl_extent_around(const rl_params *p, u64 i, u64 n)
{
#if !EQUAL_LENGTHS
    const u64 segment = OWNERS[i];
#else
    const u64 segment = i / max(p->head.segment_length, 1UL);
#endif
    const rl_extent extent = rl_extent_of(p, segment, rl_segment_count(p), n), alone = { i, 1 };
    return extent.size > 0 ? extent : alone;
}
