// Puts the axes of an array in the order and the form in which kernels walk them.
#ifndef RILL_SRC_PLAN_GEOMETRY_H
#define RILL_SRC_PLAN_GEOMETRY_H

#include "src/plan/plan.h"

#include "kernels/geometry.h"

// As it lies in the tail, of which it may take less.
typedef struct {
    rl_geometry head;
    int64_t strides[RL_MAX_AXES * (RILL_MAX_INPUTS + 1)];
} rill_geometry;

// Fills in all but how the work is divided. There is at least one axis of each kind.
void rill_simplify_axes(const rill_axes *axes, uint32_t inputs, rill_geometry *out);

rl_axis rill_make_divisor(uint64_t extent);

// Hands the geometry to the kernels.
void rill_pass_geometry(const rill_shape *shape, const rill_request *request,
                        const rill_geometry *geometry);

#endif
