// One step of an axis reduce, in which each lane gets the tree over a piece of its output's items.
// Dead items and dead outputs repeat live ones.

typedef rl_index rl_offsets[INPUTS];
#define TABLED_PIECES (RL_TABLE_BYTES / (u32)sizeof(rl_index))

typedef struct {
    rl_offsets tables[WARPS][(TABLED_PIECES + 1) * max(ITEMS, 4U)] ALIGNED(16);
    rl_partial pending[RL_MAX_TASK_BITS + 1][THREADS];
    rl_partial warps[WARPS];
} rl_shared;
_Static_assert(sizeof(rl_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");
#define SHARED ((rl_shared *)rl_shared_memory())

// Lists the positions of `count` items or outputs from `first`. Every lane calls.
DEVICE void rl_fill_table(const rl_params *p, rl_offsets *table, bool of_items, rl_index first,
                          u32 count)
{
    const u32 last = rl_live_at(first, count, of_items ? LENGTH : OUTPUTS) - 1;
    rl_warp_sync();
    NO_UNROLL
    for (u32 k = rl_lane(); k < count; k += WARP_SIZE) {
        const rl_index number = first + min(k, last);
        const rl_position position =
            of_items ? rl_locate_item(p, number) : rl_locate_output(p, number);
        UNROLL
        for (u32 input = 0; input < INPUTS; input++)
            table[k][input] = position.at[input];
    }
    rl_warp_sync();
}

DEVICE u32 rl_piece_in_step(const rl_params *p, u32 lane)
{
    return lane & ((1U << GEOMETRY->lane_bits) - 1);
}

// Reads `count` items of the `owner` lane's piece, from the item `skipped`. The piece starts at
// `base` and its `last` item is live, or else the table has its offsets from there.
DEVICE void rl_load_run(const rl_params *p, const rl_position *base, bool has_table, u32 owner,
                        u32 skipped, u32 count, u32 last, rl_value *items)
{
    const u32 start = rl_piece_in_step(p, owner) * ITEMS + skipped;
    UNROLL
    for (u32 k = 0; k < count; k++) {
        rl_offsets offset;
        UNROLL
        for (u32 input = 0; input < INPUTS; input++)
            offset[input] = has_table ? SHARED->tables[rl_warp()][start + k][input]
                                      : (rl_index)((i32)min(skipped + k, last) *
                                                   (i32)rl_stride(p, GEOMETRY->kept, input));
        rl_load_sum(p, base->at, offset, &items[k]);
    }
}

// Every lane calls.
DEVICE rl_partial rl_read_piece(const rl_params *p, const rl_position *own, bool has_table,
                                rl_index first, u32 live, bool by_teams)
{
    const u32 last = max(live, 1U) - 1;
    rl_value items[ITEMS];
    rl_take_turn();
    if (!by_teams) {
        rl_load_run(p, own, has_table, rl_lane(), 0, ITEMS, last, items);
        if (BUILT_IN_COMBINE && !rl_ballot(live < ITEMS))
            return rl_join_values(p, items, ITEMS, first, ITEMS);
        return rl_join_values(p, items, ITEMS, first, live);
    }
    UNROLL
    for (u32 k = 0; k < ITEMS; k += VECTOR) {
        const u32 owner = rl_piece_owner(k / VECTOR);
        rl_position base;
        UNROLL
        for (u32 input = 0; input < INPUTS; input++)
            base.at[input] = rl_shuffle_index(own->at[input], owner);
        rl_load_run(p, &base, has_table, owner, rl_place_in_piece(), VECTOR,
                    has_table ? 0 : rl_shuffle(last, owner), &items[k]);
    }
    return rl_join_pieces(p, items, first, live);
}

// The same by teams, where all pieces are made of whole, aligned vectors.
DEVICE rl_partial rl_read_vectors(const rl_params *p, rl_index at, rl_index first, u32 live)
{
    rl_value items[ITEMS];
    rl_take_turn();
    UNROLL
    for (u32 k = 0; k < ITEMS; k += VECTOR) {
        const u32 owner = rl_piece_owner(k / VECTOR),
                  last = rl_shuffle(max(live, VECTOR) - VECTOR, owner);
        const rl_index start = rl_shuffle_index(at, owner) + min(rl_place_in_piece(), last);
        rl_load_vector(p, (u64)(rl_signed_index)start, 0, &items[k]);
    }
    return rl_join_pieces(p, items, first, live);
}

// Whether the step from `start` lies within one run of the innermost reduced axis. Every lane
// calls.
DEVICE bool rl_stays_in_run(const rl_params *p, rl_index start)
{
    const rl_axis *inner = &GEOMETRY->axes[GEOMETRY->kept];
    const rl_index step = ITEMS << GEOMETRY->lane_bits, run = (rl_index)inner->extent;
    return NARROW && run >= 2 * step &&
           rl_ballot(start - rl_quotient(start, inner) * run + step <= run);
}

// For the step that starts at the item `start` of the output at `base`. This lane's piece starts at
// `first` and has `live` items. Every lane calls.
DEVICE rl_partial rl_reduce_piece(const rl_params *p, rl_position base, rl_index start,
                                  rl_index first, u32 live, bool by_teams)
{
    if (GEOMETRY->has_table && !rl_stays_in_run(p, start)) {
        rl_fill_table(p, SHARED->tables[rl_warp()], true, start, ITEMS << GEOMETRY->lane_bits);
        return rl_read_piece(p, &base, true, first, live, by_teams);
    }
    rl_index skipped = live > 0 ? first : start;
    if (NARROW && GEOMETRY->has_table) {
        const rl_position step = rl_locate_item(p, start);
        UNROLL
        for (u32 input = 0; input < INPUTS; input++)
            base.at[input] += step.at[input];
        skipped -= start;
    }
    UNROLL
    for (u32 input = 0; input < INPUTS; input++)
        base.at[input] += skipped * rl_stride(p, GEOMETRY->kept, input);
    if (READS_VECTORS && by_teams && rl_stride(p, GEOMETRY->kept, 0) == 1 &&
        rl_vectors_are_aligned(p) && !rl_ballot((base.at[0] | live) % VECTOR != 0))
        return rl_read_vectors(p, base.at[0], first, live);
    return rl_read_piece(p, &base, false, first, live, by_teams);
}
