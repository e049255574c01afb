// Plans search and offsets.
#include "src/plan/plan.h"

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    rungs[0] =
        (rill_rung){ shape->is.sorted_needles ? 1 << 18 : RILL_MAX_COUNT, 128, 1, 64, -1, false };
    rungs[1] = (rill_rung){ RILL_MAX_COUNT, 256, 8, 64, -1, false };
}

static bool fit(const rill_shape *shape, rill_variant *variant)
{
    (void)shape;
    variant->shared_bytes = 2 * sizeof(uint64_t);
    variant->registers = 128;
    return true;
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)variant, (void)shape;
    files[0] = (rill_kernel_file){ &rill_text_warp, true };
    files[1] = (rill_kernel_file){ &rill_text_order, true };
    files[2] = (rill_kernel_file){ &rill_text_search, true };
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const uint64_t tile = (uint64_t)out->variant->threads * out->variant->items;
    const uint64_t tiles = rill_divide_up(request->count + shape->is.finds_offsets, tile);
    out->launches[RILL_MAIN_KERNEL] =
        (rill_launches){ rill_live_grid(out, request, tiles, resident), 1 };
}

const rill_planner rill_search_planner = { "search", tune, fit, list_files, plan, NULL };
