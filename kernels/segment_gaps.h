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

// Copies at least the gaps, before any segment is written. A block that `is_alone` copies all,
// which is quicker than finding them. All threads call.
DEVICE void rl_copy_gaps(const rl_params *p, const rl_pass *pass, bool is_alone)
{
#if !PICKS_TOP
    if (KEYS_RAW && pass->keys == pass->keys_to &&
        (!HAS_VALUES || (VALUES_RAW && pass->values == pass->values_to)))
        return;
    const u64 n = pass->outputs, segments = rl_other_live_count(p);
    const u64 mine = (u64)rl_block() * THREADS + rl_thread(), threads = (u64)rl_blocks() * THREADS;
    rl_extent all = { n, 0 };
    if (!HAS_ENDS && !is_alone)
        all = rl_extent_of_all(p, segments, n);
    bool falls = false;
    UNROLL_SOME
    for (u64 s = mine; !HAS_ENDS && !EQUAL_LENGTHS && !is_alone && s < segments; s += threads) {
        const rl_bounds bounds = rl_read_bounds(p, s, segments);
        falls |= bounds.end < bounds.begin;
    }
    // Falling offsets can leave gaps anywhere. They are rare, so a block that sees some copies all.
    falls = rl_block_any(falls);
    NO_UNROLL
    for (u32 side = 0; side < 2U - falls; side++)
        rl_copy_inputs(p, pass, falls ? rl_thread() : mine + side * (all.first + all.size),
                       side == 0 && !falls ? all.first : n, falls ? THREADS : threads);
#endif
}

KERNEL(rl_clear)
{
    const rl_params *p = PARAMS;
    const rl_pass pass = rl_whole_pass(p, rl_begin(p));
    if (p->head.has_later && rl_block() == 0 && rl_thread() == THREADS - 1)
        *CONTROL = rl_empty_control(p, pass.outputs);
    rl_copy_gaps(p, &pass, false);
}
