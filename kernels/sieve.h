// Spares a top-k most of its sort or its radix select. A sample gives an item that comes a little
// after the k-th, and one read of the input keeps what does not come after that. If too few pass,
// the input stands in for them.

#define SIFTED_ROWS max(min(64U / (u32)(sizeof(rl_key) + HAS_VALUES * sizeof(rl_value)), 16U), 1U)
#define SIFTED (SIFTED_ROWS * WARP_SIZE)

// Of each block, and then of each warp.
#define BLOCK_COUNTS ((u64 *)(SIEVE + 1))
#define WARP_COUNTS (BLOCK_COUNTS + rl_blocks() + (u64)rl_block() * WARPS)

DEVICE bool rl_is_worth_sifting(const rl_params *p, u64 n)
{
    const u64 samples = rl_sieve_samples(n, SPAN_TILE);
    return n >= samples && rl_samples_to_pass(p->head.k, n / samples) < samples;
}

// Finds the last item to pass. The sort is stable, so ties go by position.
KERNEL(rl_clear)
{
    const rl_params *p = PARAMS;
    rl_tile_shared *shared = &((rl_bucket_shared *)rl_shared_memory())->sort;
    const u64 n = rl_begin(p), samples = rl_sieve_samples(n, SPAN_TILE), stretch = n / samples;
    if (!rl_is_worth_sifting(p, n))
        return;
    rl_pass pass = rl_pass_between(p, n, 0, 0, false);
    rl_use_inputs(p, &pass);
    rl_draw_sample(p, &pass, 0, n, (u32)samples, shared);
    rl_block_sync();
    rl_sort_tile(p, shared, shared->keys, (u32)samples, true);
    if (rl_thread() == 0) {
        const u32 rank = (u32)rl_samples_to_pass(p->head.k, stretch) - 1;
        SIEVE->position = rl_sampled_item(p, RL_SORTED_KEY(rank), stretch);
        rl_load_keys(p, SIEVE->position, n, &TABLES->splitters[0]);
    }
}

// Appends those of the `live` items from `first` that pass, at `to` in the odd buffer, and returns
// how many. Every lane calls.
DEVICE u32 rl_sift_rows(const rl_params *p, const rl_pass *pass, rl_comparand last, u64 position,
                        u64 first, bool is_whole, u32 live, u64 to)
{
    const u32 tied = rl_live(first, SIFTED, position + 1);
    rl_key keys[SIFTED_ROWS];
    rl_value values[SIFTED_ROWS];
    memset(values, 0, sizeof values);
#define RL_AT(k) ((k)*WARP_SIZE + rl_lane())
    UNROLL
    for (u32 k = 0; k < SIFTED_ROWS; k++)
        rl_load_near(p, first, is_whole ? RL_AT(k) : min(RL_AT(k), live - 1), pass->outputs,
                     &keys[k]);
    UNROLL
    for (u32 k = 0; HAS_VALUES && k < SIFTED_ROWS; k++)
        if (RL_AT(k) < live && rl_node_of(p, keys[k]) <= last)
            rl_load_values(p, first + RL_AT(k), pass->outputs, &values[k]);
    u32 count = 0;
    UNROLL
    for (u32 k = 0; k < SIFTED_ROWS; k++) {
        const rl_comparand x = rl_node_of(p, keys[k]);
        if (!rl_ballot(x <= last))
            continue;
        const bool passes = RL_AT(k) < live && rl_comparand_is_ahead(p, x, last, RL_AT(k) < tied);
        const u32 lanes = rl_ballot(passes), at = count + rl_lanes_before(lanes);
        if (passes) {
            rl_put_key(p, pass, to + at, keys[k]);
            rl_put_value(p, pass, to + at, values[k]);
        }
        count += rl_popcount(lanes);
    }
    return count;
}

// Leaves what passes of each warp's stretch at the start of that. All threads call.
DEVICE void rl_sift(const rl_params *p, u64 first, u64 end, u64 n)
{
    const rl_pass pass = rl_pass_between(p, n, 0, 1, false);
    const rl_comparand last = rl_node_of(p, TABLES->splitters[0]);
    const u64 position = SIEVE->position;
    u64 count = 0, at = first;
    NO_UNROLL
    for (; rl_ballot(at + SIFTED <= end); at += SIFTED)
        count += rl_sift_rows(p, &pass, last, position, at, true, SIFTED, first + count);
    if (rl_ballot(at < end))
        count += rl_sift_rows(p, &pass, last, position, at, false, (u32)(end - at), first + count);
    if (rl_lane() == 0)
        WARP_COUNTS[rl_warp()] = count;
    rl_block_sync();
    const u64 total = rl_warp_sum_wide(rl_lane() < WARPS ? WARP_COUNTS[rl_lane()] : 0);
    if (rl_thread() == 0)
        BLOCK_COUNTS[rl_block()] = total;
}

// Closes the gaps between the stretches, into the even buffer. Returns how many items there are, or
// 0 if too few. Every lane calls.
DEVICE u64 rl_close_gaps(const rl_params *p, u64 first, u64 n)
{
    u64 all = 0, before = rl_lane() < rl_warp() ? WARP_COUNTS[rl_lane()] : 0;
    UNROLL_SOME
    for (u32 block = rl_lane(); block < rl_blocks(); block += WARP_SIZE) {
        all += BLOCK_COUNTS[block];
        before += block < rl_block() ? BLOCK_COUNTS[block] : 0;
    }
    const u64 count = WARP_COUNTS[rl_warp()];
    all = rl_warp_sum_wide(all);
    before = rl_warp_sum_wide(before);
    if (all < p->head.k)
        return 0;
    rl_pass pass = rl_pass_between(p, n, 1, 0, false);
    pass.keys += first - before;
    pass.values += HAS_VALUES ? first - before : 0;
    NO_UNROLL
    for (u64 done = 0; done < count; done += 1U << 30)
        rl_copy_items(p, &pass, before + done, rl_live(done, 1U << 30, count), rl_lane(),
                      WARP_SIZE);
    return all;
}

// The first launch sifts, and the second closes the gaps.
KERNEL(rl_prepare)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p);
    const u64 stretch = rl_divide_up(n, (u64)rl_blocks() * WARPS * SIFTED) * SIFTED;
    const u64 first = min(((u64)rl_block() * WARPS + rl_uniform_warp()) * stretch, n);
    u64 kept = 0;
    if (rl_is_worth_sifting(p, n) && p->head.step == 0)
        rl_sift(p, first, min(first + stretch, n), n);
    else if (rl_is_worth_sifting(p, n))
        kept = rl_close_gaps(p, first, n);
    if (rl_block() == 0 && rl_thread() == 0)
        SIEVE->kept = kept;
}
