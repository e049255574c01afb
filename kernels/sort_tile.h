// Loads, sorts and stores one tile of a sort.

// Reads the sort's inputs, or else the pass's buffers. All threads call.
DEVICE void rl_sort_into(const rl_params *p, const rl_pass *pass, bool reads_inputs, u64 first,
                         u32 live)
{
    rl_tile_shared *shared = (rl_tile_shared *)rl_shared_memory();
    const u64 mine = first + rl_thread();
    UNROLL
    for (u32 k = 0; k < SPAN && k * THREADS + rl_thread() < live; k++) {
        const u32 at = k * THREADS + rl_thread();
        const u64 i = mine + (u64)k * THREADS;
        if (!reads_inputs) {
            rl_stage_pair(p, pass, false, i, &shared->keys[at], RL_STAGED_VALUE(shared, at));
            continue;
        }
        RL_STAGE_INPUT(rl_key, keys, RL_KEYS, KEYS_RAW, i, pass->outputs, &shared->keys[at]);
#if HAS_VALUES
        RL_STAGE_INPUT(rl_value, values, RL_VALUES, VALUES_RAW, i, pass->outputs,
                       &shared->values[at]);
#endif
    }
    rl_finish_copies();
    rl_block_sync();
    rl_sort_tile(p, shared, live);
    RL_PUT_TILE(p, pass, shared, RL_SORTED_KEY, first, live)
    rl_block_sync();
}
