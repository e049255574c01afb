#include "src/primitives/primitive.h"

#include <rill/sort.h>

// An arg-sort is a sort of pairs whose values count and whose keys go nowhere.
static rill_status use_positions(rill_spec *spec, const rill_type *index, rill_error *err)
{
    static const rill_view counting = { .kind = RILL_COUNTING }, discard = { .kind = RILL_DISCARD };
    rill_status status = rill_use_counting_output(spec, index, "index", err);
    spec->views[RL_VALUES_OUT].working = spec->views[RL_VALUES].item =
        spec->views[RL_VALUES].working = index;
    if (status == RILL_OK)
        status = rill_fix_view(spec, RL_VALUES, &counting, err);
    return status == RILL_OK ? rill_fix_view(spec, RL_KEYS_OUT, &discard, err) : status;
}

static rill_status describe_sort(const rill_sort_desc *desc, rill_spec *spec, rill_error *err)
{
    rill_begin_spec(spec, "sort", &rill_sort_planner, &desc->views, &desc->options);
    if (desc->value && desc->index)
        return rill_refuse(err, "value and index are both set, expected at most one");
    if (desc->less && desc->bits)
        return rill_refuse(err, "less and bits are both set, expected at most one");
    spec->shape.keys_in_place = spec->shape.values_in_place = true;
    rill_status status = rill_use_through(spec, RL_KEYS, desc->key, err);
    if (status == RILL_OK && desc->value)
        status = rill_use_through(spec, RL_VALUES, desc->value, err);
    if (status == RILL_OK && desc->index)
        status = use_positions(spec, desc->index, err);
    if (status != RILL_OK)
        return status;
    return desc->less ? rill_use_order(spec, desc->less, desc->descending, err)
                      : rill_use_bit_order(spec, desc->bits, desc->descending, err);
}

RILL_DEFINE_PRIMITIVE(sort)
