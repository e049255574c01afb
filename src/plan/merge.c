// Plans merges: by tiles along the merge path, or by rank.
#include "src/plan/sort.h"

// Up to this many waves of blocks, finding a tile's own splits is quicker than another launch.
enum {
    WAVES_WITHOUT_SPLITS = 4
};

uint64_t rill_merge_tile(const rill_variant *variant)
{
    return (uint64_t)variant->threads * (variant->items | 1);
}

// Follows rl_shared in kernels/merge_tile.h, which checks the sum.
bool rill_fit_merge_tiles(const rill_shape *shape, rill_variant *variant)
{
    const uint64_t span = variant->items | 1, tile = rill_merge_tile(variant);
    rill_layout shared = { 0, 0 };
    rill_reserve(&shared, (tile + span + 1) * shape->key.size, shape->key.alignment);
    rill_reserve(&shared, tile * shape->value.size, shape->value.alignment);
    rill_reserve(&shared, shape->value.size ? tile * sizeof(uint16_t) : 0, sizeof(uint16_t));
    rill_reserve(&shared, 2 * sizeof(uint64_t), sizeof(uint64_t));
    variant->shared_bytes = (uint32_t)rill_round_up(shared.size, shared.alignment);
    const uint64_t words = rill_divide_up(shape->key.size, 4) + (shape->value.size > 0);
    variant->registers = (uint32_t)rill_min(24 + (span + 3) * words, 255);
    variant->kernels[RILL_SURVEY_KERNEL] = RILL_PLAIN_KERNEL;
    variant->kernels[RILL_MOVE_KERNEL] = RILL_TILE_KERNEL;
    return shape->key.size <= RILL_MAX_MERGED_BYTES && shape->value.size <= RILL_MAX_MERGED_BYTES;
}

static void plan_tiles(const rill_request *request, uint32_t resident, rill_plan *plan)
{
    const uint64_t tiles = rill_divide_up(request->count, rill_merge_tile(plan->variant));
    plan->launches[RILL_MOVE_KERNEL] =
        (rill_launches){ rill_live_grid(plan, request, tiles, resident), 1 };
    plan->head.has_splits = tiles > (uint64_t)WAVES_WITHOUT_SPLITS * resident;
    if (plan->head.has_splits)
        plan->launches[RILL_SURVEY_KERNEL] = (rill_launches){
            rill_grid(plan, rill_divide_up(tiles + 1, plan->variant->threads), resident), 1
        };
    // Scratch must not shrink where a larger count takes larger tiles, and so needs no splits.
    const uint64_t splits =
        rill_max(plan->head.has_splits * (tiles + 1), request->count >> 20 << 12);
    plan->head.scratch_offsets[RL_SPLITS] = rill_add_scratch(plan, splits * sizeof(uint64_t));
}

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    (void)shape;
    rungs[0] = (rill_rung){ 1 << 18, 256, 4, 64, -1, false };
    rungs[1] = (rill_rung){ 1 << 22, 256, 16, 128, -1, false };
    rungs[2] = (rill_rung){ RILL_MAX_COUNT, 256, 32, 128, -1, false };
}

static bool fit(const rill_shape *shape, rill_variant *variant)
{
    variant->kernels[RILL_MAIN_KERNEL] = RILL_NO_KERNEL;
    return rill_fit_merge_tiles(shape, variant);
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)shape;
    const bool tiles = variant->policy.algorithm == RILL_TILES;
    const rill_kernel_file all[] = {
        { &rill_text_warp, true },          { &rill_text_counts, true },
        { &rill_text_order, true },         { &rill_text_units, true },
        { &rill_text_staged, true },        { &rill_text_merge_inputs, true },
        { &rill_text_span, tiles },         { &rill_text_merge_tile, tiles },
        { &rill_text_merge_split, tiles },  { &rill_text_merge_path, tiles },
        { &rill_text_merge_ranks, !tiles },
    };
    memcpy(files, all, sizeof all);
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    (void)shape;
    if (out->variant->policy.algorithm == RILL_TILES)
        plan_tiles(request, resident, out);
    else
        out->launches[RILL_MAIN_KERNEL] = (rill_launches){
            rill_grid(out, rill_divide_up(request->count, out->variant->threads), resident), 1
        };
}

static const rill_planner by_rank = {
    "merge_ranks", rill_tune_levels, rill_fit_levels, list_files, plan, NULL
};
const rill_planner rill_merge_planner = { "merge", tune, fit, list_files, plan, &by_rank };
