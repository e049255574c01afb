// A prefix operation's tile in shared memory, and what each thread does with its own row.

#if HAS_KEYS
typedef RL_ROW(rl_key, KEY_PITCH) rl_key_row;
RL_DEFINE_STAGE(keys, KEY_SLOT, rl_key, rl_key_row, KEYS_DENSE, KEYS_RAW)
#endif
#if HAS_VALUES
typedef RL_ROW(rl_value, VALUE_PITCH) rl_value_row;
RL_DEFINE_STAGE(values, RL_VALUES, rl_value, rl_value_row, VALUES_DENSE, VALUES_RAW)
#endif

// Reduce-by-key must know whether a tile's last item ends its run.
#define NEEDS_NEXT_KEY (SUMS && COMPACTS)

// Entries of the list of marked positions are spread out, or dense marks would share two banks.
#define RL_LISTED(shared, rank) ((shared)->list[(rank) + (rank) / 32 * 2])

typedef struct {
#if HAS_KEYS
    rl_key_row keys[THREADS];
    rl_key neighbours[1 + NEEDS_NEXT_KEY]; // Before and after the tile.
#endif
#if HAS_VALUES
    rl_value_row values[THREADS];
#endif
#if SUMS
    rl_value warp_sums[WARPS];
#endif
    rl_earlier earlier;
    u64 ticket, cursor;
    u32 warp_marked[WARPS], warp_last_head[WARPS];
#if COMPACTS
    u16 list[TILE + TILE / 16 + 1];
    bool ends_run;
#endif
} rl_shared;
_Static_assert(sizeof(rl_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

DEVICE void rl_load_tile(const rl_params *p, rl_shared *shared, u64 first, u32 live, u64 n)
{
#if HAS_KEYS
    rl_stage_keys(p, shared->keys, first, live, n);
#endif
#if HAS_VALUES
    rl_stage_values(p, shared->values, first, live, n);
#endif
#if MARKS_HEADS
    // In place, the key before is only overwritten with itself until this tile posts its summary.
    const bool before = rl_thread() == 0 && first > 0;
    const bool after = NEEDS_NEXT_KEY && rl_thread() == 1 && first + TILE < n;
    if (before || after)
        rl_load_keys(p, before ? first - 1 : first + TILE, n, &shared->neighbours[after]);
#endif
    rl_finish_copies();
}

// Small items are read before any test of liveness, so that the reads merge into vectors.
#define RL_READ_ROW(type, name, row)                                                               \
    type name##_copy[sizeof(type) <= 16 ? ITEMS : 1];                                              \
    const type *name = sizeof(type) <= 16 ? name##_copy : (row).at;                                \
    UNROLL                                                                                         \
    for (u32 k = 0; k < (sizeof(type) <= 16 ? ITEMS : 0); k++)                                     \
    name##_copy[k] = (row).at[k]

// A bit for each live item of this thread's row that is a head, or is kept.
DEVICE u32 rl_mark_row(const rl_params *p, const rl_shared *shared, u64 first, u32 live)
{
    const u32 t = rl_thread();
    u32 marks = 0;
#if MARKS_HEADS
    RL_READ_ROW(rl_key, keys, shared->keys[t]);
    const rl_key *before = t > 0 ? &shared->keys[t - 1].at[ITEMS - 1] : &shared->neighbours[0];
    marks = live > 0 && (first == 0 || !rl_equal(p, *before, keys[0]));
    UNROLL
    for (u32 k = 1; k < ITEMS; k++)
        if ((BUILT_IN_TEST || k < live) && !rl_equal(p, keys[k - 1], keys[k]))
            marks |= 1U << k;
#elif COMPACTS
#if HAS_KEYS
    RL_READ_ROW(rl_key, tested, shared->keys[t]);
#else
    RL_READ_ROW(rl_value, tested, shared->values[t]);
#endif
    UNROLL
    for (u32 k = 0; k < ITEMS; k++)
        if ((BUILT_IN_TEST || k < live) && rl_keep(p, tested[k], first + k))
            marks |= 1U << k;
#endif
    return live > 0 ? marks & rl_bit_range(0, live) : 0;
}

#if SUMS
// Sets nodes[k] to the largest aligned block that ends at item k, given the smaller blocks.
DEVICE void rl_grow_node(const rl_params *p, rl_value nodes[ITEMS], u32 k, rl_value leaf, u32 heads)
{
    UNROLL
    for (u32 size = 1; size < ITEMS; size *= 2)
        if ((k + 1) % (2 * size) == 0 && !rl_has_head(heads, k + 1 - size, size))
            leaf = rl_combine(p, nodes[k - size], leaf);
    nodes[k] = leaf;
}

// The sum of a whole row.
DEVICE rl_value rl_sum_row(const rl_params *p, const rl_value_row *row, u32 heads)
{
    rl_value nodes[ITEMS];
    UNROLL
    for (u32 k = 0; k < ITEMS; k++) {
        rl_value leaf = row->at[k];
        rl_make_leaf(p, &leaf, rl_has_head(heads, k, 1));
        rl_grow_node(p, nodes, k, leaf, heads);
    }
    return nodes[ITEMS - 1];
}

// Replaces a row by its scan. If the row is not whole, returns the sum before its first dead item.
DEVICE rl_value rl_scan_row(const rl_params *p, rl_value_row *row, u32 heads, u32 live,
                            rl_prefix prefix)
{
    rl_value nodes[ITEMS], total = prefix.sum;
    rl_prefix before[ITEMS];
    UNROLL
    for (u32 k = 0; k < ITEMS; k++) {
        rl_value leaf = row->at[k], out = leaf;
        nodes[k] = leaf;
        before[k] = prefix;
        if (k == live)
            total = prefix.sum;
        if (IF_LIVE(k < live)) {
            const u32 start = ANY_ORDER ? k : k & (k + 1);
            rl_make_leaf(p, &leaf, rl_has_head(heads, k, 1));
            rl_scanned(p, &prefix, leaf, rl_has_head(heads, k, 1), &out);
            rl_grow_node(p, nodes, k, leaf, heads);
            prefix = before[start];
            rl_append(p, &prefix, ANY_ORDER ? leaf : nodes[k],
                      rl_has_head(heads, start, k + 1 - start));
        }
        row->at[k] = out;
    }
    return total;
}
#endif

#if COMPACTS
// Lists the positions of a row's `marks`, the last of which has the rank before `end`.
DEVICE void rl_list_row(rl_shared *shared, u32 marks, u32 end)
{
    NO_UNROLL
    while (marks != 0) {
        const u32 k = rl_highest_bit(marks);
        marks ^= 1U << k;
        end--;
        RL_LISTED(shared, end) = (u16)(rl_thread() * ITEMS + k);
    }
}
#endif
