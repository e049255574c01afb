// Reduction over some axes of an array of any shape and strides.
#ifndef RILL_AXIS_REDUCE_H
#define RILL_AXIS_REDUCE_H

#include <rill/op.h>

// Reduces `values`, which `args.axes` describes in place of a count, to an item of `values_out` for
// each index along the axes that are kept.
//
// One output's items are numbered as if the reduced axes nested by the first input's strides, the
// longest outermost and the earlier axis on a tie. The output is what a reduce gives for the items
// in that order. RILL_ARG_MIN and RILL_ARG_MAX write such a number to `index_out`, which is laid
// out as `values_out` is.
//
// `views.values.map` maps each item first. To map several inputs, make that view a zip: each of its
// columns is an input, with strides of its own. A view's `i` is the position that its strides give,
// or the first input's for the zip, and its `n` is how many items the array or the output has.
typedef struct rill_axis_reduce_desc {
    const rill_type *value;       // Required.
    const rill_type *output;      // As in rill_reduce_desc.
    const rill_type *accumulator; // As in rill_reduce_desc.
    const char *combine;          // As in rill_reduce_desc.
    rill_views views;
    // `max_count` bounds the items and the outputs. If it is set, positions must stay below 2^31
    // unless it is 2^32 or more.
    rill_options options;
} rill_axis_reduce_desc;

RILL_API rill_status rill_axis_reduce_create(const rill_axis_reduce_desc *desc, const rill_env *env,
                                             rill_op **out, rill_error *err);
RILL_API rill_status rill_axis_reduce_determinism(const rill_axis_reduce_desc *desc,
                                                  rill_determinism *out, rill_error *err);

#endif
