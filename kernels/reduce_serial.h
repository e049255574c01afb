// Reduces segments or along axes, for items of any size. One thread makes each output, with a stack
// of finished left halves in scratch.

KERNEL(rl_main)
{
    const rl_params *p = PARAMS;
#if ALONG_AXES
    rl_begin(p);
    const u64 outputs = GEOMETRY->outputs;
#else
    const u64 n = rl_begin(p), outputs = rl_other_live_count(p);
#endif
    const u64 mine = (u64)rl_block() * THREADS + rl_thread(), threads = p->head.workers;
    NO_UNROLL
    for (u64 output = mine; mine < threads && output < outputs; output += threads) {
        rl_partial *top = RL_SCRATCH(p, rl_partial, 0) + mine, *const bottom = top;
#if ALONG_AXES
        const rl_position base = rl_locate_output(p, output);
        const u64 size = GEOMETRY->length, at = (u64)(rl_signed_index)base.at[INPUTS];
#else
        const rl_extent extent = rl_extent_of(p, output, outputs, n);
        const u64 size = extent.size, at = output;
#endif
        NO_UNROLL
        for (u64 i = 0; i < size; i++, top += threads) {
            rl_value x;
#if ALONG_AXES
            const rl_position offset = rl_locate_item(p, i);
            rl_load_sum(p, base.at, offset.at, &x);
#else
            rl_load_values(p, extent.first + i, n, &x);
#endif
            rl_make_partial(x, i, top);
            NO_UNROLL
            for (u64 carry = i + 1 < size ? i : ~0UL; top > bottom && (carry & 1); carry >>= 1) {
                top -= threads;
                *top = rl_join(p, *top, top[threads]);
            }
        }
        rl_finish_reduce(p, bottom, size > 0, 0, at, outputs);
    }
}
