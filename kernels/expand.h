// Expands segments, a tile of outputs at a time. Each segment marks where it starts in the tile,
// and warps carry the marks forward.

#define EXPANDED_TILE (THREADS * RL_EXPANDED)
#define MOST_WARP_OUTPUTS (WARP_SIZE * RL_EXPANDED)
// Few outputs have shorter tiles.
#define WARP_BITS (p->head.warp_output_bits)
#define WARP_OUTPUTS (1U << WARP_BITS)

typedef struct {
    u64 bounds[2];     // The first and the last of the tile's segments.
    u64 begins[WARPS]; // Of the segment in which each warp starts.
    u64 first_segments[WARPS];
    u32 marks[EXPANDED_TILE]; // How far a segment that starts here is past the tile's first.
} rl_expand_shared;
_Static_assert(sizeof(rl_expand_shared) <= LESSER_SHARED_BYTES,
               "the planner reserves enough shared memory");

typedef struct {
    u64 count, origin;
} rl_segment_list;

// Where a segment starts among the outputs, or for the one after the last, where they end.
DEVICE u64 rl_begin_of(const rl_params *p, rl_segment_list segments, u64 segment)
{
#if SEGMENTED
    rl_working_other_keys offset;
    rl_load_other_keys(p, segment, segments.count + 1, &offset);
    return (u64)offset - segments.origin;
#else
    return segment > 0 ? RL_SCRATCH(p, u64, 0)[segment - 1] : 0;
#endif
}

// Marks the segments of the tile's `live` outputs, unless so many are empty that each output should
// search instead. All threads call, and this ends in a barrier.
DEVICE bool rl_mark_segments(const rl_params *p, rl_expand_shared *shared, rl_segment_list segments,
                             u64 first, u32 live)
{
    NO_UNROLL
    for (u32 side = rl_uniform_warp(); side < 2; side += WARPS) {
        // It is quicker to look at a few segments than to search them.
        u64 high = segments.count - 1, low = high < 4 * THREADS ? high * side : 0;
        high = high < 4 * THREADS ? low : high;
        RL_SEARCH(u64, low, high, WARP_SIZE, s,
                  rl_begin_of(p, segments, s + 1) <= first + side * (live - 1))
        if (rl_lane() == 0)
            shared->bounds[side] = low;
    }
    UNROLL
    for (u32 k = 0; k < RL_EXPANDED; k++)
        shared->marks[k * THREADS + rl_thread()] = 0;
    if (rl_thread() < WARPS)
        shared->first_segments[rl_thread()] = shared->begins[rl_thread()] = 0;
    rl_block_sync();

    const u64 lowest = shared->bounds[0], spread = shared->bounds[1] - lowest;
    if (spread >= 16 * EXPANDED_TILE)
        return false;
    UNROLL_SOME
    for (u32 k = rl_thread(); k <= spread; k += THREADS) {
        const u64 begin = rl_begin_of(p, segments, lowest + k);
        const u32 from = rl_live(first, live, begin),
                  to = rl_live(first, live, rl_begin_of(p, segments, lowest + k + 1));
        if (from < to && begin >= first)
            shared->marks[from] = k;
        NO_UNROLL
        for (u32 warp = (from + WARP_OUTPUTS - 1) >> WARP_BITS; warp * WARP_OUTPUTS < to; warp++) {
            shared->begins[warp] = begin;
            shared->first_segments[warp] = lowest + k;
        }
    }
    rl_block_sync();
    return true;
}

DEVICE void rl_put_output(const rl_params *p, u64 i, u64 segment, u64 begin)
{
    rl_store_keys_out(p, i, p->head.out_capacity, segment);
    rl_store_values_out(p, i, p->head.out_capacity, rl_expansion(p, segment, i - begin, i));
}

DEVICE void rl_put_marked(const rl_params *p, const rl_expand_shared *shared, u64 first, u32 live)
{
    u64 segment = shared->first_segments[rl_warp()], begin = shared->begins[rl_warp()];
    const u64 lowest = shared->bounds[0];
    u32 carried = 0; // The last mark, above its place in the warp's outputs.
    UNROLL_SOME
    for (u32 row = 0; row < WARP_OUTPUTS; row += WARP_SIZE) {
        const u32 at = rl_warp() * WARP_OUTPUTS + row + rl_lane(), mark = shared->marks[at];
        const u32 heads = rl_ballot(mark != 0) & rl_bit_range(0, rl_lane() + 1);
        const u32 nearest =
            rl_shuffle(mark * MOST_WARP_OUTPUTS + row + rl_lane(), rl_highest_bit(heads | 1));
        const u32 own = heads ? nearest : carried;
        carried = rl_shuffle(own, WARP_SIZE - 1);
        if (at < live)
            rl_put_output(p, first + at, own ? lowest + own / MOST_WARP_OUTPUTS : segment,
                          own ? first + rl_warp() * WARP_OUTPUTS + own % MOST_WARP_OUTPUTS : begin);
    }
}

KERNEL(rl_finish)
{
    const rl_params *p = PARAMS;
    rl_expand_shared *shared = (rl_expand_shared *)rl_shared_memory();
    const u64 lengths = rl_begin(p);
    rl_segment_list segments = { SEGMENTED ? rl_other_live_count(p) : lengths, 0 };
    segments.origin = segments.count > 0 ? rl_begin_of(p, segments, 0) : 0;
    const u64 total = segments.count > 0 ? rl_begin_of(p, segments, segments.count) : 0;
    if (rl_block() == 0 && rl_thread() == 0)
        rl_report_count(p, p->head.count_out, total, p->head.out_capacity);

    const u64 outputs = min(total, p->head.out_capacity);
    const u32 tile = WARPS * WARP_OUTPUTS;
    NO_UNROLL
    for (u64 first = (u64)rl_block() * tile; first < outputs; first += (u64)rl_blocks() * tile) {
        const u32 live = rl_live(first, tile, outputs);
        const bool are_marked = rl_mark_segments(p, shared, segments, first, live);
        if (are_marked)
            rl_put_marked(p, shared, first, live);
        NO_UNROLL
        for (u32 at = rl_thread(); !are_marked && at < live; at += THREADS) {
            u64 low = shared->bounds[0], high = shared->bounds[1];
            RL_SEARCH(u64, low, high, 1, s, rl_begin_of(p, segments, s + 1) <= first + at)
            rl_put_output(p, first + at, low, rl_begin_of(p, segments, low));
        }
        rl_block_sync();
    }
}
