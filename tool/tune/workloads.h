// The operations that `rill tune` times, each of which stands for all that share its table keys.
#ifndef RILL_TOOL_TUNE_WORKLOADS_H
#define RILL_TOOL_TUNE_WORKLOADS_H

#include "src/plan/plan.h"

enum {
    WORKLOAD_KINDS = 25,
    MOST_ITEM_BYTES = 128
};

// Flat, so that it can be sent to another process.
typedef struct {
    uint32_t kind;       // The commonest and the quickest to compile come first.
    uint32_t item_bytes; // 1, 2, or a multiple of 4.
} workload;

// False if that kind takes no such items.
bool describe_workload(workload work, rill_shape *shape, const rill_planner **planner);

// Compiles only the rung that ends at `max_count`.
rill_status create_workload(workload work, uint64_t max_count, rill_tiling tiling,
                            const rill_env *env, rill_op **out, rill_error *error);

#endif
