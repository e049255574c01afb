// The way down a tournament. A team, which is a block or for short rows a warp, picks the best k of
// a level's candidates, and the groups under those are the next level's.

// Candidates are numbered in the order of the input, so their numbers break ties.
typedef struct ALIGNED(8) {
    u32 number;
    rl_comparand x;
} rl_entry;

typedef struct {
    rl_entry bests[THREADS], limits[WARPS];
    rl_comparand candidates[CANDIDATES] ALIGNED(16);
    u64 groups[2][THREADS / 2]; // Those picked on the level above, and on this one.
    u32 picked[THREADS / 2];    // By rank.
    u32 lengths[WARPS];
    u16 lists[2][CANDIDATES]; // Those that are left after odd and even rounds.
} rl_pick_shared;
_Static_assert(sizeof(rl_pick_shared) <= PICK_SHARED_BYTES,
               "the planner reserves enough shared memory");

typedef struct {
    u32 threads, member;
    u32 index; // Which part of the shared arrays is its own.
} rl_team;

#define PICKING ((rl_pick_shared *)rl_shared_memory())
#define RL_OWN(array, each) (&PICKING->array[team->index * (each)])
#define OWN_CANDIDATES RL_OWN(candidates, WARP_SIZE *RL_PICKED_FROM)
#define OWN_BESTS RL_OWN(bests, WARP_SIZE)
#define OWN_PICKED RL_OWN(picked, WARP_SIZE / 2)

// With no list, all candidates are left.
DEVICE rl_entry rl_entry_at(const rl_team *team, const u16 *list, u32 at)
{
    const u32 number = list ? list[at] : at;
    const rl_entry entry = { number, OWN_CANDIDATES[number] };
    return entry;
}

DEVICE bool rl_beats(const rl_params *p, rl_entry a, rl_entry b)
{
#if HAS_BIT_RANGE
    if (sizeof a.x == sizeof(u32))
        return ((u64)a.x << 32 | a.number) < ((u64)b.x << 32 | b.number);
#endif
    return rl_comparand_is_ahead(p, a.x, b.x, a.number < b.number);
}

// Up to a warp's neighbouring members, 2^this many, share each of `count` things.
DEVICE u32 rl_sharing_bits(const rl_team *team, u32 count)
{
    return rl_highest_bit(min(team->threads >> rl_width_of(count - 1), WARP_SIZE));
}

// Ranks the first `count` of the bests. Neighbouring members share one, and the first of them gets
// its rank. The others get UINT32_MAX. All members call.
DEVICE u32 rl_rank_entries(const rl_params *p, const rl_team *team, u32 count, rl_entry *own)
{
    const u32 bits = rl_sharing_bits(team, count), parts = 1U << bits;
    const u32 index = team->member >> bits, part = team->member & (parts - 1);
    *own = OWN_BESTS[min(index, count - 1)];
    u32 rank = 0;
    UNROLL_SOME
    for (u32 k = index < count ? part : count; k < count; k += parts)
        rank += rl_beats(p, OWN_BESTS[k], *own);
    rank = rl_group_sum(rank, bits);
    return index < count && part == 0 ? rank : UINT32_MAX;
}

// Finds the k-th among the bests of some `groups` of the `count` entries, and lists in `next` those
// that it does not beat. Returns how many they are. All members call.
DEVICE u32 rl_thin_out(const rl_params *p, const rl_team *team, const u16 *list, u32 count,
                       u32 groups, u32 k, u16 *next)
{
    rl_entry best = rl_entry_at(team, list, min(team->member, count - 1));
    UNROLL_SOME
    for (u32 at = team->member + team->threads; at < count; at += team->threads) {
        const rl_entry entry = rl_entry_at(team, list, at);
        best = rl_beats(p, entry, best) ? entry : best;
    }
    OWN_BESTS[team->member] = best;
    rl_sync_threads(team->threads);
    if (team->member == 0) {
        *RL_OWN(lengths, 1) = 0;
        *RL_OWN(limits, 1) = best; // A comparator that is no order may give no entry that rank.
    }
    if (team->member < groups) {
        UNROLL_SOME
        for (u32 at = team->member + groups; at < min(count, team->threads); at += groups)
            best = rl_beats(p, OWN_BESTS[at], best) ? OWN_BESTS[at] : best;
        OWN_BESTS[team->member] = best;
    }
    rl_sync_threads(team->threads);
    if (rl_rank_entries(p, team, groups, &best) == k - 1)
        *RL_OWN(limits, 1) = best;
    rl_sync_threads(team->threads);

    const rl_entry limit = *RL_OWN(limits, 1);
    u32 kept = 0;
    UNROLL_SOME
    for (u32 at = team->member, bit = 1; at < count; at += team->threads, bit *= 2)
        kept |= rl_beats(p, limit, rl_entry_at(team, list, at)) ? 0 : bit;
    next += kept ? atomic_add_u32(RL_OWN(lengths, 1), rl_popcount(kept)) : 0;
    NO_UNROLL
    for (; kept != 0; kept &= kept - 1)
        *next++ =
            (u16)rl_entry_at(team, list, rl_lowest_bit(kept) * team->threads + team->member).number;
    rl_sync_threads(team->threads);
    return *RL_OWN(lengths, 1);
}

// Leaves the numbers of the best k candidates in `picked`. k is at most `count`. All members call.
DEVICE void rl_pick_entries(const rl_params *p, const rl_team *team, u32 count, u32 k)
{
    // With twice as many groups as are wanted, each round about halves the entries at worst.
    const u32 groups = max(2U << rl_width_of(k - 1), WARP_SIZE);
    const u16 *list = (const u16 *)0;
    NO_UNROLL
    for (u32 round = 0; count > groups; round++) {
        u16 *next = RL_OWN(lists[round % 2], WARP_SIZE * RL_PICKED_FROM);
        const u32 left = list ? rl_thin_out(p, team, list, count, groups, k, next)
                              : rl_thin_out(p, team, (const u16 *)0, count, groups, k, next);
        list = left > 0 ? next : list;
        count = left > 0 && left < count ? left : groups;
    }
    if (team->member < count)
        OWN_BESTS[team->member] = rl_entry_at(team, list, team->member);
    if (team->member < k)
        OWN_PICKED[team->member] = 0; // A comparator that is no order may leave some ranks out.
    rl_sync_threads(team->threads);
    rl_entry entry;
    const u32 rank = rl_rank_entries(p, team, count, &entry);
    if (rank < k)
        OWN_PICKED[rank] = entry.number;
    rl_sync_threads(team->threads);
}

// The place on its level of the candidate with a number. On the highest level there are no
// `groups`.
DEVICE u64 rl_candidate(const rl_tournament *shape, const u64 *groups, u32 number)
{
    const u32 in_group = number & ((1U << shape->fan_bits) - 1);
    return groups ? (groups[number >> shape->fan_bits] << shape->fan_bits) + in_group : number;
}

// From the `nodes` or else from the input.
DEVICE void rl_read_candidates(const rl_params *p, const rl_team *team, const rl_tournament *shape,
                               const u64 *groups, u32 count, u64 size, bool is_input,
                               const rl_comparand *nodes, u64 first, u64 n)
{
    enum {
        RUNS = RL_PICKED_FROM / IN_LANE / (sizeof(rl_comparand) > 4 ? 2 : 1)
    };
    NO_UNROLL
    for (u32 done = team->member * IN_LANE; done < count; done += RUNS * IN_LANE * team->threads) {
        rl_comparand seen[RUNS][IN_LANE];
        UNROLL
        for (u32 run = 0; run < RUNS; run++) {
            const u32 number = min(done + run * IN_LANE * team->threads, (count - 1) & -IN_LANE);
            const u64 at = min(rl_candidate(shape, groups, number), size - 1);
            const u32 last = rl_live(at, IN_LANE, size) - 1;
            UNROLL
            for (u32 k = 0; k < IN_LANE; k++)
                seen[run][k] = is_input ? rl_input_node(p, first + at, min(k, last), n)
                                        : (nodes + at)[min(k, last)];
        }
        UNROLL
        for (u32 k = 0; k < RUNS * IN_LANE; k++)
            OWN_CANDIDATES[done + k / IN_LANE * IN_LANE * team->threads + k % IN_LANE] =
                seen[k / IN_LANE][k % IN_LANE];
    }
}

// Lists the places of the k picked candidates in rising order. All members call.
DEVICE void rl_order_picked(const rl_team *team, const rl_tournament *shape, const u64 *groups,
                            u32 k, u64 *places)
{
    const u32 bits = rl_sharing_bits(team, k), index = team->member >> bits;
    const u32 number = OWN_PICKED[min(index, k - 1)];
    u32 before = 0;
    UNROLL_SOME
    for (u32 rank = team->member & ((1U << bits) - 1); rank < k; rank += 1U << bits)
        before += OWN_PICKED[rank] + (rank >= index) <= number;
    before = rl_group_sum(before, bits);
    if (index < k && index << bits == team->member)
        places[before] = rl_candidate(shape, groups, number);
}

// All members call.
DEVICE void rl_pick_row(const rl_params *p, const rl_team *team, const rl_tournament *shape,
                        u64 row, rl_extent items, u64 n)
{
    const u64 *groups = (const u64 *)0;
    u32 k = 0;
    NO_UNROLL
    for (u32 level = shape->levels;; level--) {
        const u64 size = rl_level_size(shape, items.size, level);
        const u32 fan = 1U << shape->fan_bits;
        const u32 count =
            groups ? (k - 1) * fan + max(rl_live(groups[k - 1] * fan, fan, size), 1U) : (u32)size;
        const rl_comparand *nodes = rl_level_nodes(p, shape, row, level);
        if (level == 0)
            rl_read_candidates(p, team, shape, groups, count, size, true, nodes, items.first, n);
        else
            rl_read_candidates(p, team, shape, groups, count, size, false, nodes, 0, n);
        rl_sync_threads(team->threads);
        k = (u32)min(p->head.k, (u64)count);
        rl_pick_entries(p, team, count, k);

        const u32 number = OWN_PICKED[min(team->member, k - 1)];
        const u64 at = min(rl_candidate(shape, groups, number), size - 1);
        if (level == 0 && team->member < k) {
            rl_key key;
            rl_value value;
            rl_load_keys(p, items.first + at, n, &key);
            rl_load_values(p, items.first + at, n, &value);
            rl_put_top_key(p, row, team->member, n, key);
            rl_put_top_value(p, row, team->member, n, value);
        }
        if (level > 0)
            rl_order_picked(team, shape, groups, k, PICKING->groups[level % 2]);
        rl_sync_threads(team->threads);
        if (level == 0)
            return;
        groups = PICKING->groups[level % 2];
    }
}

KERNEL(rl_pick)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p), rows = rl_segment_count(p);
    const rl_tournament shape = rl_plan_tournament(p, n);
    const bool by_warps =
        SEGMENTED && shape.length <= WARP_SIZE * RL_PICKED_FROM && p->head.k <= WARP_SIZE / 2;
    const rl_team team = { by_warps ? WARP_SIZE : THREADS, by_warps ? rl_lane() : rl_thread(),
                           by_warps ? rl_uniform_warp() : 0 };
    rl_report_top(p, n);
    NO_UNROLL
    for (u64 row = (u64)team.index * rl_blocks() + rl_block(); row < rows;
         row += (u64)rl_blocks() * (by_warps ? WARPS : 1)) {
        const rl_extent items = rl_extent_of(p, row, rows, n);
        if (items.size > 0 && p->head.k > 0)
            rl_pick_row(p, &team, &shape, row, items, n);
    }
}
