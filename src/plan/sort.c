// Plans sorts: sorted tiles, then passes that merge them by rank or along the merge path. Large
// sorts by key value go by radix instead.
#include "src/plan/sort.h"

enum {
    RANKED_FAN_BITS = 2,
    MOST_RADIX_BYTES = 16,
    MOST_RANKED =
        4 * 512 * 9, // Above this, the extra comparisons cost more than the launches saved.
};

static bool by_bits(const rill_shape *shape)
{
    return shape->key_bits > 0 && shape->key.size <= MOST_RADIX_BYTES &&
           shape->value.size <= MOST_RADIX_BYTES;
}

static bool by_radix(const rill_variant *variant)
{
    return variant->kernels[RILL_FINISH_KERNEL] != RILL_NO_KERNEL;
}

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    if (by_bits(shape)) {
        rungs[0] = (rill_rung){ 256 * 5, 256, 4, 64, -1, false };
        rungs[1] = (rill_rung){ MOST_RANKED, 512, 8, 96, -1, false };
        rungs[2] = (rill_rung){ 256 * 512 * 9, 512, 8, 96, -1, false }; // One level may do.
        rungs[3] = (rill_rung){ RILL_MAX_COUNT, 512, 16, 192, -1, true };
    } else {
        rungs[0] = (rill_rung){ MOST_RANKED, 256, 4, 64, -1, false };
        rungs[1] = (rill_rung){ 1 << 19, 256, 8, 128, -1, false };
        rungs[2] = (rill_rung){ 1 << 22, 256, 16, 128, -1, false };
        rungs[3] = (rill_rung){ RILL_MAX_COUNT, 256, 32, 128, -1, false };
    }
}

static void use_radix(const rill_shape *shape, rill_variant *variant)
{
    variant->kernels[RILL_SURVEY_KERNEL] = variant->kernels[RILL_FINISH_KERNEL] = RILL_TILE_KERNEL;
    // Places for each tile would take too much scratch beside tiles that had to shrink, or beside
    // narrow items. Blocks too small for whole digits are not tuned, and so spare no scratch.
    const uint64_t tile_bytes = rill_merge_tile(variant) * (shape->key.size + shape->value.size);
    variant->streams =
        variant->max_count == RILL_MAX_COUNT && (tile_bytes >= 32768 || variant->threads < 256);
    variant->kernels[RILL_PLACE_KERNEL] = variant->streams ? RILL_TILE_KERNEL : RILL_NO_KERNEL;
}

static void merge_by_rank(rill_variant *variant)
{
    variant->fan_bits = RANKED_FAN_BITS;
    variant->registers = (uint32_t)rill_max(variant->registers, 64);
    variant->kernels[RILL_SURVEY_KERNEL] = RILL_NO_KERNEL;
    variant->kernels[RILL_MOVE_KERNEL] = RILL_PLAIN_KERNEL;
}

static bool fit(const rill_shape *shape, rill_variant *variant)
{
    const bool fits = rill_fit_merge_tiles(shape, variant);
    variant->fan_bits = 1;
    if (by_bits(shape))
        rill_fit_bit_tiles(shape, variant);
    if (variant->max_count <= MOST_RANKED)
        merge_by_rank(variant);
    else if (by_bits(shape))
        use_radix(shape, variant);
    return fits;
}

static bool fit_without_tiles(const rill_shape *shape, rill_variant *variant)
{
    merge_by_rank(variant);
    return rill_fit_levels(shape, variant);
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    const bool tiles = variant->policy.algorithm == RILL_TILES, radix = by_radix(variant);
    const bool bits = tiles && by_bits(shape), ranks = variant->fan_bits > 1;
    const rill_kernel_file all[] = {
        { &rill_text_warp, true },
        { &rill_text_order, true },
        { &rill_text_staged, true },
        { &rill_text_sort_buffers, true },
        { bits ? &rill_text_digits : &rill_text_span, tiles },
        { bits ? &rill_text_tile_by_bits : &rill_text_tile_by_merging, tiles },
        { &rill_text_sort_tile, tiles },
        { &rill_text_sort_passes, !radix },
        { ranks ? &rill_text_sort_ranks : &rill_text_merge_path, !radix },
        { &rill_text_radix_state, radix },
        { &rill_text_radix_levels, radix },
        { &rill_text_radix_count, radix },
        { &rill_text_radix_buckets, radix },
        { &rill_text_radix_move, radix },
        { &rill_text_radix_finish, radix },
    };
    memcpy(files, all, sizeof all);
}

// A plain output is the second buffer.
static void add_buffers(const rill_shape *shape, uint32_t slot, uint32_t array, uint64_t bytes,
                        rill_plan *out)
{
    out->head.scratch_offsets[array] = rill_add_scratch(out, bytes);
    out->head.scratch_offsets[array + 1] =
        rill_add_scratch(out, shape->views[slot].is_raw ? 0 : bytes);
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const bool has_tiles = variant->policy.algorithm == RILL_TILES;
    const uint64_t run = has_tiles ? rill_merge_tile(variant) : 1,
                   runs = rill_divide_up(request->count, run);
    const uint32_t item_blocks =
        rill_live_grid(out, request, rill_divide_up(request->count, variant->threads), resident);
    out->launches[RILL_MAIN_KERNEL] =
        (rill_launches){ has_tiles ? rill_live_grid(out, request, runs, resident) : item_blocks,
                         1 };
    if (runs <= 1 && !by_radix(variant))
        return;

    const uint32_t passes = rill_log2(runs - 1) / variant->fan_bits + 1;
    add_buffers(shape, RL_KEYS_OUT, RL_SORT_KEYS, request->count * shape->key.size, out);
    add_buffers(shape, RL_VALUES_OUT, RL_SORT_VALUES, request->count * shape->value.size, out);
    if (by_radix(variant))
        rill_plan_radix(shape, request, resident, out);
    else if (variant->fan_bits > 1)
        out->launches[RILL_MOVE_KERNEL] = (rill_launches){ item_blocks, passes };
    else
        rill_plan_merge_passes(request, passes, resident, out);
}

static const rill_planner by_rank = {
    "sort_ranks", rill_tune_levels, fit_without_tiles, list_files, plan, NULL
};
const rill_planner rill_sort_planner = { "sort", tune, fit, list_files, plan, &by_rank };
