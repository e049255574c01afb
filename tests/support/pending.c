// Stands in for the primitives that are declared but not yet written, so that the tests link.
#include <rill/rill.h>

#define PENDING(name)                                                                              \
    rill_status rill_##name##_create(const rill_##name##_desc *desc, const rill_env *env,          \
                                     rill_op **out, rill_error *err)                               \
    {                                                                                              \
        (void)desc, (void)env, (void)out, (void)err;                                               \
        return RILL_INVALID_ARGUMENT;                                                              \
    }                                                                                              \
    rill_status rill_##name##_determinism(const rill_##name##_desc *desc, rill_determinism *out,   \
                                          rill_error *err)                                         \
    {                                                                                              \
        (void)desc, (void)out, (void)err;                                                          \
        return RILL_INVALID_ARGUMENT;                                                              \
    }

#if !__has_include("src/primitives/axis_reduce.c")
PENDING(axis_reduce)
#endif
#if !__has_include("src/primitives/expand.c")
PENDING(expand)
#endif
#if !__has_include("src/primitives/histogram.c")
PENDING(histogram)
#endif
#if !__has_include("src/primitives/top_k.c")
PENDING(top_k)
#endif
