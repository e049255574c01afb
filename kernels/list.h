// The list gives the positions of a tile's marked items in order, and after them those of a
// partition's rejects. Room for all would crowd out other blocks' tiles, so it holds a window.

#define WINDOW (THREADS * LISTED)
// A run's result needs the next entry, so there windows overlap by one.
#define WINDOW_STEP (WINDOW - CLOSES_RUNS)
#define RL_LISTED(shared, entry) RL_ELEMENT(u16, (shared)->rows->list, LISTED, entry)

// For the marked items of a row, and for its rejects: those not yet listed, and the first's entry.
typedef struct {
    u32 items[1 + PARTITIONS], entry[1 + PARTITIONS];
} rl_unlisted;

DEVICE rl_unlisted rl_start_list(const rl_share *share, const rl_row_state *row)
{
    rl_unlisted rest = { { row->marks }, { row->marked_before } };
#if PARTITIONS
    rest.items[1] = row->live > 0 ? ~row->marks & rl_bit_range(0, row->live) : 0;
    rest.entry[1] = share->marked + rl_thread() * ITEMS - row->marked_before;
#endif
    return rest;
}

// Lists the row's part of the current window, and moves on to the next.
DEVICE void rl_list_window(rl_shared *shared, rl_unlisted *rest)
{
    UNROLL
    for (u32 k = 0; k < 1 + PARTITIONS; k++) {
        u32 items = rest->items[k], entry = rest->entry[k];
        const u32 end = min(entry + rl_popcount(items), WINDOW);
        NO_UNROLL
        for (; entry < end; entry++) {
            RL_LISTED(shared, entry) = (u16)(rl_thread() * ITEMS + rl_lowest_bit(items));
            items &= items - 1;
        }
        rest->items[k] = items;
        rest->entry[k] = max(entry, WINDOW) - WINDOW_STEP;
    }
}

// Replaces the window by the next. All threads call.
DEVICE void rl_next_window(rl_shared *shared, rl_unlisted *rest)
{
    const u16 last = RL_LISTED(shared, WINDOW - 1);
    rl_block_sync();
    if (CLOSES_RUNS && rl_thread() == 0)
        RL_LISTED(shared, 0) = last;
    rl_list_window(shared, rest);
    rl_block_sync();
}
