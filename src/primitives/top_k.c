#include "src/primitives/primitive.h"

#include <inttypes.h>
#include <rill/top_k.h>

static rill_status describe_top_k(const rill_top_k_desc *desc, rill_spec *spec, rill_error *err)
{
    rill_begin_spec(spec, "top_k", &rill_top_k_planner, &desc->views, &desc->options);
    if (desc->max_k > RILL_MAX_COUNT)
        return rill_fail(err, RILL_LIMIT_EXCEEDED, "max_k is %" PRIu64 ", and the limit is 2^40",
                         desc->max_k);
    rill_shape *shape = &spec->shape;
    shape->is.picks_top = true;
    shape->is.unordered = desc->unsorted;
    shape->max_k = desc->max_k ? desc->max_k : RILL_MAX_COUNT;
    shape->segments = desc->rows ? RILL_EQUAL_LENGTHS : RILL_NO_SEGMENTS;
    shape->bounded_length = desc->rows ? RILL_ROW_ITEMS : RILL_INPUT_ITEMS;
    if (desc->unsorted)
        rill_weaken(spec, RILL_NOT_GUARANTEED,
                    "`unsorted` leaves the output in no fixed order. Clear it");
    return rill_use_sorting(spec, RILL_SORTING_OF(desc, !desc->smallest), err);
}

RILL_DEFINE_PRIMITIVE(top_k)
