// A merge as one pass over one pair of runs, which are its two inputs.

typedef struct {
    u64 sizes[2], outputs;
} rl_pass;

DEVICE rl_pass rl_begin_pass(const rl_params *p)
{
    const u64 first = rl_begin(p), second = rl_other_live_count(p);
    const rl_pass pass = { { first, second }, min(first + second, p->head.out_capacity) };
    if (rl_thread() == 0 && rl_block() == 0)
        rl_report_counts(p, first + second, 0);
    return pass;
}

DEVICE rl_pair rl_pair_of(const rl_pass *pass, u64 output)
{
    const rl_pair pair = { { 0, 0 }, { pass->sizes[0], pass->sizes[1] }, 0 };
    return pair;
}

DEVICE void rl_get_key(const rl_params *p, const rl_pass *pass, bool second, u64 i, rl_key *x)
{
    if (second)
        rl_load_other_keys(p, i, pass->sizes[1], x);
    else
        rl_load_keys(p, i, pass->sizes[0], x);
}

DEVICE void rl_get_value(const rl_params *p, const rl_pass *pass, bool second, u64 i, rl_value *x)
{
#if HAS_VALUES
    if (second)
        rl_load_other_values(p, i, pass->sizes[1], x);
    else
        rl_load_values(p, i, pass->sizes[0], x);
#endif
}

#define rl_puts_plain_keys(pass) KEYS_OUT_RAW
#define rl_puts_plain_values(pass) VALUES_OUT_RAW
#define rl_keys_to(p, pass) ((rl_key *)(p)->head.data[RL_KEYS_OUT])
#define rl_values_to(p, pass) ((rl_value *)(p)->head.data[RL_VALUES_OUT])
#define rl_put_key(p, pass, i, x) rl_store_keys_out(p, i, (p)->head.out_capacity, x)
#if HAS_VALUES
#define rl_put_value(p, pass, i, x) rl_store_values_out(p, i, (p)->head.out_capacity, x)
#else
#define rl_put_value(p, pass, i, x) ((void)(x))
#endif
