// The way down a tournament is the work of a team, which is a block, or for short rows a warp.

#define MOST_PICKED (UNORDERED && HAS_BIT_RANGE ? CANDIDATES / IN_LANE : THREADS)

// Entries are numbered in the order of the input, so their numbers break ties.
typedef struct ALIGNED(8) {
    u32 number;
    rl_comparand x;
} rl_entry;

typedef struct {
    rl_entry entries[THREADS], limits[WARPS];
    u64 places[2][MOST_PICKED]; // Of those picked on odd and even levels, in rising order.
    u32 ranks[THREADS], counts[2][WARPS];
#if HAS_BIT_RANGE
    u32 bins[THREADS * IN_LANE] ALIGNED(16);
#else
    rl_comparand candidates[CANDIDATES];
    u16 lists[2][CANDIDATES]; // Those that are left after odd and even rounds.
#endif
} rl_pick_shared;
_Static_assert(sizeof(rl_pick_shared) <= PICK_SHARED_BYTES,
               "the planner reserves enough shared memory");

typedef struct {
    u32 threads, member;
    u32 index; // Which part of the shared arrays is its own.
} rl_team;

#define PICKING ((rl_pick_shared *)rl_shared_memory())
#define RL_OWN(array, each) (&PICKING->array[team->index * (each)])
#define OWN_ENTRIES RL_OWN(entries, WARP_SIZE)
#define OWN_RANKS RL_OWN(ranks, WARP_SIZE)

// The nodes under the groups that were picked on the level above. The highest level has all.
typedef struct {
    const u64 *groups;
    const rl_comparand *nodes; // NULL for the input.
    u64 first, size;           // Of the row's items, and of the level.
    u32 fan_bits, count;
    // With bits: whether k are known to lie between two, of which the first is the best of all.
    bool is_bounded;
    rl_comparand least, limit;
} rl_candidates;

// Its place on the level.
DEVICE u64 rl_candidate(const rl_candidates *from, u32 number)
{
    const u32 in_group = number & ((1U << from->fan_bits) - 1);
    const u64 at = from->groups
                       ? (from->groups[number >> from->fan_bits] << from->fan_bits) + in_group
                       : number;
    // A comparator that is no order may pick the last group twice.
    return HAS_BIT_RANGE ? at : min(at, from->size - 1);
}

// Reads the neighbours from `number`. Past the end it sees live ones again. Unless the count
// `is_whole` runs, that takes more work.
DEVICE void rl_read_run(const rl_params *p, const rl_candidates *from, bool is_input, bool is_whole,
                        u32 number, u64 n, rl_comparand seen[IN_LANE])
{
    number = min(number, (from->count - 1) & -IN_LANE);
    const u64 at = rl_candidate(from, number);
    const u32 last = is_whole        ? IN_LANE
                     : HAS_BIT_RANGE ? from->count - 1 - number
                                     : rl_live(at, IN_LANE, from->size) - 1;
    UNROLL
    for (u32 k = 0; k < IN_LANE; k++)
        seen[k] = is_input ? rl_input_node(p, from->first + at, min(k, last), n)
                           : (from->nodes + at)[min(k, last)];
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

// Gives each of the first `count` members the rank of its entry among theirs. All members call.
DEVICE u32 rl_rank_entry(const rl_params *p, const rl_team *team, u32 count, rl_entry own)
{
    const u32 bits = rl_sharing_bits(team, count), index = team->member >> bits;
    if (team->member < count)
        OWN_ENTRIES[team->member] = own;
    rl_sync_threads(team->threads);
    const rl_entry ranked = OWN_ENTRIES[min(index, count - 1)];
    u32 rank = 0;
    UNROLL_SOME
    for (u32 k = index < count ? team->member - (index << bits) : count; k < count; k += 1U << bits)
        rank += rl_beats(p, OWN_ENTRIES[k], ranked);
    rank = rl_group_sum(rank, bits);
    if (index << bits == team->member)
        OWN_RANKS[index] = min(rank, count - 1); // A comparator that is no order may give more.
    rl_sync_threads(team->threads);
    return OWN_RANKS[min(team->member, count - 1)];
}
