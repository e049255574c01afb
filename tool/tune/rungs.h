// What there is to tune, and what the planners can tell of a candidate before it is compiled.
#ifndef RILL_TOOL_TUNE_RUNGS_H
#define RILL_TOOL_TUNE_RUNGS_H

#include "tool/tune/problem.h"
#include "tool/tune/workloads.h"

enum {
    PROBES = 7
};

typedef struct {
    workload work;
    rill_shape shape; // With the rung's `max_count`.
    const rill_planner *planner;
    rill_table_key key;
    rill_tiling by_default, shipped; // The same, unless the shipped table has another.
    problem probes[PROBES];          // From the rung's smallest counts to its largest.
} rung;

// Those of the workload's rungs that the workspace has room for. Returns how many.
uint32_t list_rungs(workload work, const workspace *space, const rill_facts *facts,
                    rung out[RILL_MAX_VARIANTS]);

uint64_t input_bytes(const rung *self, uint64_t count);

// Whether the tiling fits the GPU, needs little more memory than the default, and needs no more
// launches at counts that are too large to time.
bool is_worth_trying(const rung *self, const rill_facts *facts, rill_tiling tiling);

#endif
