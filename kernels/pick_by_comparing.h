// Picks the best k candidates with a comparator. Each round finds the k-th among the bests of some
// groups, and keeps only what that does not beat.

#define OWN_CANDIDATES RL_OWN(candidates, WARP_SIZE *RL_PICKED_FROM)

// With no list, all candidates are left.
DEVICE rl_entry rl_entry_at(const rl_team *team, const u16 *list, u32 at)
{
    const u32 number = list ? list[at] : at;
    const rl_entry entry = { number, OWN_CANDIDATES[number] };
    return entry;
}

// Lists in `next` those of the `count` entries that it keeps, and returns how many they are. All
// members call.
DEVICE u32 rl_thin_out(const rl_params *p, const rl_team *team, const u16 *list, u32 count,
                       u32 groups, u32 k, u16 *next)
{
    rl_entry *limit = RL_OWN(limits, 1),
             best = rl_entry_at(team, list, min(team->member, count - 1));
    u32 *length = RL_OWN(counts[0], 1);
    UNROLL_SOME
    for (u32 at = team->member + groups; team->member < groups && at < count; at += groups) {
        const rl_entry entry = rl_entry_at(team, list, at);
        best = rl_beats(p, entry, best) ? entry : best;
    }
    if (team->member == 0)
        *limit = best; // A comparator that is no order may give no entry that rank.
    if (rl_rank_entry(p, team, groups, best) == k - 1 && team->member < groups)
        *limit = best;
    if (team->member == 0)
        *length = 0;
    rl_sync_threads(team->threads);
    UNROLL_SOME
    for (u32 at = team->member; at < count; at += team->threads) {
        const rl_entry entry = rl_entry_at(team, list, at);
        if (!rl_beats(p, *limit, entry))
            next[atomic_add_u32(length, 1)] = (u16)entry.number;
    }
    rl_sync_threads(team->threads);
    return *length;
}

// Lists the places of the best k, which is at most their count. All members call.
DEVICE void rl_pick_places(const rl_params *p, const rl_team *team, rl_candidates *from, u32 k,
                           u64 n, u64 *places)
{
    UNROLL_SOME
    for (u32 number = team->member * IN_LANE; number < from->count;
         number += team->threads * IN_LANE)
        rl_read_run(p, from, !from->nodes, false, number, n, &OWN_CANDIDATES[number]);
    if (team->member < k)
        places[team->member] = 0; // A comparator that is no order may leave some out.
    rl_sync_threads(team->threads);

    // With twice as many groups as are wanted, each round about halves the entries at worst.
    const u32 groups = max(2U << rl_width_of(k - 1), WARP_SIZE);
    const u16 *list = (const u16 *)0;
    u32 count = from->count;
    NO_UNROLL
    for (u32 round = 0; count > groups; round++) {
        u16 *next = RL_OWN(lists[round % 2], WARP_SIZE * RL_PICKED_FROM);
        const u32 left = rl_thin_out(p, team, list, count, groups, k, next);
        list = left > 0 ? next : list;
        count = left > 0 && left < count ? left : groups;
    }
    const rl_entry own = rl_entry_at(team, list, min(team->member, count - 1));
    const bool is_picked = rl_rank_entry(p, team, count, own) < k && team->member < count;
    u32 before = 0;
    UNROLL_SOME
    for (u32 at = 0; is_picked && at < count; at++)
        before += OWN_RANKS[at] < k && OWN_ENTRIES[at].number < own.number;
    if (is_picked)
        places[min(before, k - 1)] = rl_candidate(from, own.number);
}
