#include "src/primitives/primitive.h"

#include <rill/transform.h>

static rill_status describe_transform(const rill_transform_desc *desc, rill_spec *spec,
                                      rill_error *err)
{
    rill_begin_spec(spec, "transform", &rill_transform_planner, &desc->views, &desc->options);
    const rill_status status = rill_use_values(spec, desc->value, desc->output, err);
    if (status != RILL_OK)
        return status;
    const rill_type *output = spec->views[RL_VALUES_OUT].item;
    spec->map = desc->map;
    spec->views[RL_VALUES_OUT].working = desc->map ? rill_widened(output) : desc->value;
    spec->shape.values_in_place = true;
    return desc->map ? RILL_OK : rill_check_conversion(desc->value, output, "output", err);
}

static rill_status describe_for_each(const rill_for_each_desc *desc, rill_spec *spec,
                                     rill_error *err)
{
    rill_begin_spec(spec, "for_each", &rill_transform_planner, &desc->views, &desc->options);
    if (!desc->body)
        return rill_refuse(err, "body is NULL, expected statements over `x` and `i`");
    spec->body = desc->body;
    return desc->value ? rill_use_slot(spec, RL_VALUES, desc->value, "value", err) : RILL_OK;
}

RILL_DEFINE_PRIMITIVE(transform)
RILL_DEFINE_PRIMITIVE(for_each)
