// Plans sorts of segments. Short ones are packed into tiles, and long ones go the way of buckets.
#include "src/plan/sort.h"

enum {
    MOST_WITHOUT_LEVELS = 1 << 18, // Up to here, merging costs less than launches that may be idle.
    PACK_WAVES = 4,
};

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    rungs[0] = (rill_rung){ MOST_WITHOUT_LEVELS, 512, 4, 96, -1, true };
    rungs[1] = (rill_rung){ 1 << 22, 512, 8, 128, -1, true };
    rungs[2] = rill_largest_sort_rung(shape);
}

// Follows rl_pack in kernels/packs.h, which checks the sum. The variant has the size of its tile.
static uint32_t pack_bytes(const rill_shape *shape, const rill_variant *variant)
{
    const uint64_t words = rill_merge_tile(variant) / 32 + 2, threads = variant->threads;
    rill_layout pack = { variant->lesser_shared_bytes,
                         (uint32_t)rill_max(rill_max(shape->key.alignment, shape->value.alignment),
                                            16) };
    rill_reserve(&pack,
                 threads * (sizeof(uint64_t) + sizeof(uint16_t)) + 6 * words + threads / 4 + 20,
                 sizeof(uint64_t));
    return (uint32_t)rill_round_up(pack.size, pack.alignment);
}

static bool fit(const rill_shape *shape, rill_variant *variant)
{
    const bool fits = rill_fit_bucket_sort(shape, variant);
    variant->streams = variant->max_count > MOST_WITHOUT_LEVELS;
    for (uint32_t k = RILL_MAIN_KERNEL; k <= RILL_MOVE_KERNEL; k++)
        variant->kernels[k] = variant->streams ? RILL_TILE_KERNEL : RILL_NO_KERNEL;
    variant->kernels[RILL_CLEAR_KERNEL] = RILL_PLAIN_KERNEL;
    variant->kernels[RILL_PREPARE_KERNEL] = RILL_LESSER_KERNEL;
    variant->lesser_shared_bytes = pack_bytes(shape, variant);
    return fits;
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const uint64_t tile = rill_merge_tile(out->variant), threads = out->variant->threads;
    const uint64_t segments = request->other_count;
    const uint64_t tiles = rill_divide_up(request->count, tile);
    // Small inputs are spread thin, and large ones get several packs to a block.
    const uint64_t useful = rill_clamp(rill_max(tiles / 4, segments / threads / 4), resident,
                                       PACK_WAVES * (uint64_t)resident);
    out->head.has_later = request->longest_segment > tile;
    out->head.clears_itself =
        !out->head.has_later &&
        (shape->is.picks_top || (request->count <= tile && segments <= 4 * threads));
    const uint64_t packs =
        rill_min(segments, rill_max(request->count, segments) / (threads / 8) + 1);
    out->launches[RILL_PREPARE_KERNEL] = (rill_launches){ rill_grid(out, packs, useful), 1 };
    if (!out->head.clears_itself)
        out->launches[RILL_CLEAR_KERNEL] =
            (rill_launches){ shape->is.picks_top ? 1 : rill_grid(out, tiles, resident), 1 };
    if (!out->head.has_later)
        return;
    rill_add_sort_buffers(shape, request->count, out);
    rill_plan_buckets(shape, request, resident, out);
}

const rill_planner rill_segment_sort_planner = {
    "segment_sort", tune, fit, rill_list_sort_files, plan, &rill_rank_sort_planner
};
