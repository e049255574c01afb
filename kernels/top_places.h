// Where the items of a top-k go, given their places in the sorted input.

DEVICE u64 rl_row_of(const rl_params *p, u64 i)
{
    if (!SEGMENTED)
        return 0;
    const u64 length = p->head.segment_length;
    return (i | length) >> 32 ? i / max(length, 1UL) : (u32)i / max((u32)length, 1U);
}

// How many items from `i` on are wanted of its row.
DEVICE u64 rl_wanted_from(const rl_params *p, u64 i)
{
    return p->head.k - min(i - rl_row_of(p, i) * p->head.segment_length, p->head.k);
}

DEVICE u64 rl_top_outputs(const rl_params *p, u64 n)
{
    return SEGMENTED ? rl_other_live_count(p) * p->head.k : min(p->head.k, n);
}

DEVICE void rl_report_top(const rl_params *p, u64 n)
{
    if (rl_block() == 0 && rl_thread() == 0 && p->head.count_out)
        *p->head.count_out = rl_top_outputs(p, n);
}

// Defines rl_put_top_key() or rl_put_top_value(), and rl_store_sorted_key() or the same for values.
// NOLINTBEGIN(bugprone-macro-parentheses): types cannot take them.
#define RL_DEFINE_TOP(item, in_row)                                                                \
    DEVICE void rl_put_top_##item(const rl_params *p, u64 row, u64 rank, u64 n, IN(rl_##item) x)   \
    {                                                                                              \
        rl_store_##item##s_out(p, row * p->head.k + rank, rl_top_outputs(p, n), in_row);           \
    }                                                                                              \
                                                                                                   \
    DEVICE void rl_store_sorted_##item(const rl_params *p, u64 i, u64 n, IN(rl_##item) x)          \
    {                                                                                              \
        const u64 row = rl_row_of(p, i), rank = i - row * p->head.segment_length;                  \
        if (rank < p->head.k &&                                                                    \
            (!SEGMENTED || (row < rl_other_live_count(p) && rank < p->head.segment_length)))       \
            rl_put_top_##item(p, row, rank, n, x);                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
RL_DEFINE_TOP(key, x)
#if VALUES_FIXED // They are positions in the whole input.
RL_DEFINE_TOP(value, (rl_value)((u64)x - row * p->head.segment_length))
#elif HAS_VALUES
RL_DEFINE_TOP(value, x)
#else
#define rl_put_top_value(p, row, rank, n, x) ((void)0)
#endif
