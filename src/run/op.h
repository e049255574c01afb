// The operation object.
#ifndef RILL_SRC_RUN_OP_H
#define RILL_SRC_RUN_OP_H

#include "env/hold.h"
#include "src/compile/module.h"
#include "src/describe/spec.h"

#include <pthread.h>

// What an operation keeps for one stream. cudaStreamPerThread is another on each thread.
typedef struct rill_lane {
    struct rill_lane *next;
    uint64_t stream_id;
    rill_block *boards[2]; // For launches that draw tickets before their turn, and those that loop.
    rill_block *overflow;
} rill_lane;

// The part that copies of an operation have in common.
typedef struct {
    rill_shape shape;
    uint32_t variant_count;
    rill_variant variants[RILL_MAX_VARIANTS];
    rill_module *modules[RILL_MAX_VARIANTS];
    const char *weakness;
} rill_program;

struct rill_op {
    rill_context context;
    rill_program program;
    pthread_mutex_t lock; // Over the rest, and over a launch's calls, which must not interleave.
    rill_lane *lanes;
    rill_block *captured_overflow;
    char tail[]; // Where a launch lays out its values.
};

rill_status rill_create(rill_describe *describe, const void *desc, const rill_env *env,
                        rill_op **out, rill_error *err);
rill_status rill_query_determinism(rill_describe *describe, const void *desc, rill_determinism *out,
                                   rill_error *err);

// Refuses a count that the operation cannot take.
rill_status rill_plan_launch(const rill_op *op, const rill_args *args, rill_plan *plan,
                             rill_error *err);

// Call with the lock held.
rill_status rill_find_lane(rill_op *op, uint64_t stream_id, rill_lane **out, rill_error *err);

#endif
