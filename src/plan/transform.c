// Plans transform and for-each.
#include "src/plan/plan.h"

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    (void)shape;
    rungs[0] = (rill_rung){ 1 << 22, 128, 32, 32, -1, false };
    rungs[1] = (rill_rung){ RILL_MAX_COUNT, 256, 16, 16, -1, false };
}

static bool fit(const rill_shape *shape, rill_variant *variant)
{
    const uint64_t widest =
        rill_min(rill_widest_vector(shape, RL_VALUES), rill_widest_vector(shape, RL_VALUES_OUT));
    variant->vector = widest == UINT32_MAX ? 1 : (uint32_t)rill_min(widest, variant->items);
    variant->registers = 128;
    // A map to a narrow type may not need all of an item.
    const uint32_t input = rill_is_wide(shape, RL_VALUES) ? shape->views[RL_VALUES].stored.size : 0;
    if (rill_is_wide(shape, RL_VALUES_OUT))
        variant->row_bytes = (uint32_t)rill_max(input, shape->views[RL_VALUES_OUT].stored.size) | 4;
    variant->shared_bytes = variant->threads * variant->row_bytes;
    return true;
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)shape;
    files[0] = (rill_kernel_file){ &rill_text_vector, true };
    files[1] = (rill_kernel_file){ &rill_text_wide, variant->row_bytes > 0 };
    files[2] = (rill_kernel_file){ &rill_text_units, variant->row_bytes > 0 };
    files[3] = (rill_kernel_file){ &rill_text_transform, true };
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    (void)shape;
    const uint64_t tiles =
        rill_divide_up(request->count, out->variant->threads * out->variant->items);
    out->launches[RILL_MAIN_KERNEL] =
        (rill_launches){ rill_live_grid(out, request, tiles, resident), 1 };
}

const rill_planner rill_transform_planner = { "transform", tune, fit, list_files, plan, NULL };
