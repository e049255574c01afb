// Readies a sort of segments: copies the items that lie in none, and empties the lists.

// From the inputs straight to the outputs.
DEVICE rl_pass rl_whole_pass(const rl_params *p, u64 n)
{
    rl_pass pass = rl_pass_between(p, n, 0, 0, true);
    rl_use_inputs(p, &pass);
    return pass;
}

DEVICE void rl_copy_inputs(const rl_params *p, const rl_pass *pass, u64 first, u64 end, u64 stride)
{
    UNROLL_SOME
    for (u64 i = first; i < end; i += stride) {
        rl_key key;
        rl_value value;
        rl_load_keys(p, i, pass->outputs, &key);
        rl_load_values(p, i, pass->outputs, &value);
        rl_put_key(p, pass, i, key);
        rl_put_value(p, pass, i, value);
    }
}

DEVICE bool rl_has_gaps_to_copy(const rl_pass *pass)
{
    const bool values_stay = !HAS_VALUES || (VALUES_RAW && pass->values == pass->values_to);
    return !PICKS_TOP && !(KEYS_RAW && pass->keys == pass->keys_to && values_stay);
}

// Falling offsets can leave gaps anywhere. Looks at those from `first`, and all threads call.
DEVICE bool rl_offsets_fall(const rl_params *p, u64 first, u64 stride)
{
    const u64 segments = rl_other_live_count(p);
    bool falls = false;
    UNROLL_SOME
    for (u64 s = first; !HAS_ENDS && !EQUAL_LENGTHS && s < segments; s += stride) {
        const rl_bounds bounds = rl_read_bounds(p, s, segments);
        falls |= bounds.end < bounds.begin;
    }
    return rl_block_any(falls);
}

// Copies all but the `covered` items, with all blocks or with this one alone.
DEVICE void rl_copy_around(const rl_params *p, const rl_pass *pass, rl_extent covered,
                           bool is_alone)
{
    const u64 mine = (is_alone ? 0 : (u64)rl_block() * THREADS) + rl_thread();
    const u64 threads = (u64)(is_alone ? 1 : rl_blocks()) * THREADS;
    NO_UNROLL
    for (u32 side = 0; side < 2; side++)
        rl_copy_inputs(p, pass, mine + side * (covered.first + covered.size),
                       side ? pass->outputs : covered.first, threads);
}

// For a launch that also sorts. Where gaps may lie anywhere, the first block copies all and goes on
// alone. Returns how many blocks do. All threads call.
DEVICE u32 rl_copy_few_gaps(const rl_params *p, const rl_pass *pass)
{
    if (!rl_has_gaps_to_copy(pass))
        return rl_blocks();
    const rl_extent none = { 0, 0 },
                    all = rl_extent_of_all(p, rl_other_live_count(p), pass->outputs);
    const bool is_alone = HAS_ENDS || rl_offsets_fall(p, rl_thread(), THREADS);
    if (is_alone ? rl_block() == 0 : all.size < pass->outputs)
        rl_copy_around(p, pass, is_alone ? none : all, is_alone);
    return is_alone ? 1 : rl_blocks();
}

KERNEL(rl_clear)
{
    const rl_params *p = PARAMS;
    const rl_pass pass = rl_whole_pass(p, rl_begin(p));
    if (p->head.has_later && rl_block() == 0 && rl_thread() == THREADS - 1)
        *CONTROL = rl_empty_control(p, pass.outputs);
    if (!rl_has_gaps_to_copy(&pass))
        return;
    // Offsets seldom fall, so a block that sees some do so copies all.
    const rl_extent none = { 0, 0 },
                    all =
                        HAS_ENDS ? none : rl_extent_of_all(p, rl_other_live_count(p), pass.outputs);
    const bool falls =
        rl_offsets_fall(p, (u64)rl_block() * THREADS + rl_thread(), (u64)rl_blocks() * THREADS);
    rl_copy_around(p, &pass, falls ? none : all, falls);
}
