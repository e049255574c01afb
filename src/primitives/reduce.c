#include "src/primitives/primitive.h"

#include <rill/reduce.h>

static rill_status describe_reduce(const rill_reduce_desc *desc, rill_spec *spec, rill_error *err)
{
    rill_begin_spec(spec, "reduce", &rill_reduce_planner, &desc->views, &desc->options);
    spec->shape.is.reduces = true;
    return rill_use_sums(spec, RILL_SUMS_OF(desc), err);
}

RILL_DEFINE_PRIMITIVE(reduce)
