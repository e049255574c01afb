// What a primitive's file needs in order to describe it.
#ifndef RILL_SRC_PRIMITIVES_PRIMITIVE_H
#define RILL_SRC_PRIMITIVES_PRIMITIVE_H

#include "env/fail.h"
#include "graphs/described_step.h"
#include "src/describe/order.h"
#include "src/plan/plan.h"
#include "src/run/op.h"

// Defines a primitive's public functions, given describe_NAME(). `rill tune` also uses the first.
#define RILL_DEFINE_PRIMITIVE(kind)                                                                \
    rill_status rill_describe_##kind(const void *desc, rill_spec *spec, rill_error *err)           \
    {                                                                                              \
        return describe_##kind(desc, spec, err);                                                   \
    }                                                                                              \
    rill_status rill_##kind##_create(const rill_##kind##_desc *desc, const rill_env *env,          \
                                     rill_op **out, rill_error *err)                               \
    {                                                                                              \
        return rill_create(rill_describe_##kind, desc, env, out, err);                             \
    }                                                                                              \
    rill_status rill_##kind##_determinism(const rill_##kind##_desc *desc, rill_determinism *out,   \
                                          rill_error *err)                                         \
    {                                                                                              \
        return rill_query_determinism(rill_describe_##kind, desc, out, err);                       \
    }                                                                                              \
    rill_status rill_pipeline_##kind(rill_pipeline *pipeline, const char *name,                    \
                                     const rill_##kind##_desc *desc, const rill_args *args)        \
    {                                                                                              \
        return rill_add_described_step(pipeline, name, rill_describe_##kind, desc, args);          \
    }

// The members of a description that say what is summed, and how.
#define RILL_SUMS_OF(desc)                                                                         \
    ((rill_sum_desc){ (desc)->value, (desc)->output, (desc)->accumulator, (desc)->combine })

// Those that say what is sorted, and how.
#define RILL_SORTING_OF(desc, descending)                                                          \
    ((rill_sorting){ (desc)->key, (desc)->value, (desc)->index, (desc)->less, (desc)->bits,        \
                     descending })

#endif
