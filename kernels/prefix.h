// The prefix engine in one launch. Scan, select, unique, run-length and the by-key operations
// differ only in whether items are marked, summed, and compacted by their marks.

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
    rl_shared *shared = (rl_shared *)rl_shared_memory();
    const bool draws = rl_thread() == 0, loops = p->head.loops;

    // Tiles go by ticket, so a block only ever waits for blocks that have started. Launches that
    // loop draw after admitting the next kernel, and so share no board with those that draw early.
    if (draws && !loops)
        shared->ticket = rl_draw_ticket(p, rl_blocks());
    // The L2 cache stays coherent, so it can be filled while the kernel ahead drains.
    if (rl_block() < p->head.prefetch_tiles)
        rl_prefetch_items(p, (u64)rl_block() * TILE, TILE, p->head.count);
    rl_await_turn(p);
    const u64 n = rl_live_count(p);
    rl_place tile;
    // The total is the prefix at position n, which needs a tile to lie in.
    tile.count = (n + TILE - (n > 0 && !p->head.total_out)) / TILE;
    rl_held held;
    memset(&held, 0, sizeof held);

    do {
        if (draws && loops)
            shared->ticket = rl_draw_ticket(p, tile.count + rl_blocks());
        rl_block_sync();
        rl_admit_next_kernel();
        const u64 ticket = shared->ticket;
        tile.index = rl_ticket_number(ticket);
        tile.tag = rl_tag(ticket);
        rl_clear_stale_words(p, ticket);
        rl_run_tile(p, shared, &tile, n, &held);
    } while (loops && tile.index < tile.count);
}
