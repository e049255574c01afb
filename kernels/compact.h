// A tile of an operation that has an output for each marked item.
//
// Waiting for earlier tiles takes about as long as all the work on one. So a tile with few outputs
// leaves them in registers, and is finished after the next has been begun.

#define HAS_RESULTS (HAS_VALUES || RUN_LENGTHS)
#define RL_ENTRY_KEY(shared, entry) RL_KEY((shared)->rows, RL_LISTED(shared, entry))
#define RL_RUN_END(shared, share, entry)                                                           \
    ((entry) + 1 < (share)->marked ? RL_LISTED(shared, (entry) + 1) : (share)->live)
#if RUN_LENGTHS
typedef u32 rl_result;
#define RL_ENTRY_RESULT(shared, share, entry)                                                      \
    (RL_RUN_END(shared, share, entry) - RL_LISTED(shared, entry))
#elif HAS_VALUES
typedef rl_value rl_result;
#define RL_ENTRY_RESULT(shared, share, entry)                                                      \
    RL_VALUE((shared)->rows, SUMS ? RL_RUN_END(shared, share, entry) - 1 : RL_LISTED(shared, entry))
#endif

#if HAS_RESULTS
DEVICE void rl_get_result(const rl_params *p, const rl_shared *shared, const rl_share *share,
                          u32 entry, u64 n, rl_result *result)
{
#if HAS_FLAGS
    if (rl_skips_values(p)) {
        rl_load_values(p, share->first + RL_LISTED(shared, entry), n, result);
        return;
    }
#endif
    *result = RL_ENTRY_RESULT(shared, share, entry);
}
#endif

typedef struct {
    bool any;
    u32 past; // Which of the two is the held tile's.
#if DEFERS && MARKS_HEADS
    rl_key keys[LISTED];
#endif
#if DEFERS && HAS_RESULTS
    rl_result results[LISTED];
#endif
} rl_held;

// How many entries get a result. The last run may go on into the next tile.
DEVICE u32 rl_finished_entries(const rl_share *share, const rl_past *past)
{
    return share->marked - (CLOSES_RUNS && share->marked > 0 && !past->ends_run);
}

// Once the look-back is done: finds the tile's place in the output, and closes its lead.
DEVICE void rl_place_tile(const rl_params *p, const rl_place *tile, const rl_past *past,
                          rl_share *share)
{
    rl_tally_earlier(tile, &past->earlier, &share->marked_before, &share->head_before);
#if CLOSES_RUNS
    if (rl_thread() == THREADS - 1)
        rl_close_lead(p, tile, past, share);
#endif
}

#define KEYS_IN_UNITS (KEYS_OUT_RAW && RL_GOES_IN_UNITS(rl_key))
#define RESULTS_IN_UNITS (!RUN_LENGTHS && VALUES_OUT_RAW && RL_GOES_IN_UNITS(rl_value))
#define REJECTS_IN_UNITS (REJECTED_OUT_RAW && RL_GOES_IN_UNITS(rl_value))
#define RL_EMIT_UNITS(type, slot, first, count, item)                                              \
    RL_MOVE_UNITS(rl_move_aligned, type, entry, count, true,                                       \
                  (type *)p->head.data[slot] + (first) + entry, &(item))

// Writes the window's first `count` entries, which are marked.
DEVICE void rl_emit_marked(const rl_params *p, rl_shared *shared, const rl_past *past,
                           const rl_share *share, u32 count, u64 n)
{
    const u64 capacity = p->head.out_capacity, first = share->marked_before;
    const u32 finished = CLOSES_RUNS ? min(rl_finished_entries(share, past), count) : count;
#if MARKS_HEADS
    RL_EMIT_UNITS(rl_key, RL_KEYS_OUT, first, KEYS_IN_UNITS ? count : 0,
                  RL_ENTRY_KEY(shared, entry))
#endif
#if HAS_VALUES && !RUN_LENGTHS
    RL_EMIT_UNITS(rl_value, RL_VALUES_OUT, first, RESULTS_IN_UNITS ? finished : 0,
                  RL_ENTRY_RESULT(shared, share, entry))
#endif
    UNROLL_SOME
    for (u32 entry = rl_aligned_start(first); entry < count; entry += THREADS) {
#if MARKS_HEADS
        if (!KEYS_IN_UNITS)
            rl_store_keys_out(p, first + entry, capacity, RL_ENTRY_KEY(shared, entry));
#endif
#if HAS_RESULTS
        if (rl_skips_values(p)) {
            rl_result result;
            rl_get_result(p, shared, share, entry, n, &result);
            rl_store_values_out(p, first + entry, capacity, result);
        } else if (!RESULTS_IN_UNITS && (!CLOSES_RUNS || entry < finished)) {
            rl_store_values_out(p, first + entry, capacity, RL_ENTRY_RESULT(shared, share, entry));
        }
#endif
    }
}

// The first window is already listed.
DEVICE void rl_emit_tile(const rl_params *p, rl_shared *shared, const rl_past *past, rl_share share,
                         rl_unlisted *rest, u64 n)
{
    const u64 capacity = p->head.out_capacity;
    NO_UNROLL
    for (u32 done = 0;; done += WINDOW_STEP) {
        const u32 entries = PARTITIONS ? share.live - done : share.marked;
        const bool is_last = LISTED == ITEMS || entries <= WINDOW;
        const u32 marked = is_last ? share.marked : min(share.marked, WINDOW_STEP);
        rl_emit_marked(p, shared, past, &share, rl_live(share.marked_before, marked, capacity), n);
#if PARTITIONS
        const u64 before = share.first + done - share.marked_before,
                  room = p->head.rejected_capacity;
        const u32 rejected = rl_live(before, min(entries, WINDOW) - marked, room);
        RL_EMIT_UNITS(rl_value, RL_REJECTED_OUT, before, REJECTS_IN_UNITS ? rejected : 0,
                      RL_ENTRY_RESULT(shared, &share, marked + entry))
        UNROLL_SOME
        for (u32 k = rl_aligned_start(before); k < rejected && !REJECTS_IN_UNITS; k += THREADS)
            rl_store_rejected_out(p, before + k, room, RL_ENTRY_RESULT(shared, &share, marked + k));
#endif
        if (is_last)
            return;
        share.marked -= marked;
        share.marked_before += marked;
        rl_next_window(shared, rest);
    }
}

#if DEFERS
DEVICE void rl_hold_tile(const rl_params *p, const rl_shared *shared, const rl_share *share, u64 n,
                         rl_held *held)
{
    UNROLL
    for (u32 k = 0; k < LISTED && k * THREADS + rl_thread() < share->marked; k++) {
#if MARKS_HEADS
        held->keys[k] = RL_ENTRY_KEY(shared, k * THREADS + rl_thread());
#endif
#if HAS_RESULTS
        rl_get_result(p, shared, share, k * THREADS + rl_thread(), n, &held->results[k]);
#endif
    }
}

DEVICE void rl_emit_held(const rl_params *p, const rl_place *tile, const rl_past *past,
                         const rl_held *held)
{
    rl_share share = past->share;
    rl_place_tile(p, tile, past, &share);
    const u64 capacity = p->head.out_capacity, mine = share.marked_before + rl_thread();
    const u32 fitting = rl_live(share.marked_before, share.marked, capacity);
    UNROLL
    for (u32 k = 0; k < LISTED && k * THREADS + rl_thread() < fitting; k++) {
#if MARKS_HEADS
        rl_store_keys_out(p, mine + (u64)k * THREADS, capacity, held->keys[k]);
#endif
#if HAS_RESULTS
        if (!CLOSES_RUNS || k * THREADS + rl_thread() < rl_finished_entries(&share, past))
            rl_store_values_out(p, mine + (u64)k * THREADS, capacity, held->results[k]);
#endif
    }
}
#endif

// Without an order to keep, a tile takes the next free places and waits for no one. The cursor also
// counts tiles, so the last to come knows the total, and zeroes it for the next launch.
DEVICE u64 rl_claim_places(const rl_params *p, const rl_place *tile, u32 marked, u64 n)
{
    u64 *cursor = p->head.board + RL_CURSOR_WORD;
    const u64 claimed = atomic_add_u64(cursor, 1UL << RL_CURSOR_SHIFT | marked);
    const u64 before = claimed & ((1UL << RL_CURSOR_SHIFT) - 1);
    if (claimed >> RL_CURSOR_SHIFT == tile->count - 1) {
        rl_store_relaxed(cursor, 0);
        rl_report_counts(p, before + marked, n);
    }
    return before;
}

// Does all that needs nothing of other tiles.
DEVICE rl_unlisted rl_prepare_outputs(const rl_params *p, rl_shared *shared, rl_past *past,
                                      const rl_share *share, const rl_row_state *row, u64 n)
{
#if SUMS
    rl_prefix nothing;
    rl_start_prefix(p, &nothing);
    nothing.any = BUILT_IN_COMBINE; // The lead's sums go unused.
    rl_keep_lead(p, shared, share, row, past->lead_blocks);
    rl_scan_rows(p, shared, share, row, nothing);
#endif
    rl_unlisted rest = rl_start_list(share, row);
    rl_list_window(shared, &rest);
    if (rl_thread() == THREADS - 1 && (CLOSES_RUNS || DEFERS)) {
        past->share = *share;
        past->ends_run = share->first + TILE >= n;
#if SUMS
        if (!past->ends_run)
            past->ends_run =
                !rl_equal(p, RL_KEY(shared->rows, TILE - 1), shared->neighbours[WARPS]);
#endif
    }
    return rest;
}

// A tile past the last only finishes the one held.
DEVICE void rl_run_tile(const rl_params *p, rl_shared *shared, const rl_place *tile, u64 n,
                        rl_held *held)
{
    const bool exists = tile->index < tile->count, any_order = UNORDERED && p->head.any_order;
    const bool holds = DEFERS && held->any;
    rl_past *past = &shared->past[DEFERS ? held->past ^ 1 : 0];
    rl_share share = { 0, 0, 0, 0, 0, 0 };
    rl_unlisted rest = { { 0 }, { 0 } };
    bool defers = false;
    if (!exists && !holds)
        return;

    if (exists) {
        rl_row_state row;
        const rl_summary own = rl_begin_tile(p, shared, tile, n, &share, &row);
        if (rl_thread() == 0 && any_order)
            shared->cursor = rl_claim_places(p, tile, share.marked, n);
        rest = rl_prepare_outputs(p, shared, past, &share, &row, n);
        // Later tiles wait for one that closes a family, and the last reports the counts.
        const u32 closed = rl_closed_levels(tile);
        defers = DEFERS && p->head.loops && !any_order && share.marked <= WINDOW && closed == 0 &&
                 tile->index + 1 < tile->count;
        if (!defers && !any_order)
            rl_look_back(p, tile, closed, own, &past->earlier);
    }
#if DEFERS
    rl_past *held_past = &shared->past[held->past];
    const rl_place held_tile = { holds ? held_past->share.first / TILE : 0, tile->count,
                                 tile->tag };
    rl_summary unused;
    memset(&unused, 0, sizeof unused);
    rl_look_back(p, &held_tile, 0, unused, &held_past->earlier);
#endif
    rl_block_sync();

#if DEFERS
    if (holds)
        rl_emit_held(p, &held_tile, held_past, held);
    held->any = defers;
    held->past ^= 1;
    if (defers)
        rl_hold_tile(p, shared, &share, n, held);
#endif
    if (!exists || defers)
        return;
    if (any_order)
        share.marked_before = shared->cursor;
    else
        rl_place_tile(p, tile, past, &share);
    if (rl_thread() == 0 && tile->index + 1 == tile->count && !any_order)
        rl_report_counts(p, share.marked_before + share.marked, n);
    rl_emit_tile(p, shared, past, share, &rest, n);
}
