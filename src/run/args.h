// Checks a launch's arguments, and lays them out as kernels read them.
#ifndef RILL_SRC_RUN_ARGS_H
#define RILL_SRC_RUN_ARGS_H

#include "src/describe/shape.h"

// Fills in the fields of `head` that come from `args`, and all of `tail`.
rill_status rill_bind_args(const rill_shape *shape, const rill_args *args, rl_header *head,
                           char *tail, rill_error *err);

// How many items of a slot the launch may touch, given the counts and capacities in `head`.
uint64_t rill_slot_items(const rill_shape *shape, const rl_header *head, uint32_t slot);

// Refuses arrays and results that overlap, except as in-place operations allow.
rill_status rill_check_overlap(const rill_shape *shape, const rill_args *args,
                               const rl_header *head, rill_error *err);

#endif
