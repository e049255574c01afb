// The prefix engine in one launch. Scan, select, unique, run-length and the by-key operations
// differ only in whether items are marked, summed, and compacted by their marks.

#define MARKS (MARKS_HEADS || COMPACTS)

// What a thread knows of its tile between the barriers.
typedef struct {
    u64 first;
    u32 live, marks;
    u32 marked_upto; // In this row and those before it.
#if SUMS
    rl_value lanes, warps; // Swept across this warp's rows, and across the tile's warps.
    u32 lane_heads, warp_heads;
#endif
} rl_row_state;

DEVICE void rl_summarise_warp(const rl_params *p, rl_shared *shared, rl_row_state *row)
{
    const bool reports = rl_lane() == WARP_SIZE - 1;
    row->marks = MARKS ? rl_mark_row(p, shared, row->first, row->live) : 0;
#if COMPACTS
    row->marked_upto = rl_warp_inclusive_sum(rl_popcount(row->marks));
    if (reports)
        shared->warp_marked[rl_warp()] = row->marked_upto;
#endif
#if RUN_LENGTHS
    const u32 last_head =
        rl_warp_last(rl_thread() * ITEMS + rl_highest_bit(row->marks | 1), row->marks != 0);
    if (reports)
        shared->warp_last_head[rl_warp()] = last_head;
#endif
#if SUMS
    const rl_value_row *values = &shared->values[rl_thread()];
    const bool whole = row->live == ITEMS;
    row->lane_heads = MARKS_HEADS ? rl_ballot(row->marks != 0) : 0;
    row->lanes = IF_LIVE(whole) ? rl_sum_row(p, values, row->marks) : values->at[0];
    row->lanes = rl_up_sweep(p, row->lanes, row->lane_heads, WARP_SIZE, whole);
    if (reports) {
        shared->warp_sums[rl_warp()] = row->lanes;
        if (MARKS_HEADS && !COMPACTS)
            shared->warp_marked[rl_warp()] = row->lane_heads;
    }
#endif
}

// Every warp works this out for itself, which saves a barrier.
DEVICE rl_summary rl_summarise_tile(const rl_params *p, const rl_shared *shared,
                                    const rl_share *share, rl_row_state *row)
{
    const u32 lane = rl_lane();
    const u32 marked = MARKS && lane < WARPS ? shared->warp_marked[lane] : 0;
    rl_summary own;
    own.marked = own.last_head = 0;
#if COMPACTS
    own.marked = rl_warp_sum(marked);
    row->marked_upto += rl_warp_sum(lane < rl_warp() ? marked : 0);
#endif
#if RUN_LENGTHS
    own.last_head = share->first + rl_warp_last(shared->warp_last_head[lane % WARPS], marked != 0);
#endif
#if SUMS
    row->warp_heads = MARKS_HEADS ? rl_ballot(marked != 0) : 0;
    row->warps = rl_up_sweep(p, shared->warp_sums[lane % WARPS], row->warp_heads, WARPS,
                             (lane + 1) * WARP_SIZE * ITEMS <= share->live);
    own.sum = rl_shuffle_partial(row->warps, WARPS - 1);
    own.has_head = row->warp_heads != 0;
#endif
    return own;
}

#if COMPACTS
DEVICE void rl_list_tile(const rl_params *p, rl_shared *shared, const rl_share *share,
                         const rl_row_state *row, bool is_last)
{
    rl_list_row(shared, row->marks, row->marked_upto);
    if (PARTITIONS && row->live > 0) {
        const u32 rejected_upto = rl_thread() * ITEMS + row->live - row->marked_upto;
        rl_list_row(shared, ~row->marks & rl_bit_range(0, row->live),
                    share->marked + rejected_upto);
    }
    if (rl_thread() == THREADS - 1) {
#if NEEDS_NEXT_KEY
        is_last =
            is_last || !rl_equal(p, shared->keys[THREADS - 1].at[ITEMS - 1], shared->neighbours[1]);
#endif
        shared->ends_run = is_last;
    }
}

// Without an order to keep, a tile takes the next free places and waits for no one. The cursor also
// counts tiles, so the last to come knows the total, and zeroes it for the next launch.
DEVICE u64 rl_claim_places(const rl_params *p, const rl_place *tile, u32 marked, u64 n)
{
    u64 *cursor = p->head.board + RL_BOARD_HEAD_WORDS / 2;
    const u64 claimed = atomic_add_u64(cursor, 1UL << RL_CURSOR_SHIFT | marked);
    const u64 before = claimed & ((1UL << RL_CURSOR_SHIFT) - 1);
    if (claimed >> RL_CURSOR_SHIFT == tile->count - 1) {
        rl_store_relaxed(cursor, 0);
        rl_report_counts(p, before + marked, n);
    }
    return before;
}
#endif

#if SUMS
DEVICE void rl_scan_tile(const rl_params *p, rl_shared *shared, const rl_place *tile,
                         const rl_row_state *row, u64 n)
{
    const bool live = row->first <= n;
    rl_prefix prefix;
    rl_start_prefix(p, &prefix);
    rl_append_earlier(p, &prefix, tile, &shared->earlier);
    rl_append_lanes(p, &prefix, row->warps, row->warp_heads, WARPS, rl_warp(), live);
    rl_append_lanes(p, &prefix, row->lanes, row->lane_heads, WARP_SIZE, rl_lane(), live);
    const rl_value total =
        rl_scan_row(p, &shared->values[rl_thread()], row->marks, row->live, prefix);
#if !MARKS_HEADS
    if (p->head.total_out && live && row->live < ITEMS)
        rl_store_total(p, total);
#endif
}
#endif

// Returns the block's next ticket, in thread 0 of a launch that loops.
DEVICE u64 rl_run_tile(const rl_params *p, rl_shared *shared, const rl_place *tile, u64 n)
{
    const bool is_last = tile->index + 1 == tile->count;
    const bool any_order = UNORDERED && p->head.any_order;
    rl_share share = { tile->index * TILE, rl_live(tile->index * TILE, TILE, n), 0, 0, 0 };
    rl_row_state row;
    row.first = share.first + (u64)rl_thread() * ITEMS;
    row.live = rl_live((u64)rl_thread() * ITEMS, ITEMS, share.live);

    rl_load_tile(p, shared, share.first, share.live, n);
    rl_block_sync();
    rl_summarise_warp(p, shared, &row);
    rl_block_sync();
    const rl_summary own = rl_summarise_tile(p, shared, &share, &row);
    if (rl_thread() == 0 && !is_last && !any_order)
        rl_post_summary(p, tile, 0, &own);
#if COMPACTS
    share.marked = (u32)own.marked;
    if (rl_thread() == 0 && any_order)
        shared->cursor = rl_claim_places(p, tile, share.marked, n);
    rl_list_tile(p, shared, &share, &row, is_last);
#endif
    if (!any_order)
        rl_look_back(p, tile, own, &shared->earlier);
    rl_block_sync();

    // No sooner: later tiles would wait for a ticket held by a block that is itself waiting.
    const u64 next =
        p->head.loops && rl_thread() == 0 ? rl_draw_ticket(p, tile->count + rl_blocks()) : 0;
#if COMPACTS
    if (any_order)
        share.marked_before = shared->cursor;
    else
        rl_tally_earlier(tile, &shared->earlier, &share.marked_before, &share.head_before);
    if (rl_thread() == 0 && is_last && !any_order)
        rl_report_counts(p, share.marked_before + share.marked, n);
#endif
#if SUMS
    rl_scan_tile(p, shared, tile, &row, n);
    rl_block_sync();
#endif
    rl_emit_tile(p, shared, &share, n);
    return next;
}

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    const bool draws = rl_thread() == 0, loops = p->head.loops;

    // Tiles go by ticket, so a block only ever waits for blocks that have started.
    u64 ticket = draws && !loops ? rl_draw_ticket(p, rl_blocks()) : 0;
    rl_wait_for_earlier_kernels();
    const u64 n = rl_live_count(p);
    rl_place tile;
    // The total is the prefix at position n, which needs a tile to lie in.
    tile.count = (n + TILE - (n > 0 && !p->head.total_out)) / TILE;
    if (draws && loops)
        ticket = rl_draw_ticket(p, tile.count + rl_blocks());

    do {
        if (draws)
            shared->ticket = ticket;
        rl_block_sync();
        if (!loops)
            rl_admit_next_kernel();
        ticket = shared->ticket;
        tile.index = rl_ticket_number(ticket);
        tile.tag = rl_tag(ticket);
        if (tile.index >= tile.count)
            return;
        rl_clear_stale_words(p, ticket);
        ticket = rl_run_tile(p, shared, &tile, n);
    } while (loops);
}
