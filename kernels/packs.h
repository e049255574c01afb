// Starts a sort of segments. A block packs short ones into a tile and sorts them all at once, and
// lists the others for the launches that sort buckets.

#define HEAD_WORDS (SPAN_TILE / 32 + 2)
_Static_assert(SPAN <= 33, "a span's heads lie in two words, and the next head in three");

typedef struct {
    rl_tile_shared tile;
    // Of the pack's segments that are not empty.
    u64 shifts[THREADS]; // From a place in the tile to that in the input.
    u16 starts[THREADS + 1];
    u32 count, live;
    u32 taken; // With the empty and the long ones.
    u32 heads[HEAD_WORDS];
    u16 heads_before[HEAD_WORDS];
    u32 sums[2][WARPS];
} rl_pack;
_Static_assert(sizeof(rl_pack) <= LESSER_SHARED_BYTES, "the planner reserves enough shared memory");

DEVICE u32 rl_owner_of(const rl_pack *pack, u32 at)
{
    return pack->heads_before[at / 32] + rl_popcount(pack->heads[at / 32] << (31 - at % 32)) - 1;
}

// Segments that overlap could outgrow the lists, so no more than `n` items are taken on.
DEVICE void rl_list_segment(const rl_params *p, rl_extent segment, u64 n)
{
    if (atomic_add_u64(&CONTROL->listed_items, segment.size) + segment.size > n)
        return;
    if (segment.size <= SPAN_TILE)
        rl_add_jobs(p, 0, segment.first, segment.size, false);
    else if (!p->head.has_levels || segment.size <= RL_MOST_MERGED_TILES * SPAN_TILE ||
             !rl_add_segment(p, 0, segment.first, segment.size, CONTROL->chunk_items))
        rl_add_merge(p, 0, segment.first, segment.size);
}

// Takes as many of the threads' segments as fit, and packs those up to the `longest`. All threads
// call. The pack is ready after a barrier.
DEVICE void rl_fill_pack(const rl_params *p, rl_pack *pack, rl_extent own, u32 longest, u64 n)
{
    for (u32 k = rl_thread(); k < HEAD_WORDS; k += THREADS)
        pack->heads[k] = 0;
    const u32 size = own.size <= longest ? (u32)own.size : 0;
    const u32 index_bits = rl_highest_bit(THREADS);
    const bool is_joint = (u64)SPAN_TILE << 2 * index_bits <= UINT32_MAX; // One sum holds both.
    const u32 sum =
        rl_block_sum_before(is_joint ? (size << index_bits) + (size > 0) : size, pack->sums[0]);
    const u32 start = is_joint ? sum >> index_bits : sum;
    const u32 index = is_joint ? sum % THREADS : rl_block_sum_before(size > 0, pack->sums[1]);
    const bool fits = start + size <= SPAN_TILE;
    if (fits && size > 0) {
        pack->starts[index] = (u16)start;
        pack->shifts[index] = own.first - start;
        rl_atomic_or(&pack->heads[start / 32], 1U << start % 32);
    }
    if (fits ? rl_thread() == THREADS - 1 : start <= SPAN_TILE) {
        pack->taken = rl_thread() + fits;
        pack->count = index + (fits && size > 0);
        pack->live = pack->starts[index + (fits && size > 0)] = (u16)(start + fits * size);
    }
    if (fits && own.size > longest)
        rl_list_segment(p, own, n);
    rl_block_sync();
    NO_UNROLL
    for (u32 word = rl_thread(); word * 32 < pack->live; word += THREADS) {
        u32 low = 0, high = pack->count;
        RL_SEARCH(u32, low, high, 1, k, pack->starts[k] < word * 32)
        pack->heads_before[word] = (u16)low;
    }
}

DEVICE u64 rl_place_of(const rl_pack *pack, u32 at)
{
    return pack->shifts[rl_owner_of(pack, at)] + at;
}

// A bit for each item of this thread's span, and the one after, that starts a segment.
DEVICE u64 rl_heads_in_span(const rl_pack *pack)
{
    const u32 start = rl_thread() * SPAN;
    const u32 *words = &pack->heads[start / 32];
    const u64 heads = ((u64)words[1] << 32 | words[0]) >> start % 32;
    return SPAN > 32 && start % 32 == 31 ? heads | (u64)words[2] << 33 : heads;
}

// All threads call, and the items are ready on return.
DEVICE void rl_stage_pack(const rl_params *p, const rl_pass *pass, rl_pack *pack, bool keys,
                          bool values)
{
    UNROLL_SOME
    for (u32 at = rl_thread(); at < pack->live; at += THREADS) {
        const u64 i = rl_place_of(pack, at);
        if (keys)
            rl_stage_key(p, pass, i, &pack->tile.keys[at]);
        if (values)
            rl_stage_value(p, pass, i, RL_STAGED_VALUE(&pack->tile, at));
    }
    rl_finish_copies();
    rl_block_sync();
}

// Writes each item at its rank among those of its segment. Lanes share the items of a small pack.
// All threads call.
DEVICE void rl_put_by_rank(const rl_params *p, const rl_pass *pass, const rl_pack *pack)
{
    const rl_key *keys = pack->tile.keys;
    const u32 live = pack->live, bits = live <= THREADS / 4 ? 2 : live <= THREADS / 2,
              part = rl_thread() & ((1U << bits) - 1);
    NO_UNROLL
    for (u32 done = 0; done < live; done += THREADS) {
        const u32 mine = done + (rl_thread() >> bits), at = min(mine, live - 1),
                  owner = rl_owner_of(pack, at);
        const u32 first = pack->starts[owner], end = mine < live ? pack->starts[owner + 1] : 0;
        const rl_comparand x = rl_comparand_of(p, keys[at]);
        u32 rank = 0;
        UNROLL_SOME
        for (u32 k = first + part; k < end; k += 1U << bits)
            rank += rl_comparand_is_ahead(p, rl_comparand_of(p, keys[k]), x, k < at);
        rank = rl_group_sum(rank, bits);
        if (mine >= live || part > 0)
            continue;
        // A comparator that is no order could rank an item past the end.
        const u64 i = pack->shifts[owner] + min(first + rank, end - 1);
        rl_put_key(p, pass, i, keys[at]);
        rl_put_value(p, pass, i, *RL_STAGED_VALUE(&pack->tile, at));
    }
}

// Finds the items' origins, with each segment's keys spread over bins of its own. Returns false, in
// every thread, if they are too uneven. All threads call.
DEVICE bool rl_bin_pack(const rl_params *p, rl_pack *pack)
{
#if BY_BITS
    const u32 live = pack->live, unit = UINT32_MAX / live;
    rl_key_bits bits[SPAN], least, greatest;
    rl_survey_tile(p, &pack->tile, pack->tile.keys, live, true, bits, &least, &greatest);
    const u32 spare = rl_spare_bits(greatest - least);
    const u32 fraction = rl_stretch_for(rl_highest_word((greatest - least) | 1, spare));
    u32 kept[SPAN], offsets[SPAN];
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const u16 *starts = &pack->starts[rl_owner_of(pack, min(rl_in_row(k), live - 1))];
        const u32 highest = rl_highest_word(bits[k] - least, spare), first = starts[0] * unit;
        kept[k] =
            first + rl_scaled(rl_scaled(highest, fraction) + highest, starts[1] * unit - first);
    }
    const u32 fullest = rl_count_bins(&pack->tile, kept, live, offsets);
    if (fullest > FULLEST_BIN)
        return false;
    rl_fill_bins(&pack->tile, kept, offsets, live);
    const rl_pairs doubts = rl_sort_bins(&pack->tile, fullest, live, false);
    return rl_mend(p, &pack->tile, pack->tile.keys,
                   doubts & ~(rl_pairs)(rl_heads_in_span(pack) >> 1), live);
#else
    return false;
#endif
}

// Sorts the keys themselves. Where two runs meet, only the segment that lies across needs merging.
// All threads call.
DEVICE void rl_merge_pack(const rl_params *p, rl_pack *pack)
{
    const u32 live = pack->live, start = rl_thread() * SPAN;
    if (start < live)
        rl_sort_span(p, pack->tile.keys, RL_ORIGINS(&pack->tile), rl_live_after(start, SPAN, live),
                     rl_heads_in_span(pack));
    NO_UNROLL
    for (u32 threads = 2; threads <= THREADS && threads / 2 * SPAN < live; threads *= 2) {
        const u32 middle = ((rl_thread() & -threads) + threads / 2) * SPAN;
        const u32 owner = rl_owner_of(pack, min(middle, live - 1));
        const u32 low = pack->starts[owner], high = pack->starts[owner + 1];
        rl_merge_round(p, pack->tile.keys, RL_ORIGINS(&pack->tile), threads, live, low, high,
                       low < middle && middle < high && start < high && start + SPAN > low);
    }
    rl_block_sync();
}

DEVICE void rl_put_pack(const rl_params *p, const rl_pass *pass, const rl_pack *pack,
                        bool keys_moved, bool keys, bool values)
{
    const rl_tile_shared *shared = &pack->tile;
    UNROLL_SOME
    for (u32 at = rl_thread(); at < pack->live; at += THREADS) {
        const u64 i = rl_place_of(pack, at);
        if (keys)
            rl_put_key(p, pass, i, shared->keys[keys_moved ? at : RL_SORTED_KEY(at)]);
        if (values)
            rl_put_value(p, pass, i, *RL_STAGED_VALUE(shared, RL_ORIGIN(shared, at)));
    }
}

// Deferred values take the keys' room in between. All threads call.
DEVICE void rl_sort_pack(const rl_params *p, const rl_pass *pass, rl_pack *pack, bool by_rank)
{
    rl_stage_pack(p, pass, pack, true, HAS_VALUES && !DEFERS);
    if (by_rank && !DEFERS) {
        rl_put_by_rank(p, pass, pack);
        return;
    }
    const bool merges = !rl_bin_pack(p, pack);
    if (merges)
        rl_merge_pack(p, pack);
    rl_put_pack(p, pass, pack, merges, true, !DEFERS);
    if (DEFERS) {
        rl_block_sync();
        rl_stage_pack(p, pass, pack, false, true);
        rl_put_pack(p, pass, pack, merges, false, true);
    }
}

KERNEL(rl_prepare)
{
    const rl_params *p = PARAMS;
    rl_pack *pack = (rl_pack *)rl_shared_memory();
    const u64 n = rl_begin(p), segments = rl_segment_count(p);
    const rl_pass pass = rl_whole_pass(p, n);
    // Blocks share out the segments by number, so they leave those that are far above the mean.
    const u32 longest = !p->head.has_later ? SPAN_TILE
                                           : max(rl_rough_share(8 * n, segments, SPAN_TILE),
                                                 RL_LEAST_LEFT(SPAN_TILE));
    const u32 blocks = p->head.clears_itself ? rl_copy_few_gaps(p, &pass) : rl_blocks();
    const u64 share = rl_divide_up(segments, blocks), end = min((rl_block() + 1) * share, segments);
    u64 next = rl_block() * share;
    NO_UNROLL
    while (next < end) {
        const rl_extent own =
            rl_extent_of(p, next + rl_thread() < end ? next + rl_thread() : segments, segments, n);
        rl_fill_pack(p, pack, own, longest, n);
        next += pack->taken;
        const u32 most_ranked = pack->live <= THREADS ? 48 : BY_BITS ? 4 : 16;
        const bool is_long =
            rl_thread() < pack->taken && own.size > most_ranked && own.size <= longest;
        const bool by_rank = !rl_block_any(is_long);
        if (pack->live > 0)
            rl_sort_pack(p, &pass, pack, by_rank);
        rl_block_sync();
    }
}
