// Plans search and offsets.
#include "src/plan/plan.h"

enum {
    MOST_WITHOUT_INDEX = 1 << 15,
    MOST_INDEXED_BYTES = 16,
    CACHED_BYTES = 224 * 1024, // Keys that take no more stay in the L1 cache without an index.
    NODE_KEYS = 8,
    MOST_WARPS = 64, // On a multiprocessor.
};

static bool may_index(const rill_shape *shape)
{
    return !shape->is.sorted_needles && !shape->is.searches_rows &&
           shape->key.size <= MOST_INDEXED_BYTES;
}

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    if (shape->is.sorted_needles) {
        rungs[0] = (rill_rung){ 1 << 18, 128, 1, 64, -1, false };
        rungs[1] = (rill_rung){ RILL_MAX_COUNT, 256, 8, 64, -1, false };
    } else {
        rungs[0] = (rill_rung){
            may_index(shape) ? MOST_WITHOUT_INDEX : RILL_MAX_COUNT, 128, 1, 64, -1, false
        };
        rungs[1] = (rill_rung){ RILL_MAX_COUNT, 256, 1, 64, -1, false };
    }
}

static bool fit(const rill_shape *shape, rill_variant *variant)
{
    variant->streams = may_index(shape) && variant->max_count > MOST_WITHOUT_INDEX;
    variant->kernels[RILL_MAIN_KERNEL] = RILL_NO_KERNEL;
    variant->kernels[RILL_SURVEY_KERNEL] = variant->streams ? RILL_PLAIN_KERNEL : RILL_NO_KERNEL;
    variant->kernels[RILL_MOVE_KERNEL] = RILL_TILE_KERNEL;
    variant->shared_bytes = 2 * sizeof(uint64_t);
    variant->registers = 128;
    return true;
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)shape;
    files[0] = (rill_kernel_file){ &rill_text_warp, true };
    files[1] = (rill_kernel_file){ &rill_text_order, true };
    files[2] = (rill_kernel_file){ &rill_text_search_index, variant->streams };
    files[3] = (rill_kernel_file){ &rill_text_search, true };
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const bool by_warps =
        !variant->streams && !variant->policy.tiles.max_blocks &&
        request->count < (uint64_t)MOST_WARPS * resident / variant->resident_blocks;
    out->head.team_bits = by_warps ? rill_log2(RILL_WARP_SIZE) : 0;
    const uint64_t tile =
        by_warps ? variant->threads / RILL_WARP_SIZE : (uint64_t)variant->threads * variant->items;
    const uint64_t tiles = rill_divide_up(request->count + shape->is.finds_offsets, tile);
    out->launches[RILL_MOVE_KERNEL] = (rill_launches){
        by_warps ? rill_grid(out, tiles, tiles) : rill_live_grid(out, request, tiles, resident), 1
    };
    if (!variant->streams)
        return;
    // Follows rl_level_of_index() in kernels/search_index.h.
    const uint64_t lowest = request->count / RL_NEEDLES_PER_INDEXED;
    const uint64_t nodes = lowest / (NODE_KEYS - 1) + 2 * RL_INDEX_LEVELS;
    out->head.scratch_offsets[RL_INDEX] =
        rill_add_scratch(out, nodes * NODE_KEYS * shape->key.size);
    out->head.has_index = request->longest_segment > CACHED_BYTES / shape->key.size;
    out->launches[RILL_SURVEY_KERNEL] =
        (rill_launches){ rill_grid(out, rill_divide_up(lowest, variant->threads), resident),
                         out->head.has_index };
}

const rill_planner rill_search_planner = { "search", tune, fit, list_files, plan, NULL };
