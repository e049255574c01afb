#include "src/primitives/primitive.h"

#include <rill/select.h>

static rill_status describe_select(const rill_select_desc *desc, rill_spec *spec, rill_error *err)
{
    rill_begin_spec(spec, desc->partition ? "partition" : "select", &rill_prefix_planner,
                    &desc->views, &desc->options);
    rill_status status = rill_use_slot(spec, RL_VALUES, desc->value, "value", err);
    if (status == RILL_OK && desc->flag)
        status = rill_use_slot(spec, RL_FLAGS, desc->flag, "flag", err);
    const rill_type *tested = desc->flag ? desc->flag : desc->value;
    if (status == RILL_OK)
        status = rill_require_operator(tested, desc->keep, "keep", err);
    if (status != RILL_OK)
        return status;

    spec->keep = desc->keep ? desc->keep : "x != 0";
    spec->shape.is = (rill_traits){ .compacts = true,
                                    .partitions = desc->partition,
                                    .unordered = desc->unordered,
                                    .built_in_test = !desc->keep };
    spec->shape.values_in_place = true;
    if (desc->unordered)
        rill_weaken(spec, RILL_NOT_GUARANTEED,
                    "`unordered` leaves the output's order to timing. Clear it");
    if (desc->partition)
        status = rill_use_slot(spec, RL_REJECTED_OUT, desc->value, "value", err);
    return status == RILL_OK ? rill_use_slot(spec, RL_VALUES_OUT, desc->value, "value", err)
                             : status;
}

RILL_DEFINE_PRIMITIVE(select)
