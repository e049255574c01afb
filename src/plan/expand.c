// Plans expand. Lengths first go through the prefix engine, into scratch.
#include "src/plan/plan.h"

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    if (!shape->segments)
        *rungs++ = (rill_rung){ 1 << 18, 256, 4, 64, -1, false };
    *rungs = (rill_rung){ RILL_MAX_COUNT, 256, 16, 128, -1, false };
}

// Follows rl_expand_shared in kernels/expand.h, which checks the sum.
static bool fit(const rill_shape *shape, rill_variant *variant)
{
    const uint64_t warps = variant->threads / RILL_WARP_SIZE;
    variant->lesser_shared_bytes = (uint32_t)((2 + 2 * warps) * sizeof(uint64_t) +
                                              variant->threads * sizeof(uint32_t) * RL_EXPANDED);
    variant->kernels[RILL_FINISH_KERNEL] = RILL_LESSER_KERNEL;
    if (!shape->segments)
        return rill_prefix_planner.fit(shape, variant);
    variant->kernels[RILL_MAIN_KERNEL] = RILL_NO_KERNEL;
    variant->registers = 40;
    return true;
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    if (shape->segments)
        files[0] = (rill_kernel_file){ &rill_text_warp, true };
    else
        rill_prefix_planner.list_files(variant, shape, files);
    files[RILL_MAX_KERNEL_FILES - 2] = (rill_kernel_file){ &rill_text_counts, true };
    files[RILL_MAX_KERNEL_FILES - 1] = (rill_kernel_file){ &rill_text_expand, true };
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    if (!shape->segments) {
        rill_prefix_planner.plan(shape, request, resident, out);
        out->head.scratch_offsets[0] = rill_add_scratch(out, request->count * sizeof(uint64_t));
    }
    const rill_variant *variant = out->variant;
    const uint64_t outputs = rill_min(request->out_capacity, RILL_MAX_COUNT);
    const uint32_t rows = rill_log2(rill_min(outputs / variant->threads / resident, RL_EXPANDED));
    const uint64_t tiles = rill_divide_up(outputs, (uint64_t)variant->threads << rows);
    out->head.warp_output_bits = rill_log2(RILL_WARP_SIZE) + rows;
    out->launches[RILL_FINISH_KERNEL] =
        (rill_launches){ rill_grid(out, tiles, 4 * (uint64_t)resident), 1 };
}

const rill_planner rill_expand_planner = { "expand", tune, fit, list_files, plan, NULL };
