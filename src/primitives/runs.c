#include "src/primitives/primitive.h"

#include <rill/runs.h>

// Has the operation give each run's first key.
static rill_status use_first_keys(rill_spec *spec, const rill_type *key, const char *equal,
                                  rill_error *err)
{
    spec->shape.is.compacts = true;
    const rill_status status = rill_use_runs(spec, key, equal, err);
    return status == RILL_OK ? rill_use_slot(spec, RL_KEYS_OUT, key, "key", err) : status;
}

static rill_status describe_unique(const rill_unique_desc *desc, rill_spec *spec, rill_error *err)
{
    rill_begin_spec(spec, "unique", &rill_prefix_planner, &desc->views, &desc->options);
    spec->shape.keys_in_place = spec->shape.values_in_place = true;
    const rill_status status = use_first_keys(spec, desc->key, desc->equal, err);
    return status == RILL_OK && desc->value ? rill_use_through(spec, RL_VALUES, desc->value, err)
                                            : status;
}

static rill_status describe_reduce_by_key(const rill_reduce_by_key_desc *desc, rill_spec *spec,
                                          rill_error *err)
{
    rill_begin_spec(spec, "reduce_by_key", &rill_prefix_planner, &desc->views, &desc->options);
    const rill_status status = use_first_keys(spec, desc->key, desc->equal, err);
    return status == RILL_OK ? rill_use_sums(spec, RILL_SUMS_OF(desc), err) : status;
}

static rill_status describe_run_length(const rill_run_length_desc *desc, rill_spec *spec,
                                       rill_error *err)
{
    rill_begin_spec(spec, "run_length", &rill_prefix_planner, &desc->views, &desc->options);
    spec->shape.is.run_lengths = true;
    const rill_status status = rill_use_counting_output(spec, desc->length, "length", err);
    return status == RILL_OK ? use_first_keys(spec, desc->key, desc->equal, err) : status;
}

RILL_DEFINE_PRIMITIVE(unique)
RILL_DEFINE_PRIMITIVE(reduce_by_key)
RILL_DEFINE_PRIMITIVE(run_length)
