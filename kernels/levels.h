// The prefix engine and reduce for items of any size. Inputs are copied to scratch, a launch for
// each level builds the canonical tree there, and each item then folds the blocks before it. Node i
// is the largest aligned block that ends at item i.

typedef struct {
    u64 marked, last_head; // Of the node.
    bool is_marked;        // Of the item.
} rl_tally;

#define KEYS RL_SCRATCH(p, rl_key, RL_LEVEL_KEYS)
#define VALUES RL_SCRATCH(p, rl_value, RL_LEVEL_VALUES)
#define NODES RL_SCRATCH(p, rl_partial, RL_LEVEL_SUMS)
#define TALLIES RL_SCRATCH(p, rl_tally, RL_LEVEL_TALLIES)

DEVICE void rl_copy_item(const rl_params *p, u64 i, u64 n)
{
#if HAS_KEYS
    rl_load_keys(p, i, n, &KEYS[i]);
#endif
#if HAS_VALUES
    rl_load_values(p, i, n, &VALUES[i]);
#endif
}

DEVICE void rl_plant_leaf(const rl_params *p, u64 i, u64 n)
{
#if SEGMENTED
    const bool marked = rl_heads_from(p, i, n) & 1;
#elif MARKS_HEADS
    const bool marked = i == 0 || !rl_equal(p, KEYS[i - 1], KEYS[i]);
#elif COMPACTS && HAS_KEYS
    const bool marked = rl_keep(p, KEYS[i], i);
#elif COMPACTS
    const bool marked = rl_keep(p, VALUES[i], i);
#endif
#if MARKS
    const rl_tally tally = { marked, marked ? i : 0, marked };
    TALLIES[i] = tally;
#endif
#if REDUCES
    rl_make_partial(VALUES[i], i, &NODES[i]);
#elif SUMS
    rl_make_leaf(p, &VALUES[i], MARKS_HEADS && TALLIES[i].is_marked);
    RL_COPY(rl_value, NODES[i], VALUES[i]);
#endif
}

DEVICE void rl_join_nodes(const rl_params *p, u64 left, u64 right)
{
#if SUMS
    if (!MARKS_HEADS || TALLIES[right].marked == 0)
        NODES[right] = rl_join(p, NODES[left], NODES[right]);
#endif
    if (MARKS) {
        TALLIES[right].marked += TALLIES[left].marked;
        TALLIES[right].last_head = max(TALLIES[right].last_head, TALLIES[left].last_head);
    }
}

#if REDUCES
// Joins the blocks that make up the input, smallest first, into the last node.
DEVICE void rl_emit_item(const rl_params *p, u64 i, u64 n)
{
    if (i < n)
        return;
    for (u64 end = n & (n - 1); end > 0; end &= end - 1)
        rl_join_nodes(p, end - 1, n - 1);
    rl_finish_reduce(p, &NODES[n > 0 ? n - 1 : 0], n > 0, 0, 0, 1);
}
#else
// Position n is visited too, for the total and the counts.
DEVICE void rl_emit_item(const rl_params *p, u64 i, u64 n)
{
    rl_tally before = { 0, 0, false };
#if SUMS
    rl_prefix prefix;
    rl_start_prefix(p, &prefix);
#endif
    NO_UNROLL
    for (u64 size = 1UL << 40; size > 0; size /= 2) {
        if ((i & size) == 0)
            continue;
        const u64 node = (i & -size) - 1;
        if (MARKS) {
            before.marked += TALLIES[node].marked;
            before.last_head = max(before.last_head, TALLIES[node].last_head);
        }
#if SUMS
        rl_append(p, &prefix, NODES[node], MARKS_HEADS && TALLIES[node].marked > 0);
#endif
    }

    if (i == n) {
#if COMPACTS
        rl_report_counts(p, before.marked, n);
#elif EQUAL_LENGTHS
        rl_extent_of_all(p, rl_other_live_count(p), n); // Flags segments past the end.
#elif !MARKS_HEADS
        if (p->head.total_out)
            rl_store_total(p, prefix.sum);
#endif
        return;
    }
    const bool marked = MARKS && TALLIES[i].is_marked;
#if SUMS
    rl_scanned(p, &prefix, VALUES[i], marked, &VALUES[i]);
#endif
#if !COMPACTS
    rl_store_scanned(p, i, n, VALUES[i]);
#else
    const u64 rank = before.marked + marked - 1, capacity = p->head.out_capacity;
#if PARTITIONS
    if (!marked && i - before.marked < p->head.rejected_capacity)
        rl_store_rejected_out(p, i - before.marked, p->head.rejected_capacity, VALUES[i]);
#endif
    if (rank >= capacity)
        return;
#if MARKS_HEADS
    if (marked)
        rl_store_keys_out(p, rank, capacity, KEYS[i]);
#endif
    const bool ends_run = i + 1 == n || TALLIES[i + 1].is_marked;
#if RUN_LENGTHS
    if (ends_run)
        rl_store_values_out(p, rank, capacity, i + 1 - (marked ? i : before.last_head));
#elif HAS_VALUES
    if (SUMS ? ends_run : marked)
        rl_store_values_out(p, rank, capacity, VALUES[i]);
#endif
#endif
}
#endif

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p);
    const u32 step = p->head.step;
    const u64 mine = (u64)rl_block() * THREADS + rl_thread(), threads = (u64)rl_blocks() * THREADS;

    if (step == 0) {
        for (u64 i = mine; i < n; i += threads)
            rl_copy_item(p, i, n);
    } else if (step == 1) {
        for (u64 i = mine; i < n; i += threads)
            rl_plant_leaf(p, i, n);
    } else if (step + 1 < p->head.steps) {
        const u64 half = 1UL << (step - 2);
        for (u64 pair = mine; pair < n / (2 * half); pair += threads)
            rl_join_nodes(p, (2 * pair + 1) * half - 1, (2 * pair + 2) * half - 1);
    } else {
        for (u64 i = mine; i <= n; i += threads)
            rl_emit_item(p, i, n);
    }
}
