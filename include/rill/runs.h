// Operations that give one output for each run of equal neighbouring `keys`. Each writes the run's
// first key to `keys_out`, and uses `count_out` and `out_capacity`.
#ifndef RILL_RUNS_H
#define RILL_RUNS_H

#include <rill/op.h>

// Works in place, keys over keys and values over values. Keys in place cannot be converted.
typedef struct rill_unique_desc {
    const rill_type *key;   // Required.
    const rill_type *value; // Set this to copy each run's first of `values` to `values_out`.
    // An operator over the key `a` and the next key `b`. Required for structs. NULL compares
    // numbers, with -0 equal to +0 and all NaNs equal.
    const char *equal;
    rill_views views;
    rill_options options;
} rill_unique_desc;

RILL_API rill_status rill_unique_create(const rill_unique_desc *desc, const rill_env *env,
                                        rill_op **out, rill_error *err);
RILL_API rill_status rill_unique_determinism(const rill_unique_desc *desc, rill_determinism *out,
                                             rill_error *err);

// Combines each run's `values` into `values_out`. The optional `initial` joins each run once.
typedef struct rill_reduce_by_key_desc {
    const rill_type *key;         // Required.
    const rill_type *value;       // Required.
    const rill_type *output;      // As in rill_reduce_desc.
    const rill_type *accumulator; // As in rill_reduce_desc.
    const char *combine;          // As in rill_reduce_desc.
    const char *equal;            // As in rill_unique_desc.
    rill_views views;
    rill_options options;
} rill_reduce_by_key_desc;

RILL_API rill_status rill_reduce_by_key_create(const rill_reduce_by_key_desc *desc,
                                               const rill_env *env, rill_op **out, rill_error *err);
RILL_API rill_status rill_reduce_by_key_determinism(const rill_reduce_by_key_desc *desc,
                                                    rill_determinism *out, rill_error *err);

// Writes each run's length to `values_out`.
typedef struct rill_run_length_desc {
    const rill_type *key; // Required.
    // An integer type. NULL means u64. A launch whose `count` it cannot hold is refused.
    const rill_type *length;
    const char *equal; // As in rill_unique_desc.
    rill_views views;
    rill_options options;
} rill_run_length_desc;

RILL_API rill_status rill_run_length_create(const rill_run_length_desc *desc, const rill_env *env,
                                            rill_op **out, rill_error *err);
RILL_API rill_status rill_run_length_determinism(const rill_run_length_desc *desc,
                                                 rill_determinism *out, rill_error *err);

#endif
