// A sort as passes over sorted runs. The first makes runs of FIRST_RUN items, and each later one
// merges FAN at a time. Items move between two buffers, of which one is the output if that is a
// plain array. The live count decides how many passes are needed, and so which buffer the first
// fills.

#define FAN (1U << FAN_BITS)
#define FIRST_RUN (ITEMS_IN_TILES ? THREADS * (ITEMS | 1) : 1)

typedef struct {
    u64 outputs;   // Zero in a pass that is not needed.
    u32 doublings; // Of the runs that it reads.
    bool is_last;
    const rl_key *keys;
    rl_key *keys_to;
    const rl_value *values;
    rl_value *values_to;
} rl_pass;

DEVICE void *rl_buffer(const rl_params *p, u32 slot, bool is_raw, u32 array, u32 passes_left)
{
    if (passes_left % 2 == 1)
        return p->head.scratch + p->head.scratch_offsets[array];
    if (is_raw)
        return p->head.data[slot];
    return p->head.scratch + p->head.scratch_offsets[array + 1];
}

DEVICE rl_pass rl_pass_of(const rl_params *p, u64 n, u32 merged)
{
    u32 merges = 0;
    while ((u64)FIRST_RUN << FAN_BITS * merges < n)
        merges++;
    const u32 left = merges - merged;
    const rl_pass pass = {
        merged <= merges ? n : 0,
        merged > 0 ? FAN_BITS * (merged - 1) : 0,
        left == 0,
        (const rl_key *)rl_buffer(p, RL_KEYS_OUT, KEYS_OUT_RAW, RL_SORT_KEYS, left + 1),
        (rl_key *)rl_buffer(p, RL_KEYS_OUT, KEYS_OUT_RAW, RL_SORT_KEYS, left),
        (const rl_value *)rl_buffer(p, RL_VALUES_OUT, VALUES_OUT_RAW, RL_SORT_VALUES, left + 1),
        (rl_value *)rl_buffer(p, RL_VALUES_OUT, VALUES_OUT_RAW, RL_SORT_VALUES, left),
    };
    return pass;
}

DEVICE rl_pass rl_begin_pass(const rl_params *p)
{
    return rl_pass_of(p, rl_begin(p), p->head.step + 1U);
}

// The first item of the FAN runs that hold `item`.
DEVICE u64 rl_group_of(const rl_pass *pass, u64 item)
{
    return (item / FIRST_RUN >> (pass->doublings + FAN_BITS) << (pass->doublings + FAN_BITS)) *
           FIRST_RUN;
}

DEVICE rl_pair rl_pair_of(const rl_pass *pass, u64 output)
{
    const u64 run = (u64)FIRST_RUN << pass->doublings, first = rl_group_of(pass, output);
    const u64 middle = min(first + run, pass->outputs), end = min(middle + run, pass->outputs);
    const rl_pair pair = { { first, middle }, { middle - first, end - middle }, first };
    return pair;
}

DEVICE void rl_get_key(const rl_params *p, const rl_pass *pass, bool second, u64 i, rl_key *x)
{
    *x = pass->keys[i];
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
