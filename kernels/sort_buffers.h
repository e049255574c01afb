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

DEVICE bool rl_sorts_in_place(const rl_params *p)
{
    void *const *data = p->head.data;
    return !PICKS_TOP && ((KEYS_DENSE && data[RL_KEYS] == data[RL_KEYS_OUT]) ||
                          (VALUES_DENSE && data[RL_VALUES] == data[RL_VALUES_OUT]));
}

// A pass over the inputs has no array for one that is a view.
DEVICE void rl_use_inputs(const rl_params *p, rl_pass *pass)
{
    pass->keys = KEYS_RAW ? (const rl_key *)p->head.data[RL_KEYS] : (const rl_key *)0;
    pass->values = VALUES_RAW ? (const rl_value *)p->head.data[RL_VALUES] : (const rl_value *)0;
}

#define rl_get_key(p, pass, second, i, x) (*(x) = (pass)->keys[i])

#define rl_puts_plain_keys(pass) (KEYS_OUT_RAW || !(pass)->is_last)
#define rl_puts_plain_values(pass) (VALUES_OUT_RAW || !(pass)->is_last)
#define rl_keys_to(p, pass) (pass)->keys_to
#define rl_values_to(p, pass) (pass)->values_to

// Wider items would crowd out of the cache the sectors that are half written.
DEVICE void rl_prefetch_keys(const rl_pass *pass, u64 first, u32 count)
{
    if (sizeof(rl_key) <= 4 && !HAS_VALUES)
        rl_prefetch_range(pass->keys, sizeof(rl_key), first, rl_live(first, count, pass->outputs));
}

#if !PICKS_TOP
#define rl_store_sorted_key rl_store_keys_out
#define rl_store_sorted_value rl_store_values_out
#define rl_report_top(p, n) ((void)0)
#define rl_wanted_from(p, i) UINT64_MAX
#endif

// Defines rl_put_key() or rl_put_value().
// NOLINTBEGIN(bugprone-macro-parentheses): types cannot take them.
#define RL_DEFINE_PUT(item, is_raw)                                                                \
    DEVICE void rl_put_##item(const rl_params *p, const rl_pass *pass, u64 i, IN(rl_##item) x)     \
    {                                                                                              \
        if (!(is_raw) && pass->is_last) {                                                          \
            rl_store_sorted_##item(p, i, pass->outputs, x);                                        \
        } else if (STREAMS && sizeof x == _Alignof(rl_##item) && sizeof x >= 4 &&                  \
                   sizeof x <= 16) {                                                               \
            rl_chunk chunk;                                                                        \
            memcpy(&chunk, &x, min(sizeof x, sizeof chunk));                                       \
            rl_store_streaming(&pass->item##s_to[i], chunk, sizeof x);                             \
        } else {                                                                                   \
            RL_COPY(rl_##item, pass->item##s_to[i], x);                                            \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)
RL_DEFINE_PUT(key, KEYS_OUT_RAW)
#if HAS_VALUES
RL_DEFINE_PUT(value, VALUES_OUT_RAW)
#else
#define rl_put_value(p, pass, i, x) ((void)sizeof(x))
#endif

// All of so many `threads` call, each with its own `start` below that.
DEVICE void rl_copy_items(const rl_params *p, const rl_pass *pass, u64 first, u32 size, u32 start,
                          u32 threads)
{
    enum {
        AT_ONCE = SPAN / 2 + 1
    };
    NO_UNROLL
    for (u32 done = start; done < size; done += AT_ONCE * threads) {
        rl_key keys[AT_ONCE];
        rl_value values[AT_ONCE];
        UNROLL
        for (u32 k = 0; k < AT_ONCE; k++) {
            const u64 i = first + min(done + k * threads, size - 1);
            keys[k] = pass->keys[i];
            if (HAS_VALUES)
                values[k] = pass->values[i];
        }
        UNROLL
        for (u32 k = 0; k < AT_ONCE && done + k * threads < size; k++) {
            rl_put_key(p, pass, first + done + (u64)k * threads, keys[k]);
            rl_put_value(p, pass, first + done + (u64)k * threads, values[k]);
        }
    }
}
