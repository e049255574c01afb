// Selection and partition.
#ifndef RILL_SELECT_H
#define RILL_SELECT_H

#include <rill/op.h>

// Copies the `values` that pass to `values_out`, which may be the same array, in input order. Uses
// `count_out` and `out_capacity`.
typedef struct rill_select_desc {
    const rill_type *value; // Required.
    const rill_type *flag;  // Set this to test `flags` instead of the values.
    const char *keep;       // An operator over the value or flag `x`, and `i`. NULL keeps nonzero.
    // Also copy the other values, in input order, to `rejected_out`. Uses `rejected_count_out` and
    // `rejected_capacity`.
    bool partition;
    bool unordered; // Allow any output order, which is faster. Needs RILL_NOT_GUARANTEED.
    rill_views views;
    rill_options options;
} rill_select_desc;

RILL_API rill_status rill_select_create(const rill_select_desc *desc, const rill_env *env,
                                        rill_op **out, rill_error *err);
RILL_API rill_status rill_select_determinism(const rill_select_desc *desc, rill_determinism *out,
                                             rill_error *err);

#endif
