// Operations on each item alone. Zip several inputs or outputs with a view.
#ifndef RILL_TRANSFORM_H
#define RILL_TRANSFORM_H

#include <rill/op.h>

// values_out[i] = map(values[i]). Works in place when the item sizes are equal.
typedef struct rill_transform_desc {
    const rill_type *value;  // Required.
    const rill_type *output; // As in rill_reduce_desc.
    const char *map;         // An operator over `x` and `i`. NULL copies or converts.
    rill_views views;
    rill_options options;
} rill_transform_desc;

RILL_API rill_status rill_transform_create(const rill_transform_desc *desc, const rill_env *env,
                                           rill_op **out, rill_error *err);
RILL_API rill_status rill_transform_determinism(const rill_transform_desc *desc,
                                                rill_determinism *out, rill_error *err);

// Runs `body` once for each of `values`, in no fixed order.
typedef struct rill_for_each_desc {
    const rill_type *value; // NULL runs over the indices alone, with no `values` and no `x`.
    const char *body;       // Required: statements over `x` and `i`, which act through `state`.
    rill_views views;
    rill_options options;
} rill_for_each_desc;

RILL_API rill_status rill_for_each_create(const rill_for_each_desc *desc, const rill_env *env,
                                          rill_op **out, rill_error *err);
RILL_API rill_status rill_for_each_determinism(const rill_for_each_desc *desc,
                                               rill_determinism *out, rill_error *err);

#endif
