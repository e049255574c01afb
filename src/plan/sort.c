// Plans sorts. Small ones rank items within tiles, and then among them. Large ones divide the items
// into buckets first.
#include "src/plan/sort.h"

enum {
    FAN_BITS_OF_TILES = 5,
    FAN_BITS_OF_ITEMS = 2,
    MOST_BYTES_BY_BITS = 16,
    MOST_RANKED =
        16 * 256 * 5, // Above this, the extra comparisons cost more than the launches saved.
    ROOM_FOR_TWO_TILES = 104 * 1024,
};

bool rill_sorts_by_bits(const rill_shape *shape)
{
    return shape->key_bits > 0 && shape->key.size <= MOST_BYTES_BY_BITS &&
           shape->value.size <= MOST_BYTES_BY_BITS;
}

static bool by_buckets(const rill_variant *variant)
{
    return variant->kernels[RILL_FINISH_KERNEL] != RILL_NO_KERNEL;
}

// The lists take the same room for any tile, so narrow items need long ones.
rill_rung rill_largest_sort_rung(const rill_shape *shape)
{
    const bool by_bits = rill_sorts_by_bits(shape);
    const uint32_t bytes = shape->key.size + shape->value.size;
    return (rill_rung){ RILL_MAX_COUNT,
                        by_bits || bytes < 4 ? 512 : 256,
                        !by_bits && bytes == 1 ? 32 : 16,
                        256,
                        -1,
                        true };
}

// The rungs for buckets end where their tiles would need a second level.
static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    rungs[0] = (rill_rung){ 512 * 3, 512, 2, 128, -1, false };
    rungs[1] = (rill_rung){ MOST_RANKED, 256, 4, 64, -1, false };
    rungs[2] = (rill_rung){ 5 << 16, 512, 4, 96, -1, true };
    rungs[3] = (rill_rung){ 5 << 18, 1024, 8, 128, -1, true };
    rungs[4] = rill_largest_sort_rung(shape);
}

// Follows RL_ROOM_FOR in kernels/staged.h.
static rill_layout room_for(uint64_t tile, rill_layout item)
{
    const uint64_t spare = item.size ? 15 / item.size + (item.alignment < item.size) : 0;
    return (rill_layout){ (uint32_t)((tile + spare) * item.size),
                          (uint32_t)rill_max(item.alignment, 16) };
}

rill_layout rill_lay_out_staged(const rill_shape *shape, const rill_variant *variant)
{
    const uint64_t tile = rill_merge_tile(variant);
    const rill_layout keys = room_for(tile, shape->key), values = room_for(tile, shape->value);
    rill_layout staged = keys;
    if (variant->defers)
        staged.size = 0;
    rill_reserve(&staged, variant->defers ? rill_max(keys.size, values.size) : values.size,
                 values.alignment);
    return staged;
}

// Follows rl_tile_shared in kernels/tile_bins.h, which checks the sum.
static void fit_bit_tiles(const rill_shape *shape, rill_variant *variant)
{
    const uint64_t tile = rill_merge_tile(variant), warps = variant->threads / RILL_WARP_SIZE;
    const uint64_t word = sizeof(uint32_t), margins = 2 * RILL_WARP_SIZE;
    const uint64_t entries = tile + margins;
    const uint64_t by_digits = tile + 8 + warps * rill_min(variant->threads, 512);
    variant->defers = shape->value.size > 0 && variant->max_count == RILL_MAX_COUNT &&
                      tile * (shape->key.size + shape->value.size + word) > ROOM_FOR_TWO_TILES;
    rill_layout shared = rill_lay_out_staged(shape, variant);
    rill_reserve(&shared, rill_max(entries * word, by_digits * sizeof(uint16_t)), 16);
    rill_reserve(&shared, 3 * warps * sizeof(uint64_t), sizeof(uint64_t));
    variant->shared_bytes = (uint32_t)rill_round_up(shared.size, shared.alignment);
    const uint64_t words = rill_max(rill_divide_up(shape->key.size, word), 2);
    variant->registers = (uint32_t)rill_clamp(30 + (variant->items | 1) * words, 64, 255);
}

// Follows rl_shared in kernels/sort_counting.h, which checks the sum.
static void fit_ranks(const rill_shape *shape, rill_variant *variant)
{
    const uint32_t bits = shape->key_bits > 32 ? sizeof(uint64_t) : sizeof(uint32_t);
    const rill_layout key = shape->key_bits > 0 ? (rill_layout){ bits, bits } : shape->key;
    rill_layout shared = { 0, 0 };
    rill_reserve(&shared, rill_merge_tile(variant) * key.size, rill_max(key.alignment, 16));
    rill_reserve(&shared, variant->threads * sizeof(uint32_t), sizeof(uint32_t));
    variant->shared_bytes = (uint32_t)rill_round_up(shared.size, shared.alignment);
    variant->registers = (uint32_t)rill_max(variant->registers, 64);
    variant->fan_bits = FAN_BITS_OF_TILES;
    variant->kernels[RILL_SURVEY_KERNEL] = RILL_NO_KERNEL;
}

bool rill_fit_bucket_sort(const rill_shape *shape, rill_variant *variant)
{
    const bool fits = rill_fit_merge_tiles(shape, variant);
    if (rill_sorts_by_bits(shape))
        fit_bit_tiles(shape, variant);
    variant->lesser_shared_bytes = variant->shared_bytes;
    rill_fit_buckets(shape, variant);
    return fits;
}

static bool fit(const rill_shape *shape, rill_variant *variant)
{
    if (variant->max_count > MOST_RANKED)
        return rill_fit_bucket_sort(shape, variant);
    const bool fits = rill_fit_merge_tiles(shape, variant);
    fit_ranks(shape, variant);
    return fits;
}

static bool fit_without_tiles(const rill_shape *shape, rill_variant *variant)
{
    variant->fan_bits = FAN_BITS_OF_ITEMS;
    variant->kernels[RILL_MOVE_KERNEL] = RILL_PLAIN_KERNEL;
    if (rill_uses(shape, RL_OTHER_KEYS))
        variant->kernels[RILL_CLEAR_KERNEL] = variant->kernels[RILL_PREPARE_KERNEL] =
            RILL_PLAIN_KERNEL;
    return rill_fit_levels(shape, variant);
}

void rill_list_sort_files(const rill_variant *variant, const rill_shape *shape,
                          rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    const bool tiles = variant->policy.algorithm == RILL_TILES, buckets = by_buckets(variant);
    const bool bits = rill_sorts_by_bits(shape), counts = tiles && !buckets;
    const bool segments = shape->segments != RILL_NO_SEGMENTS, packs = segments && buckets;
    const bool selects = rill_selects(shape, variant), divides = buckets && !selects;
    const bool levels = divides && (variant->streams || !segments),
               merges = packs || (buckets && !bits);
    const rill_kernel_file all[] = {
        { &rill_text_warp, true },
        { &rill_text_order, true },
        { &rill_text_segments, segments || shape->is.picks_top },
        { &rill_text_top_places, shape->is.picks_top },
        { &rill_text_segment_owners, segments && !buckets },
        { &rill_text_units, true },
        { &rill_text_staged, true },
        { &rill_text_sort_buffers, true },
        { &rill_text_sort_passes, !buckets },
        { &rill_text_board, counts },
        { &rill_text_sort_counting, counts },
        { &rill_text_sort_ranks, !buckets },
        { &rill_text_digits, buckets },
        { &rill_text_span, merges },
        { &rill_text_merge_rounds, merges },
        { bits ? &rill_text_tile_bins : &rill_text_merge_tile, buckets },
        { &rill_text_tile_uneven, buckets && bits },
        { bits ? &rill_text_tile_by_bits : &rill_text_tile_by_merging, buckets },
        { &rill_text_sort_staging, buckets },
        { &rill_text_merge_split, buckets },
        { &rill_text_bucket_state, buckets },
        { &rill_text_bucket_lists, buckets },
        { &rill_text_classify, levels },
        { &rill_text_sample, levels || selects },
        { &rill_text_bucket_sample, levels },
        { &rill_text_bucket_count, levels },
        { &rill_text_bucket_place, divides },
        { &rill_text_bucket_move, levels },
        { &rill_text_bucket_finish, divides },
        { &rill_text_segment_gaps, packs },
        { &rill_text_packs, packs },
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

void rill_add_sort_buffers(const rill_shape *shape, uint64_t count, rill_plan *out)
{
    add_buffers(shape, RL_KEYS_OUT, RL_SORT_KEYS, count * shape->key.size, out);
    add_buffers(shape, RL_VALUES_OUT, RL_SORT_VALUES, count * shape->value.size, out);
}

static void plan_ranks(const rill_request *request, uint32_t resident, rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const bool has_tiles = variant->policy.algorithm == RILL_TILES;
    const uint64_t runs = rill_divide_up(request->count, has_tiles ? rill_merge_tile(variant) : 1);
    const uint32_t blocks = rill_live_grid(
        out, request, rill_divide_up(request->count, has_tiles ? RILL_WARP_SIZE : variant->threads),
        resident);
    out->launches[RILL_MAIN_KERNEL] = (rill_launches){ blocks, 1 };
    out->head.has_later = runs > 1;
    if (runs > 1)
        out->launches[RILL_MOVE_KERNEL] =
            (rill_launches){ blocks, (rill_log2(runs - 1) / variant->fan_bits + 1) | has_tiles };
    if (variant->kernels[RILL_PREPARE_KERNEL] != RILL_NO_KERNEL) {
        out->launches[RILL_CLEAR_KERNEL] = out->launches[RILL_PREPARE_KERNEL] =
            (rill_launches){ blocks, 1 };
        out->head.scratch_offsets[RL_SPLITS] =
            rill_add_scratch(out, request->count * sizeof(uint64_t));
    }
    // A sort of one tile in place draws its tickets late.
    out->board_words = has_tiles ? RL_BOARD_HEAD_WORDS : 0;
    out->head.loops = has_tiles;
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    if (rill_selects(shape, out->variant)) {
        rill_plan_selection(shape, request, resident, out);
        return;
    }
    rill_add_sort_buffers(shape, request->count, out);
    if (by_buckets(out->variant))
        rill_plan_buckets(shape, request, resident, out);
    else
        plan_ranks(request, resident, out);
}

const rill_planner rill_rank_sort_planner = {
    "sort_ranks", rill_tune_levels, fit_without_tiles, rill_list_sort_files, plan, NULL
};
const rill_planner rill_sort_planner = { "sort", tune,
                                         fit,    rill_list_sort_files,
                                         plan,   &rill_rank_sort_planner };
