// Transform and for-each. A thread reads all its items before it writes any, so that the reads
// overlap although the output may be the input.

#define OUTPUT_VECTORS (VALUES_OUT_DENSE && VECTOR > 1)

DEVICE void rl_apply(const rl_params *p, u64 i, u64 n, IN(rl_value) x)
{
#if HAS_VALUES_OUT
    rl_store_values_out(p, i, n, rl_map(p, x, i));
#else
    rl_visit(p, x, i);
#endif
}

DEVICE void rl_apply_to_vector(const rl_params *p, u64 i, u64 n, const rl_value items[VECTOR])
{
#if OUTPUT_VECTORS
    rl_chunk chunk;
    rl_stored_values_out stored[VECTOR];
    UNROLL
    for (u32 k = 0; k < VECTOR; k++)
        rl_convert_values_out(p, rl_map(p, items[k], i + k), i + k, &stored[k]);
    memcpy(&chunk, stored, sizeof stored);
    rl_move_aligned((rl_stored_values_out *)p->head.data[RL_VALUES_OUT] + i, &chunk, sizeof stored);
#else
    UNROLL
    for (u32 k = 0; k < VECTOR; k++)
        rl_apply(p, i + k, n, items[k]);
#endif
}

#if ROW_BYTES
// For a whole tile with a wide output.
DEVICE void rl_transform_tile(const rl_params *p, u64 first, u64 n)
{
    rl_value items[ITEMS];
    u32 *room = WIDE_ROOM(rl_shared_memory());
    const u64 mine = first + rl_thread();
    const bool deals = VALUES_RAW && RL_GOES_IN_UNITS(rl_value) && sizeof(rl_value) <= ROW_BYTES;
    rl_take_turn();
#if VALUES_RAW
    if (deals)
        rl_load_wide(p, room, mine - rl_lane(), THREADS, items);
#endif
    UNROLL
    for (u32 k = 0; k < ITEMS && !deals; k++)
        rl_load_values(p, mine + (u64)k * THREADS, n, &items[k]);
    UNROLL
    for (u32 k = 0; k < ITEMS; k++) {
        const u64 i = mine + (u64)k * THREADS;
        rl_stored_values_out stored, *array = (rl_stored_values_out *)p->head.data[RL_VALUES_OUT];
        rl_convert_values_out(p, rl_map(p, items[k], i), i, &stored);
        rl_write_shares(room, array + (i - rl_lane()), &stored, sizeof stored);
    }
}
#else
DEVICE void rl_transform_tile(const rl_params *p, u64 first, u64 n)
{
    rl_value items[ITEMS];
    const u64 mine = first + (u64)rl_thread() * VECTOR;
    rl_take_turn();
    UNROLL
    for (u32 k = 0; k < ITEMS; k += VECTOR)
        rl_load_vector(p, mine + (u64)k * THREADS, n, &items[k]);
    UNROLL
    for (u32 k = 0; k < ITEMS; k += VECTOR)
        rl_apply_to_vector(p, mine + (u64)k * THREADS, n, &items[k]);
}
#endif

DEVICE void rl_transform_items(const rl_params *p, u64 first, u64 n)
{
    rl_value items[ITEMS];
    const u64 mine = first + rl_thread();
    const u32 live = rl_live(mine, TILE, n);
    UNROLL
    for (u32 k = 0; k < ITEMS; k++)
        if (k * THREADS < live)
            rl_load_values(p, mine + (u64)k * THREADS, n, &items[k]);
    UNROLL
    for (u32 k = 0; k < ITEMS; k++)
        if (k * THREADS < live)
            rl_apply(p, mine + (u64)k * THREADS, n, items[k]);
}

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    bool vectors = ROW_BYTES || (VECTOR > 1 && rl_vectors_are_aligned(p));
#if OUTPUT_VECTORS
    vectors &= rl_is_aligned(p->head.data[RL_VALUES_OUT], VECTOR * sizeof(rl_stored_values_out));
#endif
    // With a count from the host, all but the accesses can be done before the wait.
    const u64 n = p->head.live_count ? rl_begin(p) : p->head.count;
    u64 first = (u64)rl_block() * TILE;
    NO_UNROLL
    for (; vectors && first + TILE <= n; first += (u64)rl_blocks() * TILE)
        rl_transform_tile(p, first, n);
    rl_wait_for_earlier_kernels();
    NO_UNROLL
    for (; first < n; first += (u64)rl_blocks() * TILE)
        rl_transform_items(p, first, n);
}
