// Tells a tile what lies before it. Tiles are the leaves of a tree with 32 children to a node. Each
// posts its summary, and a node's last child posts the node's. A tile reads its earlier siblings on
// every level at once, a warp to a level, so no chain of waits runs through all tiles, and the
// order of combination does not depend on timing.

#define FAN (1U << RL_FAN_BITS)
#define TALLY_WORDS (COMPACTS + RUN_LENGTHS)
#if SUMS
#define SUMMARY_WORDS (TALLY_WORDS + PARTIAL_WORDS)
#else
#define SUMMARY_WORDS TALLY_WORDS
#endif

// What a tile, or a node over tiles, passes on.
typedef struct {
    u64 marked;
    u64 last_head; // Its index, if `marked` is not zero.
#if SUMS
    rl_value sum;
    bool has_head;
#endif
} rl_summary;

// What precedes a tile: tallies by level, and the aligned blocks of tiles from largest to smallest.
typedef struct {
    u64 marked[RL_MAX_LEVELS];
    u64 last_head[RL_MAX_LEVELS];
#if SUMS
    rl_value sums[RL_MAX_DEPTH];
    bool has_head[RL_MAX_DEPTH];
#endif
} rl_earlier;

typedef struct {
    u64 index, count; // This tile among the launch's tiles.
    u64 tag;
} rl_place;

DEVICE u32 rl_popcount_wide(u64 bits)
{
    return rl_popcount((u32)bits) + rl_popcount((u32)(bits >> 32));
}

// The tile's ancestor on a level.
DEVICE u64 rl_node(const rl_place *tile, u32 level)
{
    return tile->index >> RL_FAN_BITS * level;
}

// Levels lie one after the other, each rounded up to whole families.
DEVICE u64 rl_summary_index(const rl_place *tile, u32 level, u64 node)
{
    NO_UNROLL
    for (u32 below = 0; below < level; below++)
        node += ((tile->count >> RL_FAN_BITS * below) | (FAN - 1)) + 1;
    return node * SUMMARY_WORDS;
}

DEVICE void rl_post_summary(const rl_params *p, const rl_place *tile, u32 level,
                            const rl_summary *summary)
{
    const u64 index = rl_summary_index(tile, level, rl_node(tile, level));
    if (COMPACTS)
        rl_post(p, tile->tag, index, summary->marked);
    if (RUN_LENGTHS)
        rl_post(p, tile->tag, index + 1, summary->last_head);
#if SUMS
    rl_post_partial(p, tile->tag, index + TALLY_WORDS, summary->sum, summary->has_head);
#endif
}

DEVICE void rl_await_summary(const rl_params *p, u64 tag, u64 index, rl_summary *summary)
{
    for (;; rl_pause()) {
        bool posted = true;
        if (COMPACTS)
            posted &= rl_peek(p, tag, index, &summary->marked);
        if (RUN_LENGTHS)
            posted &= rl_peek(p, tag, index + 1, &summary->last_head);
#if SUMS
        posted &= rl_peek_partial(p, tag, index + TALLY_WORDS, &summary->sum, &summary->has_head);
#endif
        if (posted)
            return;
    }
}

// Records the ancestor's earlier siblings in `earlier`. If the ancestor `closes` its parent, turns
// `own` from the one's summary into the other's, in the last lane.
DEVICE void rl_read_level(const rl_params *p, const rl_place *tile, u32 level, bool closes,
                          rl_summary *own, rl_earlier *earlier)
{
    const u64 node = rl_node(tile, level);
    const u32 lane = rl_lane(), place = (u32)node % FAN;
    const bool is_earlier = lane < place;
    rl_summary sibling = *own;
    if (is_earlier)
        rl_await_summary(p, tile->tag, rl_summary_index(tile, level, node - place + lane),
                         &sibling);

#if COMPACTS
    const u64 marked = rl_warp_sum_wide(is_earlier ? sibling.marked : 0);
    u64 last_head = 0;
    if (RUN_LENGTHS) {
        const bool has = is_earlier && sibling.marked > 0;
        last_head = (u64)rl_warp_last((u32)(sibling.last_head >> 32), has) << 32;
        last_head |= rl_warp_last((u32)sibling.last_head, has);
    }
    if (lane == 0) {
        earlier->marked[level] = marked;
        earlier->last_head[level] = marked > 0 ? last_head : 0;
    }
    if (own->marked == 0)
        own->last_head = last_head;
    own->marked += marked;
#endif
#if SUMS
    const u32 heads = MARKS_HEADS ? rl_ballot(sibling.has_head) : 0;
    own->sum = rl_up_sweep(p, sibling.sum, heads, FAN, is_earlier || closes);
    own->has_head = heads != 0;
    const u32 end = lane + 1, size = end & -end;
    if (end == (place & -size)) {
        const u32 block = rl_popcount_wide(node - place + end) - 1;
        earlier->sums[block] = own->sum;
        earlier->has_head[block] = rl_has_head(heads, end - size, size);
    }
#endif
}

// All threads call, with the tile's summary in the last lane of warp 0. `earlier` is ready after
// the next barrier. The last tile posts nothing, so no summary ever covers dead items.
DEVICE void rl_look_back(const rl_params *p, const rl_place *tile, rl_summary own,
                         rl_earlier *earlier)
{
    u32 closed = 0;
    while (tile->index + 1 < tile->count && rl_node(tile, closed) % FAN == FAN - 1)
        closed++;

    // Warp 0 climbs through the nodes that this tile closes. The levels above are shared out.
    NO_UNROLL
    for (u32 level = rl_warp() == 0 ? 0 : closed + rl_warp();
         level < RL_MAX_LEVELS && rl_node(tile, level) > 0; level += level < closed ? 1 : WARPS) {
        rl_read_level(p, tile, level, level < closed, &own, earlier);
        if (level < closed && rl_lane() == FAN - 1)
            rl_post_summary(p, tile, level + 1, &own);
    }
}

#if COMPACTS
DEVICE void rl_tally_earlier(const rl_place *tile, const rl_earlier *earlier, u64 *marked,
                             u64 *last_head)
{
    *marked = *last_head = 0;
    NO_UNROLL
    for (u32 level = 0; rl_node(tile, level) > 0; level++) {
        *marked += earlier->marked[level];
        *last_head = max(*last_head, earlier->last_head[level]);
    }
}
#endif

#if SUMS
DEVICE void rl_append_earlier(const rl_params *p, rl_prefix *prefix, const rl_place *tile,
                              const rl_earlier *earlier)
{
    const u32 blocks = rl_popcount_wide(tile->index);
    NO_UNROLL
    for (u32 k = 0; k < blocks; k++)
        rl_append(p, prefix, earlier->sums[k], MARKS_HEADS && earlier->has_head[k]);
}
#endif
