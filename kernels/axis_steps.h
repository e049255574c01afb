// One step of an axis reduce, in which each lane gets the tree over a piece of its output's items.

// A warp's table has the offsets of a step's items, where no one stride gives them.
typedef u64 rl_offsets[INPUTS];

typedef struct {
    rl_offsets tables[WARPS][RL_TABLED_PIECES * ITEMS] ALIGNED(16);
    rl_partial pending[ANY_ORDER ? 1 : RL_MAX_TASK_BITS + 1][ANY_ORDER ? 1 : THREADS];
    rl_partial warps[WARPS];
} rl_shared;
_Static_assert(sizeof(rl_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

// Every lane calls.
DEVICE const rl_offsets *rl_fill_table(const rl_params *p, u64 first, u32 count)
{
    rl_offsets *table = ((rl_shared *)rl_shared_memory())->tables[rl_warp()];
    rl_warp_sync();
    NO_UNROLL
    for (u32 k = rl_lane(); k < count; k += WARP_SIZE) {
        const rl_position position = rl_locate_item(p, first + k);
        UNROLL
        for (u32 input = 0; input < INPUTS; input++)
            table[k][input] = position.at[input];
    }
    rl_warp_sync();
    return (const rl_offsets *)table;
}

// Reads the first `live` of `count` items. Their offsets from `base` are in the table, or else are
// multiples of the stride.
DEVICE void rl_load_run(const rl_params *p, const rl_position *base, bool has_table,
                        const rl_offsets *table, u32 count, i32 live, rl_value *items)
{
    rl_offsets offset = { 0 };
    UNROLL
    for (i32 k = 0; k < (i32)count; k++) {
        items[k] = rl_padding();
        if (k < live)
            rl_load_sum(p, base->at, has_table ? table[k] : offset, &items[k]);
        UNROLL
        for (u32 input = 0; input < INPUTS; input++)
            offset[input] += rl_stride(p, GEOMETRY->kept, input);
    }
}

DEVICE u32 rl_piece_in_step(const rl_params *p, u32 lane)
{
    return lane & ((1U << GEOMETRY->lane_bits) - 1);
}

// Every lane calls.
DEVICE void rl_load_by_teams(const rl_params *p, const rl_position *own, bool has_table,
                             const rl_offsets *table, u32 live, rl_value items[ITEMS])
{
    UNROLL
    for (u32 k = 0; k < ITEMS; k += VECTOR) {
        const u32 owner = rl_piece_owner(k / VECTOR), skipped = rl_place_in_piece();
        rl_position base;
        UNROLL
        for (u32 input = 0; input < INPUTS; input++)
            base.at[input] = rl_shuffle_wide(own->at[input], owner) +
                             (has_table ? 0 : skipped * rl_stride(p, GEOMETRY->kept, input));
        rl_load_run(p, &base, has_table, &table[rl_piece_in_step(p, owner) * ITEMS + skipped],
                    VECTOR, (i32)rl_shuffle(live, owner) - (i32)skipped, &items[k]);
    }
}

// Reads whole vectors if all pieces are made of such. Every lane calls.
DEVICE bool rl_load_by_vectors(const rl_params *p, u64 at, u32 live, rl_value items[ITEMS])
{
    if (!READS_VECTORS || rl_stride(p, GEOMETRY->kept, 0) != 1 || !rl_vectors_are_aligned(p) ||
        rl_ballot((at | live) % VECTOR != 0))
        return false;
    UNROLL
    for (u32 k = 0; k < ITEMS; k += VECTOR) {
        const u32 owner = rl_piece_owner(k / VECTOR);
        const u64 first = rl_shuffle_wide(at, owner) + rl_place_in_piece();
        UNROLL
        for (u32 v = 0; v < VECTOR; v++)
            items[k + v] = rl_padding();
        if (rl_place_in_piece() < rl_shuffle(live, owner))
            rl_load_vector(p, first, 0, &items[k]);
    }
    return true;
}

// For the step that starts at the item `start` of the output at `base`. This lane's piece starts at
// `first` and has `live` items. Every lane calls.
DEVICE rl_partial rl_reduce_piece(const rl_params *p, rl_position base, u64 start, u64 first,
                                  u32 live)
{
    const rl_offsets *table = ((const rl_shared *)rl_shared_memory())->tables[0];
    const bool has_table = GEOMETRY->reduced > 1;
    if (has_table)
        table = rl_fill_table(p, start, ITEMS << GEOMETRY->lane_bits);
    UNROLL
    for (u32 input = 0; input < INPUTS && !has_table; input++)
        base.at[input] += first * rl_stride(p, GEOMETRY->kept, input);

    rl_value items[ITEMS];
    if (!GEOMETRY->by_teams) {
        if (has_table)
            rl_load_run(p, &base, true, &table[first - start], ITEMS, (i32)live, items);
        else
            rl_load_run(p, &base, false, table, ITEMS, (i32)live, items);
        return rl_join_values(p, items, ITEMS, first, live);
    }
    if (has_table)
        rl_load_by_teams(p, &base, true, table, live, items);
    else if (!rl_load_by_vectors(p, base.at[0], live, items))
        rl_load_by_teams(p, &base, false, table, live, items);
    return rl_join_pieces(p, items, first, live);
}
