// Makes inputs for any workload, and digests of its outputs, all on the device.
#ifndef RILL_TOOL_TUNE_PROBLEM_H
#define RILL_TOOL_TUNE_PROBLEM_H

#include "src/describe/shape.h"

// Of the keys' distribution, and the lengths of runs and segments, the bins and k.
enum {
    SPREADS = 3
};

typedef struct {
    uint64_t count; // As options.max_count counts.
    uint32_t spread;
} problem;

// Holds one problem at a time.
typedef struct {
    rill_env env;
    char *memory;
    size_t size;
    rill_op *fill, *digest;
    char *outputs, *scratch; // Of that problem. The first end where the second begins.
    rill_interval range;
} workspace;

rill_status open_workspace(const rill_env *env, size_t size, workspace *out, rill_error *error);

// The largest problem for which there is room, with its scratch.
uint64_t most_items(const workspace *self, const rill_shape *shape);

// Queues the filling of the inputs, the same each time, and the clearing of the outputs.
rill_status pose(workspace *self, const rill_shape *shape, problem posed, rill_args *out,
                 rill_error *error);

// Waits for the stream.
rill_status digest_outputs(const workspace *self, uint64_t *out, rill_error *error);

#endif
