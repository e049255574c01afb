// Reduce in one launch. Each warp streams through an aligned, power-of-two span of the input, so
// its result is a node of the canonical tree whatever the grid. Blocks post their results, and the
// one that started last, which alone knows that all the others have started, joins them.

#define STEP (WARP_SIZE * ITEMS)
#define ROW (WARP_SIZE * VECTOR)

typedef struct {
    rl_partial warps[WARPS];
    rl_partial pending[WARPS][ANY_ORDER ? 1 : RL_MAX_DEPTH];
    u64 ticket;
} rl_shared;
_Static_assert(sizeof(rl_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

// Built-in operators pad with a value that changes no bit. Users' operators never see it.
DEVICE rl_value rl_padding(void)
{
    const u64 bits = NEUTRAL_BITS;
    rl_value x;
    memset(&x, 0, sizeof x);
    memcpy(&x, &bits, min(sizeof x, sizeof bits));
    return x;
}

DEVICE rl_partial rl_padding_partial(void)
{
    rl_partial x;
    rl_make_partial(rl_padding(), ~0UL, &x);
    return x;
}

// The tree over `size` nodes that start `stride` items apart, where `live` items are left.
DEVICE rl_partial rl_join_array(const rl_params *p, rl_partial *nodes, u32 size, u32 stride,
                                u32 live)
{
    UNROLL
    for (u32 distance = 1; distance < size; distance *= 2) {
        UNROLL
        for (u32 k = 0; k < size; k += 2 * distance)
            if (IF_LIVE((k + distance) * stride < live))
                nodes[k] = rl_join(p, nodes[k], nodes[k + distance]);
    }
    return nodes[0];
}

// Leaves in lane 0 the tree over the first `live` of `lanes` lanes.
DEVICE rl_partial rl_join_lanes(const rl_params *p, rl_partial x, u32 lanes, u32 live)
{
#if FINDS_INDEX && defined(NATIVE_WARP_MAX)
    if (sizeof x.rank == sizeof(u32)) {
        const u32 rank = NATIVE_WARP_MAX((u32)x.rank);
        const u32 high = ~NATIVE_WARP_MAX(x.rank == rank ? ~x.index_high : 0);
        const u32 low = ~NATIVE_WARP_MAX(x.rank == rank && x.index_high == high ? ~x.index_low : 0);
        const rl_partial first = { rank, low, high };
        return first;
    }
#endif
    UNROLL
    for (u32 distance = 1; distance < lanes; distance *= 2) {
        const rl_partial right = rl_shuffle_partial(x, rl_lane() ^ distance);
        if (IF_LIVE(rl_lane() % (2 * distance) == 0 && rl_lane() + distance < live))
            x = rl_join(p, x, right);
    }
    return x;
}

// Leaves in thread 0 the tree over what lane 0 holds in the first `live` warps.
DEVICE rl_partial rl_join_warps(const rl_params *p, rl_shared *shared, rl_partial x, u32 live)
{
    if (rl_lane() == 0)
        shared->warps[rl_warp()] = x;
    rl_block_sync();
    if (rl_warp() == 0)
        x = rl_join_lanes(p, shared->warps[rl_lane() % WARPS], WARPS, live);
    return x;
}

// A step is ITEMS / VECTOR rows, each a vector for every lane. Item k of this lane lies here.
DEVICE u32 rl_place_in_step(u32 k)
{
    return k / VECTOR * ROW + rl_lane() * VECTOR + k % VECTOR;
}

DEVICE void rl_load_step(const rl_params *p, u64 first, u32 live, u64 n, rl_value items[ITEMS])
{
    if (live == STEP && rl_values_are_aligned(p)) {
        UNROLL
        for (u32 k = 0; k < ITEMS; k += VECTOR)
            rl_load_vector(p, first + rl_place_in_step(k), n, &items[k]);
    } else {
        UNROLL
        for (u32 k = 0; k < ITEMS; k++) {
            items[k] = rl_padding();
            if (rl_place_in_step(k) < live)
                rl_load_values(p, first + rl_place_in_step(k), n, &items[k]);
        }
    }
}

#if ANY_ORDER
DEVICE rl_partial rl_join_items(const rl_params *p, u64 first, rl_value items[ITEMS])
{
#if FINDS_INDEX
    rl_value extreme = items[0];
    UNROLL
    for (u32 k = 1; k < ITEMS; k++)
        extreme = rl_combine(p, extreme, items[k]);
    u32 found = ITEMS - 1;
    UNROLL
    for (u32 k = ITEMS - 1; k-- > 0;)
        found = rl_is_extreme(items[k], extreme) ? k : found;
    rl_partial x;
    rl_make_partial(extreme, first + rl_place_in_step(found), &x);
    return x;
#else
    return rl_join_array(p, items, ITEMS, 1, ITEMS);
#endif
}

// Leaves in lane 0 the result for the live items of [first, end).
DEVICE rl_partial rl_reduce_span(const rl_params *p, rl_shared *shared, u64 first, u64 end, u64 n)
{
    rl_partial total = rl_padding_partial();
    NO_UNROLL
    for (; first < end; first += STEP) {
        rl_value items[ITEMS];
        rl_load_step(p, first, rl_live(first, STEP, n), n, items);
        total = rl_join(p, total, rl_join_items(p, first, items));
    }
    return rl_join_lanes(p, total, WARP_SIZE, WARP_SIZE);
}
#else
// Leaves in lane 0 the tree over one step.
DEVICE rl_partial rl_reduce_step(const rl_params *p, u64 first, u64 n)
{
    const u32 live = rl_live(first, STEP, n);
    rl_partial nodes[ITEMS], rows[ITEMS / VECTOR];
    rl_load_step(p, first, live, n, nodes);
    UNROLL
    for (u32 k = 0; k < ITEMS; k += VECTOR) {
        const rl_partial mine =
            rl_join_array(p, &nodes[k], VECTOR, 1, rl_live(rl_place_in_step(k), VECTOR, live));
        const u32 lanes = (rl_live((u64)k * WARP_SIZE, ROW, live) + VECTOR - 1) / VECTOR;
        rows[k / VECTOR] = rl_join_lanes(p, mine, WARP_SIZE, lanes);
    }
    return rl_join_array(p, rows, ITEMS / VECTOR, ROW, rl_lane() == 0 ? live : 0);
}

// Leaves in lane 0 the tree over [first, end). Finished left halves wait on a stack, and each is
// joined when its right half is whole or the span ends.
DEVICE rl_partial rl_reduce_span(const rl_params *p, rl_shared *shared, u64 first, u64 end, u64 n)
{
    rl_partial *pending = shared->pending[rl_warp()];
    rl_partial x = rl_padding_partial();
    u32 depth = 0;
    NO_UNROLL
    for (u64 step = 0; first < end; first += STEP, step++) {
        x = rl_reduce_step(p, first, n);
        if (rl_lane() != 0)
            continue;
        NO_UNROLL
        for (u64 carry = first + STEP < end ? step : ~0UL; depth > 0 && (carry & 1); carry >>= 1)
            x = rl_join(p, pending[--depth], x);
        pending[depth++] = x;
    }
    return x;
}
#endif

// Leaves in thread 0 the tree over what the first `blocks` blocks post.
DEVICE rl_partial rl_join_blocks(const rl_params *p, rl_shared *shared, u64 tag, u32 blocks)
{
    const u32 first = rl_thread() * RL_GATHERED;
    const u32 live = rl_live(first, RL_GATHERED, blocks);
    rl_partial nodes[RL_GATHERED];
    for (;; rl_pause()) {
        bool posted = true, flag;
        UNROLL
        for (u32 k = 0; k < RL_GATHERED; k++) {
            nodes[k] = rl_padding_partial();
            if (k < live)
                posted &=
                    rl_peek_partial(p, tag, (u64)(first + k) * PARTIAL_WORDS, 1, &nodes[k], &flag);
        }
        if (posted)
            break;
    }
    const u32 threads = (blocks + RL_GATHERED - 1) / RL_GATHERED;
    const rl_partial x = rl_join_lanes(p, rl_join_array(p, nodes, RL_GATHERED, 1, live), WARP_SIZE,
                                       rl_live((u64)rl_warp() * WARP_SIZE, WARP_SIZE, threads));
    if (threads <= WARP_SIZE)
        return x;
    rl_block_sync(); // Warp 0 may still be reading the block's own results.
    return rl_join_warps(p, shared, x, (threads + WARP_SIZE - 1) / WARP_SIZE);
}

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    if (rl_thread() == 0)
        shared->ticket = rl_draw_ticket(p, rl_blocks());
    rl_block_sync();
    const u64 n = rl_begin(p);

    u32 doublings = 0;
    while ((u64)rl_blocks() * TILE << doublings < n)
        doublings++;
    const u64 warp_span = (u64)STEP << doublings;
    const u32 warps = (u32)((n + warp_span - 1) / STEP >> doublings);
    const u32 blocks = (warps + WARPS - 1) / WARPS;

    const u64 first = ((u64)rl_block() * WARPS + rl_warp()) * warp_span;
    rl_partial x = rl_reduce_span(p, shared, first, min(first + warp_span, n), n);
    x = rl_join_warps(p, shared, x, rl_live((u64)rl_block() * WARPS, WARPS, warps));

    const u64 ticket = shared->ticket;
    bool finishes = rl_block() == 0;
    if (blocks > 1) {
        if (rl_thread() == 0 && rl_block() < blocks)
            rl_post_partial(p, rl_tag(ticket), (u64)rl_block() * PARTIAL_WORDS, 1, x, false);
        finishes = rl_ticket_number(ticket) == rl_blocks() - 1;
        if (finishes)
            x = rl_join_blocks(p, shared, rl_tag(ticket), blocks);
    }
    if (finishes && rl_thread() == 0)
        rl_finish_reduce(p, &x, n);
    rl_clear_stale_words(p, ticket);
}
