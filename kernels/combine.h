// The rules of combination that every algorithm shares.

// Built-in operators have no effects and cannot fail, so they may run on dead items whose results
// go unused. A user's operator may not.
#define IF_LIVE(condition) (BUILT_IN_COMBINE || (condition))

#if !FINDS_INDEX
// A node of the tree.
typedef rl_value rl_partial;
#define rl_join rl_combine
#endif

// The left fold of the blocks before some item.
typedef struct {
    rl_value sum;
    bool any; // False while nothing has been folded and there is no initial value.
} rl_prefix;

DEVICE bool rl_has_initial(const rl_params *p)
{
    return BUILT_IN_COMBINE || p->head.has_initial;
}

DEVICE void rl_start_prefix(const rl_params *p, rl_prefix *prefix)
{
    RL_COPY(rl_value, prefix->sum, RL_INITIAL(p));
    // By key, the first block holds a head, and so replaces the sum without reading it.
    prefix->any = MARKS_HEADS || rl_has_initial(p);
}

// Folds in the next block. One that holds a head restarts the sum.
DEVICE void rl_append(const rl_params *p, rl_prefix *prefix, IN(rl_value) block, bool has_head)
{
    if (has_head || !prefix->any)
        RL_COPY(rl_value, prefix->sum, block);
    else
        prefix->sum = rl_combine(p, prefix->sum, block);
    prefix->any = true;
}

// Turns a value into a leaf of the tree: the initial value joins each run at its head.
DEVICE void rl_make_leaf(const rl_params *p, rl_value *x, bool is_head)
{
    if (is_head && rl_has_initial(p))
        *x = rl_combine(p, RL_INITIAL(p), *x);
}

#if !REDUCES && !COMPACTS
// The scan that starts an expand fills scratch.
DEVICE void rl_store_scanned(const rl_params *p, u64 i, u64 n, IN(rl_value) x)
{
#if EXPANDS
    RL_SCRATCH(p, rl_value, 0)[i] = x;
#elif SEGMENTED
    if (rl_covered_from(p, i, n) & 1)
        rl_store_values_out(p, i, n, x);
#else
    rl_store_values_out(p, i, n, x);
#endif
}
#endif

// Gives a scan's output for a leaf, from the prefix before it.
DEVICE void rl_scanned(const rl_params *p, const rl_prefix *before, IN(rl_value) leaf, bool is_head,
                       rl_value *out)
{
    if (EXCLUSIVE && is_head)
        RL_COPY(rl_value, *out, RL_INITIAL(p));
    else if (EXCLUSIVE)
        RL_COPY(rl_value, *out, before->sum);
    else if (is_head || !before->any)
        RL_COPY(rl_value, *out, leaf);
    else
        *out = rl_combine(p, before->sum, leaf);
}
