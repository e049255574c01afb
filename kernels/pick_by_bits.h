// Picks the best k candidates by their bits, which members hold in registers. Each round counts
// them in the bins of a range, and narrows that to the bin of the k-th.

#define RUNS (RL_PICKED_FROM / IN_LANE)

// The k-th lies from `low` to `spread` above, and `wanted` of those there are among the best.
typedef struct {
    rl_comparand low, spread;
    u32 wanted;
} rl_window;

// All members call.
DEVICE void rl_find_bounds(const rl_team *team, const rl_comparand own[RL_PICKED_FROM], u32 runs,
                           rl_candidates *from)
{
    rl_comparand least = own[0], greatest = own[0];
    UNROLL
    for (u32 k = 1; k < runs * IN_LANE; k++) {
        least = min(least, own[k]);
        greatest = max(greatest, own[k]);
    }
    least = ~rl_warp_greatest(~least);
    greatest = rl_warp_greatest(greatest);
    if (team->threads > WARP_SIZE) {
        if (rl_lane() == 0) {
            PICKING->entries[rl_warp()].x = least;
            PICKING->entries[WARPS + rl_warp()].x = greatest;
        }
        rl_block_sync();
        least = ~rl_warp_greatest(~PICKING->entries[rl_lane() % WARPS].x);
        greatest = rl_warp_greatest(PICKING->entries[WARPS + rl_lane() % WARPS].x);
    }
    from->least = least;
    from->limit = greatest;
}

// Returns whether all in the new window are wanted. The bins are empty before and after. All
// members call.
DEVICE bool rl_narrow_window(const rl_team *team, const rl_comparand own[RL_PICKED_FROM], u32 runs,
                             rl_window *window)
{
    u32 *bins = RL_OWN(bins, WARP_SIZE * IN_LANE);
    rl_entry *found = RL_OWN(limits, 1);
    const u32 bits = rl_highest_bit(team->threads * IN_LANE),
              shift = max(rl_width_of(window->spread), bits) - bits;
    UNROLL
    for (u32 k = 0; k < runs * IN_LANE; k++)
        if (own[k] - window->low <= window->spread)
            atomic_add_u32(&bins[(own[k] - window->low) >> shift], 1);
    rl_sync_threads(team->threads);
    const rl_chunk zeros = { { 0 } }, counts = ((rl_chunk *)bins)[team->member];
    ((rl_chunk *)bins)[team->member] = zeros;
    const u32 total = counts.words[0] + counts.words[1] + counts.words[2] + counts.words[3];
    u32 left =
        window->wanted - (team->threads > WARP_SIZE ? rl_block_sum_before(total, PICKING->counts[0])
                                                    : rl_warp_inclusive_sum(total) - total);
    UNROLL
    for (u32 k = 0; k < IN_LANE; left -= counts.words[k++]) {
        const rl_entry entry = { 2 * left + (left == counts.words[k]), team->member * IN_LANE + k };
        if (left - 1 < counts.words[k])
            *found = entry;
    }
    rl_sync_threads(team->threads);
    const rl_comparand skipped = found->x << shift;
    window->low += skipped;
    window->spread = min(window->spread - skipped, ((rl_comparand)1 << shift) - 1);
    window->wanted = found->number / 2;
    return found->number % 2;
}

// Gives how many of the team's marked candidates come before each of this member's runs. All
// members call.
DEVICE void rl_count_marks(const rl_team *team, u32 marks, u32 runs, u32 turn, u32 before[RUNS])
{
    u32 counts = 0, total = 0;
    UNROLL
    for (u32 run = 0; run < runs; run++)
        counts |= rl_popcount(marks & rl_bit_range(run * IN_LANE, IN_LANE)) << 8 * run;
    const u32 inclusive = rl_warp_inclusive_sum(counts), all = rl_shuffle(inclusive, WARP_SIZE - 1);
    UNROLL
    for (u32 run = 0; run < runs; run++) {
        before[run] = total + ((inclusive - counts) >> 8 * run & 0xff);
        total += all >> 8 * run & 0xff;
    }
    if (team->threads == WARP_SIZE)
        return;
    if (rl_lane() == 0)
        PICKING->counts[turn][rl_warp()] = total;
    rl_block_sync();
    const u32 earlier = rl_warp_sum(rl_lane() < rl_warp() ? PICKING->counts[turn][rl_lane()] : 0);
    UNROLL
    for (u32 run = 0; run < runs; run++)
        before[run] += earlier;
}

// Marks the candidates up to the window's end, but of those in it only the first that are wanted,
// unless that is `all`. All members call.
DEVICE u32 rl_mark_picked(const rl_team *team, const rl_comparand own[RL_PICKED_FROM], u32 runs,
                          const rl_window *window, bool all)
{
    u32 marks = 0, tied = 0, before[RUNS];
    UNROLL
    for (u32 k = 0; k < runs * IN_LANE; k++)
        marks |= own[k] <= window->low + window->spread ? 1U << k : 0;
    if (all)
        return marks;
    UNROLL
    for (u32 k = 0; k < runs * IN_LANE; k++)
        tied |= own[k] - window->low <= window->spread ? 1U << k : 0;
    rl_count_marks(team, tied, runs, 0, before);
    UNROLL
    for (u32 k = 0; k < runs * IN_LANE; k++)
        if (tied >> k & 1 && before[k / IN_LANE]++ >= window->wanted)
            marks ^= 1U << k;
    return marks;
}

// All members call.
DEVICE void rl_list_marked(const rl_team *team, const rl_candidates *from, u32 marks, u32 first,
                           u32 runs, u64 *places)
{
    u32 before[RUNS];
    rl_count_marks(team, marks, runs, 1, before);
    UNROLL
    for (u32 run = 0; run < runs; run++) {
        const u64 place =
            rl_candidate(from, min(first + run * WARP_SIZE * IN_LANE, from->count - 1));
        UNROLL
        for (u32 k = 0; k < IN_LANE; k++)
            if (marks >> (run * IN_LANE + k) & 1)
                places[before[run]++] = place | k;
    }
}

DEVICE void rl_read_runs(const rl_params *p, const rl_candidates *from, bool is_input,
                         bool is_whole, u32 first, u32 runs, u64 n,
                         rl_comparand own[RL_PICKED_FROM])
{
    UNROLL
    for (u32 run = 0; run < runs; run++)
        rl_read_run(p, from, is_input, is_whole, first + run * WARP_SIZE * IN_LANE, n,
                    &own[run * IN_LANE]);
}

// Each member takes so many `runs`, and a warp's are neighbours. All members call.
DEVICE void rl_pick_from_runs(const rl_params *p, const rl_team *team, rl_candidates *from,
                              u32 runs, u32 k, u64 n, u64 *places)
{
    const u32 first = (team->member / WARP_SIZE * runs * WARP_SIZE + rl_lane()) * IN_LANE;
    rl_comparand own[RL_PICKED_FROM];
    if (from->count % IN_LANE != 0)
        rl_read_runs(p, from, !from->nodes, false, first, runs, n, own);
    else if (from->nodes)
        rl_read_runs(p, from, false, true, first, runs, n, own);
    else
        rl_read_runs(p, from, true, true, first, runs, n, own);
    const rl_chunk zeros = { { 0 } };
    ((rl_chunk *)RL_OWN(bins, WARP_SIZE * IN_LANE))[team->member] = zeros;
    if (!from->is_bounded)
        rl_find_bounds(team, own, runs, from);
    rl_sync_threads(team->threads);
    // Dead candidates come last, and so lose every tie.
    UNROLL
    for (u32 j = 0; j < runs * IN_LANE && from->count < runs * IN_LANE * team->threads; j++)
        own[j] = first + j / IN_LANE * WARP_SIZE * IN_LANE + j % IN_LANE < from->count
                     ? own[j]
                     : ~(rl_comparand)0;

    rl_window window = { from->least, from->limit - from->least, k };
    bool is_exact = false;
    NO_UNROLL
    while (!is_exact && window.spread > 0 && k < from->count)
        is_exact = rl_narrow_window(team, own, runs, &window);
    from->limit = window.low + window.spread;
    rl_list_marked(team, from, rl_mark_picked(team, own, runs, &window, is_exact), first, runs,
                   places);
}

// Lists the places of the best k, which is at most their count. All members call.
DEVICE void rl_pick_places(const rl_params *p, const rl_team *team, rl_candidates *from, u32 k,
                           u64 n, u64 *places)
{
    if (from->count <= team->threads * IN_LANE)
        rl_pick_from_runs(p, team, from, 1, k, n, places);
    else if (from->count <= 2 * team->threads * IN_LANE)
        rl_pick_from_runs(p, team, from, 2, k, n, places);
    else
        rl_pick_from_runs(p, team, from, RUNS, k, n, places);
}
