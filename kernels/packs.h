// Starts a sort of segments. A block packs short ones into a tile and sorts them all at once, and
// lists the others for the launches that sort buckets.

#define HEAD_WORDS (SPAN_TILE / 32 + 2)

typedef struct {
    rl_key keys[SPAN_TILE + SPAN + 1];
#if HAS_VALUES
    rl_value values[SPAN_TILE];
    u16 origins[SPAN_TILE];
#endif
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
    const u32 start = rl_block_sum_before(size, pack->sums[0]);
    const u32 index = rl_block_sum_before(size > 0, pack->sums[1]);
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

// Each item counts those of its segment that go ahead of it.
DEVICE void rl_put_by_rank(const rl_params *p, const rl_pass *pass, const rl_pack *pack)
{
    NO_UNROLL
    for (u32 at = rl_thread(); at < pack->live; at += THREADS) {
        const u32 owner = rl_owner_of(pack, at), first = pack->starts[owner],
                  end = pack->starts[owner + 1];
        const rl_comparand x = rl_comparand_of(p, pack->keys[at]);
        u32 place = first;
        UNROLL_SOME
        for (u32 k = first; k < end; k++)
            place += rl_comparand_is_ahead(p, rl_comparand_of(p, pack->keys[k]), x, k < at);
        // A comparator that is no order could rank an item past the end.
        const u64 i = pack->shifts[owner] + min(place, end - 1);
        rl_put_key(p, pass, i, pack->keys[at]);
        rl_put_value(p, pass, i, *RL_STAGED_VALUE(pack, at));
    }
}

// Where two runs meet, only the segment that lies across needs merging. All threads call.
DEVICE void rl_put_by_merging(const rl_params *p, const rl_pass *pass, rl_pack *pack)
{
    const u32 live = pack->live, start = rl_thread() * SPAN;
    const u64 near = (u64)pack->heads[start / 32 + 1] << 32 | pack->heads[start / 32];
    if (start < live)
        rl_sort_span(p, pack->keys, RL_ORIGINS(pack), rl_live_after(start, SPAN, live),
                     near >> start % 32);
    NO_UNROLL
    for (u32 threads = 2; threads <= THREADS && threads / 2 * SPAN < live; threads *= 2) {
        const u32 middle = ((rl_thread() & -threads) + threads / 2) * SPAN;
        const u32 owner = rl_owner_of(pack, min(middle, live - 1));
        const u32 low = pack->starts[owner], high = pack->starts[owner + 1];
        rl_merge_round(p, pack->keys, RL_ORIGINS(pack), threads, live, low, high,
                       low < middle && middle < high && start < high && start + SPAN > low);
    }
    rl_block_sync();
    UNROLL_SOME
    for (u32 at = rl_thread(); at < live; at += THREADS) {
        const u64 i = pack->shifts[rl_owner_of(pack, at)] + at;
        rl_put_key(p, pass, i, pack->keys[at]);
        rl_put_value(p, pass, i, *RL_STAGED_VALUE(pack, RL_ORIGIN(pack, at)));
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
    const u64 share = rl_divide_up(segments, rl_blocks()),
              end = min((rl_block() + 1) * share, segments);
    u64 next = rl_block() * share;
    if (p->head.clears_itself)
        rl_copy_gaps(p, &pass, true);
    rl_report_top(p, n);
    NO_UNROLL
    while (next < end) {
        const rl_extent own =
            rl_extent_of(p, next + rl_thread() < end ? next + rl_thread() : segments, segments, n);
        rl_fill_pack(p, pack, own, longest, n);
        next += pack->taken;
        const u32 most_ranked = pack->live <= 2 * THREADS ? 48 : 12;
        const bool merges = rl_block_any(rl_thread() < pack->taken && own.size > most_ranked &&
                                         own.size <= longest);
        UNROLL_SOME
        for (u32 at = rl_thread(); at < pack->live; at += THREADS) {
            const u64 i = pack->shifts[rl_owner_of(pack, at)] + at;
            rl_stage_key(p, &pass, i, &pack->keys[at]);
            if (HAS_VALUES)
                rl_stage_value(p, &pass, i, RL_STAGED_VALUE(pack, at));
        }
        rl_finish_copies();
        rl_block_sync();
        if (merges)
            rl_put_by_merging(p, &pass, pack);
        else
            rl_put_by_rank(p, &pass, pack);
        rl_block_sync();
    }
}
