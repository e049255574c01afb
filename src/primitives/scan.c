#include "src/primitives/primitive.h"

#include <rill/scan.h>

static rill_status describe_scan(const rill_scan_desc *desc, rill_spec *spec, rill_error *err)
{
    rill_begin_spec(spec, desc->key ? "scan_by_key" : "scan", &rill_prefix_planner, &desc->views,
                    &desc->options);
    spec->shape.is.exclusive = desc->exclusive;
    spec->shape.values_in_place = true;
    const rill_status status = rill_use_sums(spec, RILL_SUMS_OF(desc), err);
    if (status != RILL_OK)
        return status;
    if (desc->key)
        return rill_use_runs(spec, desc->key, desc->equal, err);
    if (desc->equal)
        return rill_refuse(err, "equal is set, expected NULL, since key is NULL");
    spec->shape.total = rill_layout_of(spec->views[RL_VALUES_OUT].item);
    return RILL_OK;
}

RILL_DEFINE_PRIMITIVE(scan)
