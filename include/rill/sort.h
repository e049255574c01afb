// Stable sorting, by the keys' own order or by a comparator.
#ifndef RILL_SORT_H
#define RILL_SORT_H

#include <rill/op.h>

// Sorts `keys` into `keys_out`. Equal keys keep their order, also when descending, and every key
// keeps its bits. Works in place, keys over keys and values over values.
//
// Numbers order as -inf < ... < -0 = +0 < ... < +inf < NaN, with all NaNs equal. Unless there is a
// `less`, `args.bits` may restrict the comparison to some bits of the key's ordered form: for a
// number, the unsigned integer of its size that orders as it does.
//
// With segments, each is sorted where it lies, and items in none are copied. Positions count from
// the start of the input.
typedef struct rill_sort_desc {
    const rill_type *key;   // Required.
    const rill_type *value; // Set this to move `values` with their keys, into `values_out`.
    // An integer type. Set this instead of `value` to write each sorted key's input position to
    // `values_out`, and no `keys_out`. A launch whose `count` it cannot hold is refused.
    const rill_type *index;
    bool descending;
    // A struct key needs one of these two, and no key takes both.
    const char *less; // An operator: whether the key `a` goes before `b`. A strict weak order.
    const char *bits; // An operator that gives the ordered form of the key `x`, as a u64.
    rill_segments segments;
    rill_views views;
    rill_options options;
} rill_sort_desc;

RILL_API rill_status rill_sort_create(const rill_sort_desc *desc, const rill_env *env,
                                      rill_op **out, rill_error *err);
RILL_API rill_status rill_sort_determinism(const rill_sort_desc *desc, rill_determinism *out,
                                           rill_error *err);

#endif
