// The way down a tournament. A team, which is a block or for short rows a warp, picks the best k of
// a level's candidates, and the groups under those are the next level's.

// Candidates are numbered in the order of the input, so their numbers break ties.
typedef struct ALIGNED(8) {
    u32 number;
    rl_comparand x;
} rl_entry;

typedef struct {
    rl_entry list[CANDIDATES], bests[THREADS], limits[WARPS];
    u64 groups[2][THREADS / 2]; // Those picked on the level above, and on this one.
    u32 picked[THREADS / 2];    // By rank.
    u32 lengths[WARPS];
} rl_pick_shared;
_Static_assert(sizeof(rl_pick_shared) <= PICK_SHARED_BYTES,
               "the planner reserves enough shared memory");

typedef struct {
    u32 threads, member;
    rl_entry *list, *bests, *limit;
    u32 *picked, *length;
} rl_team;

DEVICE bool rl_beats(const rl_params *p, rl_entry a, rl_entry b)
{
#if HAS_BIT_RANGE
    if (sizeof a.x == sizeof(u32))
        return ((u64)a.x << 32 | a.number) < ((u64)b.x << 32 | b.number);
#endif
    return rl_comparand_is_ahead(p, a.x, b.x, a.number < b.number);
}

// Has neighbouring members share an entry, of at most one for each member, and gives the first of
// them its rank. The others get UINT32_MAX. All members call.
DEVICE u32 rl_rank_entries(const rl_params *p, const rl_team *team, const rl_entry *entries,
                           u32 count, rl_entry *own)
{
    const u32 bits = rl_highest_bit(min(team->threads >> rl_width_of(count - 1), WARP_SIZE)),
              parts = 1U << bits;
    const u32 index = team->member >> bits, part = team->member & (parts - 1);
    *own = entries[min(index, count - 1)];
    u32 rank = 0;
    UNROLL_SOME
    for (u32 k = index < count ? part : count; k < count; k += parts)
        rank += rl_beats(p, entries[k], *own);
    NO_UNROLL
    for (u32 distance = 1; distance < parts; distance *= 2)
        rank += rl_shuffle(rank, rl_lane() ^ distance);
    return index < count && part == 0 ? rank : UINT32_MAX;
}

// Lists the entries that the k-th best of the bests of some `groups` does not beat, and returns how
// many those are. Members hold the `count` entries in turn. All members call.
DEVICE u32 rl_thin_out(const rl_params *p, const rl_team *team, const rl_entry own[RL_PICKED_FROM],
                       u32 count, u32 groups, u32 k)
{
    rl_entry best = own[0];
    UNROLL
    for (u32 j = 1; j < RL_PICKED_FROM; j++)
        if (j * team->threads + team->member < count)
            best = rl_beats(p, own[j], best) ? own[j] : best;
    team->bests[team->member] = best;
    if (team->member == 0) {
        *team->length = 0;
        *team->limit = best; // In case a comparator that is no order gives no entry that rank.
    }
    rl_sync_threads(team->threads);
    if (groups < team->threads) {
        UNROLL_SOME
        for (u32 at = team->member + groups;
             team->member < groups && at < min(count, team->threads); at += groups)
            best = rl_beats(p, team->bests[at], best) ? team->bests[at] : best;
        if (team->member < groups)
            team->bests[team->member] = best;
        rl_sync_threads(team->threads);
    }
    if (rl_rank_entries(p, team, team->bests, groups, &best) == k - 1)
        *team->limit = best;
    rl_sync_threads(team->threads);

    const rl_entry limit = *team->limit;
    u32 kept = 0;
    UNROLL
    for (u32 j = 0; j < RL_PICKED_FROM; j++)
        if (j * team->threads + team->member < count)
            kept |= (u32)!rl_beats(p, limit, own[j]) << j;
    rl_entry *next = &team->list[kept ? atomic_add_u32(team->length, rl_popcount(kept)) : 0];
    UNROLL
    for (u32 j = 0; j < RL_PICKED_FROM; j++)
        if (kept >> j & 1)
            *next++ = own[j];
    rl_sync_threads(team->threads);
    return *team->length;
}

// Leaves the numbers of the best k entries in `picked`. k is at most `count`. All members call.
DEVICE void rl_pick_entries(const rl_params *p, const rl_team *team, rl_entry own[RL_PICKED_FROM],
                            u32 count, u32 k)
{
    // With twice as many groups as are wanted, each round about halves the entries at worst.
    const u32 groups = max(2U << rl_width_of(k - 1), WARP_SIZE);
    if (team->member < k)
        team->picked[team->member] = 0;
    if (count <= groups && team->member < count)
        team->list[team->member] = own[0];
    NO_UNROLL
    while (count > groups) {
        const u32 left = rl_thin_out(p, team, own, count, groups, k);
        count = left < count ? max(left, 1U) : groups;
        if (count <= groups)
            break;
        UNROLL
        for (u32 j = 0; j < RL_PICKED_FROM; j++)
            own[j] = team->list[min(j * team->threads + team->member, count - 1)];
        rl_sync_threads(team->threads);
    }
    rl_sync_threads(team->threads);
    rl_entry entry;
    const u32 rank = rl_rank_entries(p, team, team->list, count, &entry);
    if (rank < k)
        team->picked[rank] = entry.number;
    rl_sync_threads(team->threads);
}

// The place on its level of the candidate with a number. On the highest level there are no
// `groups`.
DEVICE u64 rl_candidate(const rl_tournament *shape, const u64 *groups, u32 number, u64 size)
{
    const u32 in_group = number & ((1U << shape->fan_bits) - 1);
    return min(groups ? (groups[number >> shape->fan_bits] << shape->fan_bits) + in_group : number,
               size - 1);
}

// All members call.
DEVICE void rl_pick_row(const rl_params *p, const rl_team *team, const rl_tournament *shape,
                        u64 row, rl_extent items, u64 n)
{
    rl_pick_shared *shared = (rl_pick_shared *)rl_shared_memory();
    const u64 *groups = (const u64 *)0;
    u32 k = 0;
    NO_UNROLL
    for (u32 level = shape->levels;; level--) {
        const u64 size = rl_level_size(shape, items.size, level);
        const u32 fan = 1U << shape->fan_bits;
        const u32 count =
            groups ? (k - 1) * fan + max(rl_live(groups[k - 1] * fan, fan, size), 1U) : (u32)size;
        const rl_comparand *nodes = rl_level_nodes(p, shape, row, level);
        rl_entry own[RL_PICKED_FROM];
        UNROLL
        for (u32 j = 0; j < RL_PICKED_FROM; j++) {
            own[j].number = min(j * team->threads + team->member, count - 1);
            const u64 at = rl_candidate(shape, groups, own[j].number, size);
            own[j].x = level > 0 ? nodes[at] : rl_input_node(p, items.first, at, n);
        }
        k = (u32)min(p->head.k, (u64)count);
        rl_pick_entries(p, team, own, count, k);

        const u32 number = team->picked[min(team->member, k - 1)];
        const u64 at = rl_candidate(shape, groups, number, size);
        if (level == 0 && team->member < k) {
            rl_key key;
            rl_value value;
            rl_load_keys(p, items.first + at, n, &key);
            rl_load_values(p, items.first + at, n, &value);
            rl_put_top_key(p, row, team->member, n, key);
            rl_put_top_value(p, row, team->member, n, value);
        }
        if (level > 0 && team->member < k) {
            u32 before = 0;
            UNROLL_SOME
            for (u32 rank = 0; rank < k; rank++)
                before += team->picked[rank] + (rank >= team->member) <= number;
            shared->groups[level % 2][before] = at;
        }
        rl_sync_threads(team->threads);
        if (level == 0)
            return;
        groups = shared->groups[level % 2];
    }
}

KERNEL(rl_pick)
{
    const rl_params *p = PARAMS;
    rl_pick_shared *shared = (rl_pick_shared *)rl_shared_memory();
    const u64 n = rl_begin(p), rows = rl_segment_count(p);
    const rl_tournament shape = rl_plan_tournament(p, n);
    const bool by_warps =
        SEGMENTED && shape.length <= WARP_SIZE * RL_PICKED_FROM && p->head.k <= WARP_SIZE / 2;
    const u32 threads = by_warps ? WARP_SIZE : THREADS, index = by_warps ? rl_uniform_warp() : 0,
              teams = by_warps ? WARPS : 1;
    const rl_team team = { threads,
                           by_warps ? rl_lane() : rl_thread(),
                           &shared->list[index * WARP_SIZE * RL_PICKED_FROM],
                           &shared->bests[index * WARP_SIZE],
                           &shared->limits[index],
                           &shared->picked[index * WARP_SIZE / 2],
                           &shared->lengths[index] };
    rl_report_top(p, n);
    NO_UNROLL
    for (u64 row = (u64)index * rl_blocks() + rl_block(); row < rows;
         row += (u64)rl_blocks() * teams) {
        const rl_extent items = rl_extent_of(p, row, rows, n);
        if (items.size > 0 && p->head.k > 0)
            rl_pick_row(p, &team, &shape, row, items, n);
    }
}
