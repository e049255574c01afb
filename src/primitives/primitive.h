// What a primitive's file needs in order to describe it.
#ifndef RILL_SRC_PRIMITIVES_PRIMITIVE_H
#define RILL_SRC_PRIMITIVES_PRIMITIVE_H

#include "env/fail.h"
#include "src/describe/order.h"
#include "src/plan/plan.h"
#include "src/run/op.h"

// Defines a primitive's public functions, given describe_NAME().
#define RILL_DEFINE_PRIMITIVE(name)                                                                \
    static rill_status describe_any_##name(const void *desc, rill_spec *spec, rill_error *err)     \
    {                                                                                              \
        return describe_##name(desc, spec, err);                                                   \
    }                                                                                              \
    rill_status rill_##name##_create(const rill_##name##_desc *desc, const rill_env *env,          \
                                     rill_op **out, rill_error *err)                               \
    {                                                                                              \
        return rill_create(describe_any_##name, desc, env, out, err);                              \
    }                                                                                              \
    rill_status rill_##name##_determinism(const rill_##name##_desc *desc, rill_determinism *out,   \
                                          rill_error *err)                                         \
    {                                                                                              \
        return rill_query_determinism(describe_any_##name, desc, out, err);                        \
    }

// The members of a description that say what is summed, and how.
#define RILL_SUMS_OF(desc)                                                                         \
    ((rill_sum_desc){ (desc)->value, (desc)->output, (desc)->accumulator, (desc)->combine })

// Those that say what is sorted, and how.
#define RILL_SORTING_OF(desc, descending)                                                          \
    ((rill_sorting){ (desc)->key, (desc)->value, (desc)->index, (desc)->less, (desc)->bits,        \
                     descending })

#endif
