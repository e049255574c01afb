// A sort's items move between two buffers. The even one is the output, if that is a plain array.

typedef struct {
    u64 outputs;   // Zero in a pass that is not needed.
    u32 doublings; // Of the runs that it reads.
    bool is_last;
    const rl_key *keys;
    rl_key *keys_to;
    const rl_value *values;
    rl_value *values_to;
} rl_pass;

DEVICE void *rl_buffer(const rl_params *p, u32 slot, bool is_raw, u32 array, u32 buffer)
{
    if (buffer % 2 == 1)
        return RL_SCRATCH(p, u8, array);
    if (is_raw)
        return p->head.data[slot];
    return RL_SCRATCH(p, u8, array + 1);
}

DEVICE rl_pass rl_pass_between(const rl_params *p, u64 n, u32 from, u32 to, bool is_last)
{
    const rl_pass pass = {
        n,
        0,
        is_last,
        (const rl_key *)rl_buffer(p, RL_KEYS_OUT, KEYS_OUT_RAW, RL_SORT_KEYS, from),
        (rl_key *)rl_buffer(p, RL_KEYS_OUT, KEYS_OUT_RAW, RL_SORT_KEYS, to),
        (const rl_value *)rl_buffer(p, RL_VALUES_OUT, VALUES_OUT_RAW, RL_SORT_VALUES, from),
        (rl_value *)rl_buffer(p, RL_VALUES_OUT, VALUES_OUT_RAW, RL_SORT_VALUES, to),
    };
    return pass;
}

DEVICE void rl_stage_pair(const rl_params *p, const rl_pass *pass, bool second, u64 i, rl_key *key,
                          rl_value *value)
{
    RL_STAGE(rl_key, key, pass->keys + i);
    if (HAS_VALUES)
        RL_STAGE(rl_value, value, pass->values + i);
}

DEVICE void rl_put_key(const rl_params *p, const rl_pass *pass, u64 i, IN(rl_key) x)
{
    if (!KEYS_OUT_RAW && pass->is_last)
        rl_store_keys_out(p, i, pass->outputs, x);
    else
        RL_COPY(rl_key, pass->keys_to[i], x);
}

#if HAS_VALUES
DEVICE void rl_put_value(const rl_params *p, const rl_pass *pass, u64 i, IN(rl_value) x)
{
    if (!VALUES_OUT_RAW && pass->is_last)
        rl_store_values_out(p, i, pass->outputs, x);
    else
        RL_COPY(rl_value, pass->values_to[i], x);
}
#endif
