#include "src/primitives/primitive.h"

#include <rill/scan.h>

static rill_status describe_scan(const rill_scan_desc *desc, rill_spec *spec, rill_error *err)
{
    const bool is_whole = desc->segments.kind == RILL_NO_SEGMENTS;
    rill_begin_spec(spec,
                    desc->key  ? "scan_by_key"
                    : is_whole ? "scan"
                               : "segmented_scan",
                    &rill_prefix_planner, &desc->views, &desc->options);
    spec->shape.is.exclusive = desc->exclusive;
    spec->shape.values_in_place = true;
    rill_status status = rill_use_segments(spec, desc->segments, err);
    if (status == RILL_OK)
        status = rill_use_sums(spec, RILL_SUMS_OF(desc), err);
    if (status != RILL_OK)
        return status;
    if (desc->key && !is_whole)
        return rill_refuse(err, "key and segments are both set, expected at most one");
    if (desc->key)
        return rill_use_runs(spec, desc->key, desc->equal, err);
    if (desc->equal)
        return rill_refuse(err, "equal is set, expected NULL, since key is NULL");
    spec->shape.is.marks_heads = !is_whole;
    spec->shape.total = rill_layout_of(is_whole ? spec->views[RL_VALUES_OUT].item : NULL);
    return RILL_OK;
}

RILL_DEFINE_PRIMITIVE(scan)
