// From arguments to the parameters of each kernel, whichever way the kernels are then run.
//
// A plan also serves any smaller counts than those it was made for.
#ifndef RILL_SRC_RUN_BIND_H
#define RILL_SRC_RUN_BIND_H

#include "src/run/request.h"

// Room for an image, zeroed and aligned as parameters are. Release it with free().
rl_header *rill_new_image(size_t size);

// A plan that serves whatever arguments device code may bind within the request, and the part of
// its image that no field stores, except for the memory that it needs.
void rill_plan_for_device(const rill_program *program, const rill_facts *facts,
                          rill_request request, const rill_bit_range *bits, rill_plan *plan,
                          rl_header *image);

// A plan and what it was made for. All zero is none.
typedef struct {
    rill_request request;
    rill_plan plan;
    // The rank and flags, the extents, each input's strides and the output's.
    uint64_t axes[1 + RILL_MAX_AXES * (2 + RILL_MAX_INPUTS)];
} rill_planned;

// Plans a launch, checks its arguments, and makes its image. A plan that is already for the same
// request is kept. With `counts_vary`, the plan is one that stays quick for counts far below these.
rill_status rill_bind(const rill_program *program, const rill_facts *facts, const rill_args *args,
                      bool counts_vary, rill_planned *planned, rl_header *image, rill_error *err);

// One launch of one kernel.
typedef struct {
    uint32_t kernel, blocks;
    uint16_t step, steps;
    uint32_t tail_start; // Of the piece of the tail that its parameters carry.
} rill_call;

// Visits a plan's calls in their order, until one fails.
typedef rill_status rill_call_visitor(void *context, const rill_call *call, rill_error *err);
rill_status rill_visit_calls(const rill_launches launches[RILL_KERNELS], rill_call_visitor *visit,
                             void *context, rill_error *err);

typedef struct {
    _Alignas(RILL_PARAMS_ALIGNMENT) char bytes[RILL_MAX_PARAMS_BYTES];
} rill_params;

// The call's launch. Its parameters are the image itself where they can be, and else in `spare`.
rill_kernel_launch rill_launch_of(const rill_program *program, const rill_module *module,
                                  const rill_context *context, const rill_call *call,
                                  rl_header *image, rill_params *spare);

#endif
