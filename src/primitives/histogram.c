#include "src/primitives/primitive.h"

#include <rill/histogram.h>

static rill_status require_number(const rill_type *type, const char *field, rill_error *err)
{
    if (rill_kind_of(type) == RILL_STRUCT)
        return rill_refuse(err, "%s is %s, expected a number type", field, type->name);
    return RILL_OK;
}

static rill_status use_numbers(rill_spec *spec, uint32_t slot, const rill_type *type,
                               const char *field, rill_error *err)
{
    const rill_status status = rill_use_slot(spec, slot, type, field, err);
    return status == RILL_OK ? require_number(type, field, err) : status;
}

static rill_status use_samples(rill_spec *spec, const rill_type *key, const rill_type *edge,
                               rill_error *err)
{
    rill_status status = use_numbers(spec, RL_KEYS, key, "key", err);
    if (status == RILL_OK && edge)
        status = use_numbers(spec, RL_OTHER_KEYS, edge, "edge", err);
    if (status != RILL_OK)
        return status;
    const rill_type *common = edge ? rill_common_type(key, edge) : key;
    if (edge && !common)
        return rill_refuse(err,
                           "edge is %s, expected a type such that one holds both it and %s exactly",
                           edge->name, key->name);
    spec->views[RL_KEYS].working = spec->views[RL_OTHER_KEYS].working = rill_widened(common);
    if (!edge)
        rill_reserve(&spec->shape.tail.layout, sizeof(rill_interval), _Alignof(rill_interval));
    return RILL_OK;
}

static const rill_type *sum_type(const rill_type *weight, const rill_type *output)
{
    const bool is_wide = (weight && weight->size == 8) || output->size == 8;
    if (weight && !rill_is_integer(weight))
        return is_wide ? RILL_F64 : RILL_F32;
    if (!rill_is_integer(output))
        return weight && rill_kind_of(weight) == RILL_SIGNED ? RILL_I64 : RILL_U64;
    if (rill_kind_of(output) == RILL_SIGNED)
        return is_wide ? RILL_I64 : RILL_I32;
    return is_wide ? RILL_U64 : RILL_U32;
}

static rill_status describe_histogram(const rill_histogram_desc *desc, rill_spec *spec,
                                      rill_error *err)
{
    rill_begin_spec(spec, "histogram", &rill_histogram_planner, &desc->views, &desc->options);
    spec->shape.is.bins = true;
    rill_status status = use_samples(spec, desc->key, desc->edge, err);
    if (status == RILL_OK && desc->value)
        status = use_numbers(spec, RL_VALUES, desc->value, "value", err);
    if (status == RILL_OK)
        status = rill_use_output(spec, desc->output, desc->value ? desc->value : RILL_U64, err);
    if (status == RILL_OK)
        status = require_number(spec->views[RL_VALUES_OUT].item, "output", err);
    if (status != RILL_OK)
        return status;

    const rill_type *sum = sum_type(desc->value, spec->views[RL_VALUES_OUT].item);
    spec->views[RL_VALUES_OUT].working = sum;
    spec->views[RL_VALUES].working = desc->value ? sum : NULL;
    spec->shape.sum = rill_layout_of(sum);
    if (!rill_is_integer(sum))
        rill_weaken(spec, RILL_NOT_GUARANTEED,
                    "float weights are added by atomics, in no fixed order. Sort them by bin and "
                    "use reduce-by-key");
    return RILL_OK;
}

RILL_DEFINE_PRIMITIVE(histogram)
