// Plans the prefix engine by tiles.
#include "src/plan/plan.h"

enum {
    FAN = 1 << RL_FAN_BITS
};

static const rill_rung *rungs(const rill_shape *shape)
{
    (void)shape;
    static const rill_rung table[] = {
        { 1 << 15, 256, 16, -1, 0 },
        { 1 << 21, 256, 64, -1, 0 },
        { RILL_MAX_COUNT, 256, 128, 4096, 0 },
    };
    return table;
}

// Rows whose length is an even number of 16-byte chunks would start in the same banks.
static uint32_t reserve_rows(rill_layout *shared, const rill_variant *variant, rill_layout item)
{
    const uint32_t row = variant->items * item.size;
    const uint32_t alignment = (uint32_t)rill_max(item.alignment, row % 16 == 0 ? 16 : 1);
    const uint32_t pitch = row + (row > 0 && row % 32 == 0 ? alignment : 0);
    rill_reserve(shared, (uint64_t)variant->threads * pitch, alignment);
    return pitch;
}

// Follows rl_shared in kernels/tile.h, which checks the sum.
static bool fit(const rill_shape *shape, rill_variant *variant)
{
    const rill_layout partial = rill_partial_layout(shape);
    const uint64_t warps = variant->threads / RILL_WARP_SIZE, word = sizeof(uint64_t);
    const uint64_t tile = (uint64_t)variant->threads * variant->items;
    const uint64_t wide = rill_max(partial.alignment, word);
    rill_layout shared = { 0, 0 };
    variant->key_pitch = reserve_rows(&shared, variant, shape->key);
    rill_reserve(&shared, (1 + (shape->is.sums && shape->is.compacts)) * (uint64_t)shape->key.size,
                 shape->key.alignment);
    variant->value_pitch = reserve_rows(&shared, variant, shape->value);
    rill_reserve(&shared, warps * partial.size, partial.alignment);
    rill_reserve(&shared, 2 * word * RL_MAX_LEVELS, wide);
    rill_reserve(&shared, shape->is.sums * RL_MAX_DEPTH * (partial.size + UINT64_C(1)), wide);
    rill_reserve(&shared, (2 + warps) * word, wide);
    rill_reserve(&shared, shape->is.compacts * (tile + tile / 16 + 2) * sizeof(uint16_t), 2);
    variant->shared_bytes = (uint32_t)rill_round_up(shared.size, shared.alignment);
    variant->registers = partial.size <= 4    ? 48
                         : partial.size <= 8  ? 64
                         : partial.size <= 16 ? 128
                                              : 255;
    return partial.size <= RILL_MAX_PARTIAL_BYTES;
}

static void list_files(const rill_shape *shape, rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    const rill_traits *is = &shape->is;
    const rill_kernel_file all[] = {
        { &rill_text_warp, true },        { &rill_text_board, true },
        { &rill_text_combine, is->sums }, { &rill_text_partial, is->sums },
        { &rill_text_sweep, is->sums },   { &rill_text_counts, is->compacts },
        { &rill_text_stage, true },       { &rill_text_lookback, true },
        { &rill_text_tile, true },        { &rill_text_emit, true },
        { &rill_text_prefix, true },
    };
    memcpy(files, all, sizeof all);
}

// Follows rl_summary_index() in kernels/lookback.h.
static uint64_t board_words(const rill_shape *shape, uint64_t tiles)
{
    uint64_t nodes = 0;
    for (; tiles > 0; tiles /= FAN)
        nodes += (tiles | (FAN - 1)) + 1;
    return RL_BOARD_HEAD_WORDS +
           nodes * (shape->is.compacts + shape->is.run_lengths + rill_partial_words(shape));
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const uint64_t tile = (uint64_t)variant->threads * variant->items;
    // A total is the prefix at the position after the last item.
    const uint64_t tiles = rill_max(rill_divide_up(request->count + request->has_total, tile), 1);
    const uint32_t blocks = rill_grid(out, tiles, request->has_live_count ? resident : UINT64_MAX);
    out->launches[RILL_MAIN_KERNEL].blocks = blocks;
    if (tiles == 1)
        return;
    out->board_words = board_words(shape, tiles);
    out->head.loops = blocks < tiles;
    out->head.any_order = shape->is.unordered && !shape->is.partitions &&
                          tiles < UINT64_C(1) << (64 - RL_CURSOR_SHIFT);
    if (variant->policy.tiles.prefetch_kib > 0)
        out->head.prefetch_tiles =
            (uint32_t)rill_divide_up((uint64_t)variant->policy.tiles.prefetch_kib * 1024,
                                     tile * (shape->key.size + shape->value.size));
}

const rill_planner rill_prefix_planner = { "prefix", rungs, fit, list_files, plan };
