// What a reduce carries up its tree: the accumulator, or for arg-min and arg-max a rank and an
// index.

#if FINDS_INDEX

// A greater rank wins: the value's bits, made to order as unsigned, with NaN above all.
typedef struct {
    rl_rank rank;
    u32 index_low, index_high; // Halves, since padding would have to be moved too.
} rl_partial;

#define RANK_SIGN ((rl_rank)((rl_rank)1 << (8 * sizeof(rl_value) - 1)))
#define RANK_ALL ((rl_rank)(RANK_SIGN | (RANK_SIGN - 1)))
#define RANK_FLIP ((rl_rank)((VALUE_IS_SIGNED ? RANK_SIGN : 0) ^ (FINDS_MIN ? RANK_ALL : 0)))

// Reverses the order of negative floats, and is its own inverse.
DEVICE rl_rank rl_straighten(rl_rank bits)
{
    return VALUE_IS_FLOAT && (bits & RANK_SIGN) ? bits ^ (RANK_SIGN - 1) : bits;
}

DEVICE rl_rank rl_bits_of(rl_value x)
{
    rl_rank bits = 0;
    memcpy(&bits, &x, sizeof x);
    return bits;
}

DEVICE u64 rl_index_of(rl_partial x)
{
    return (u64)x.index_high << 32 | x.index_low;
}

DEVICE void rl_make_partial(IN(rl_value) x, u64 i, rl_partial *out)
{
    out->rank = VALUE_IS_FLOAT && x != x ? RANK_ALL : rl_straighten(rl_bits_of(x)) ^ RANK_FLIP;
    out->index_low = (u32)i;
    out->index_high = (u32)(i >> 32);
}

DEVICE void rl_shift_index(rl_partial *x, u64 by)
{
    const u64 i = rl_index_of(*x) + by;
    x->index_low = (u32)i;
    x->index_high = (u32)(i >> 32);
}

DEVICE rl_partial rl_join(const rl_params *p, rl_partial a, rl_partial b)
{
    return b.rank > a.rank || (b.rank == a.rank && rl_index_of(b) < rl_index_of(a)) ? b : a;
}

// Whether `x` is the item that the extreme of some items came from, or an equal one.
DEVICE bool rl_is_extreme(rl_value x, rl_value extreme)
{
    return rl_bits_of(x) == rl_bits_of(extreme) || (VALUE_IS_FLOAT && x != x);
}

// Writes the output `at` of `outputs`, for items whose indices start at `first`, if there are
// `any`.
DEVICE void rl_finish_reduce(const rl_params *p, const rl_partial *total, bool any, u64 first,
                             u64 at, u64 outputs)
{
    rl_value x = RL_INITIAL(p);
    if (any) {
        const bool is_nan = VALUE_IS_FLOAT && total->rank == RANK_ALL;
        const rl_rank bits = is_nan ? RANK_SIGN - 1 : rl_straighten(total->rank ^ RANK_FLIP);
        memcpy(&x, &bits, sizeof x);
    }
    if (!VALUES_OUT_DENSE || p->head.data[RL_VALUES_OUT])
        rl_store_values_out(p, at, outputs, x);
    ((i64 *)p->head.total_out)[(i64)at] = any ? (i64)(rl_index_of(*total) - first) : -1;
}

#else

#define rl_shift_index(x, by) ((void)0)

DEVICE void rl_make_partial(IN(rl_value) x, u64 i, rl_partial *out)
{
    RL_COPY(rl_value, *out, x);
}

DEVICE void rl_finish_reduce(const rl_params *p, const rl_partial *total, bool any, u64 first,
                             u64 at, u64 outputs)
{
    if (any)
        rl_store_values_out(p, at, outputs, rl_combine(p, RL_INITIAL(p), *total));
    else
        rl_store_values_out(p, at, outputs, RL_INITIAL(p));
}

#endif
