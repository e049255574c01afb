#include "src/primitives/primitive.h"

#include <rill/sort.h>

static rill_status describe_sort(const rill_sort_desc *desc, rill_spec *spec, rill_error *err)
{
    static const rill_view discard = { .kind = RILL_DISCARD };
    const bool is_whole = desc->segments.kind == RILL_NO_SEGMENTS;
    rill_begin_spec(spec, is_whole ? "sort" : "segmented_sort",
                    is_whole ? &rill_sort_planner : &rill_segment_sort_planner, &desc->views,
                    &desc->options);
    spec->shape.keys_in_place = spec->shape.values_in_place = true;
    rill_status status = rill_use_segments(spec, desc->segments, err);
    if (status == RILL_OK)
        status = rill_use_sorting(spec, RILL_SORTING_OF(desc, desc->descending), err);
    return status == RILL_OK && desc->index ? rill_fix_view(spec, RL_KEYS_OUT, &discard, err)
                                            : status;
}

RILL_DEFINE_PRIMITIVE(sort)
