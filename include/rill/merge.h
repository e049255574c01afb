// Stable merging of two sorted inputs.
#ifndef RILL_MERGE_H
#define RILL_MERGE_H

#include <rill/op.h>

// Merges `keys` and `other_keys` into `keys_out`, taking from the first on ties. Uses
// `other_count`, `other_live_count`, `count_out` and `out_capacity`. `options.max_count` bounds the
// two counts' sum.
//
// Each input is converted to the output's type before it is compared. That defaults to the smallest
// type that holds both inputs' exactly, and must be given where there is none.
typedef struct rill_merge_desc {
    const rill_type *key;       // Required.
    const rill_type *other_key; // NULL means `key`.
    const rill_type *key_out;
    // Set `value` to move `values` and `other_values` with their keys, into `values_out`.
    const rill_type *value, *other_value, *value_out;
    bool descending;  // How both inputs are sorted.
    const char *less; // As in rill_sort_desc. Required for structs.
    rill_views views;
    rill_options options;
} rill_merge_desc;

RILL_API rill_status rill_merge_create(const rill_merge_desc *desc, const rill_env *env,
                                       rill_op **out, rill_error *err);
RILL_API rill_status rill_merge_determinism(const rill_merge_desc *desc, rill_determinism *out,
                                            rill_error *err);

#endif
