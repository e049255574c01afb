// Plans the prefix engine by tiles.
#include "src/plan/plan.h"

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    const bool is_narrow = shape->key.size + shape->value.size <= 4;
    // Output that waits in the L2 cache leaves less of it for prefetching.
    const int32_t prefetch_percent = shape->is.compacts && !shape->is.partitions ? 28 : 18;
    // With two words to a summary, the wider look-back that 2^17 items need is too slow for few.
    if (shape->is.compacts && (shape->is.sums || shape->is.run_lengths))
        *rungs++ = (rill_rung){ 1 << 15, 256, 4, 64, -1, false };
    rungs[0] = (rill_rung){ 1 << 17, 256, 4, 64, -1, false };
    rungs[1] = (rill_rung){ 1 << 19, 256, 16, 128, -1, false };
    rungs[2] = (rill_rung){ 1 << 22, 256, 32, 256, -1, false };
    rungs[3] =
        (rill_rung){ RILL_MAX_COUNT, is_narrow ? 512 : 256, 32, 256, prefetch_percent, false };
}

// Bandwidth decides the largest inputs' time, so they get as many tiles into flight as will fit.
// Latency decides the rest, so they get a whole list, and if they can a look-back of one level.
static void choose_features(const rill_shape *shape, rill_variant *variant)
{
    const rill_traits *is = &shape->is;
    const bool streams = variant->max_count == RILL_MAX_COUNT;
    const uint64_t tiles = variant->max_count / variant->threads / variant->items;
    const uint32_t partial_bytes = rill_partial_layout(shape).size;
    const uint32_t entry_bytes = (is->marks_heads ? shape->key.size : 0) +
                                 (is->run_lengths ? (uint32_t)sizeof(uint32_t) : shape->value.size);
    variant->streams = streams;
    variant->listed = (uint32_t)rill_min(variant->items, streams ? 8 : UINT32_MAX);
    variant->fan_bits = !streams && tiles > RILL_WARP_SIZE && partial_bytes <= 8 ? 7 : 5;
    variant->defers = streams && is->compacts && !is->partitions && entry_bytes <= 16;

    // Shared memory leaves little L1 cache, so a spilled register costs a trip to the L2.
    uint64_t registers =
        partial_bytes <= 4 ? 40 : rill_clamp(6 * (uint64_t)partial_bytes + 8, 64, 255);
    if (!streams || (variant->defers && entry_bytes > 4))
        registers = rill_max(registers, variant->defers ? 48 + 2 * entry_bytes : 64);
    variant->registers = (uint32_t)registers;
}

static void reserve_items(rill_layout *row, uint64_t count, rill_layout item)
{
    const uint64_t bytes = count * item.size;
    rill_reserve(row, bytes, rill_max(item.alignment, bytes % 16 == 0 ? 16 : 1));
}

// Follows rl_row in kernels/stage.h.
static rill_layout lay_out_row(const rill_shape *shape, const rill_variant *variant)
{
    rill_layout row = { 0, 0 };
    reserve_items(&row, variant->items, shape->key);
    reserve_items(&row, variant->items, shape->value);
    rill_reserve(&row, shape->is.compacts * sizeof(uint16_t) * variant->listed, sizeof(uint16_t));
    row.size = (uint32_t)rill_round_up(row.size, row.alignment);
    // Rows whose length is an even number of 16-byte chunks would start in the same banks.
    if (row.size % 32 == 0)
        row.size += row.alignment;
    return row;
}

// Follows rl_past in kernels/tile.h.
rill_layout rill_lay_out_past(const rill_shape *shape)
{
    const rill_layout partial = rill_partial_layout(shape);
    const uint64_t word = sizeof(uint64_t), wide = rill_max(partial.alignment, word);
    rill_layout past = { 0, 0 };
    rill_reserve(&past, 2 * word * RL_MAX_LEVELS, wide);
    rill_reserve(&past, shape->is.sums * RL_MAX_DEPTH * (partial.size + UINT64_C(1)), wide);
    rill_reserve(&past, shape->is.compacts * RL_MAX_LEAD_BLOCKS * (uint64_t)partial.size, wide);
    rill_reserve(&past, 6 * word, wide);
    past.size = (uint32_t)rill_round_up(past.size, wide);
    return past;
}

// Follows rl_shared in kernels/tile.h, which checks the sum.
static bool fit(const rill_shape *shape, rill_variant *variant)
{
    const rill_layout partial = rill_partial_layout(shape);
    const uint64_t warps = variant->threads / RILL_WARP_SIZE, word = sizeof(uint64_t);
    choose_features(shape, variant);
    rill_fit_heads(shape, variant);
    const rill_layout row = lay_out_row(shape, variant);
    variant->row_bytes = row.size;

    rill_layout shared = { variant->threads * row.size, row.alignment };
    const uint64_t neighbours =
        shape->is.marks_heads ? warps + (shape->is.sums && shape->is.compacts) : 0;
    rill_reserve(&shared, neighbours * shape->key.size, shape->key.alignment);
    rill_reserve(&shared, warps * partial.size, partial.alignment);
    const rill_layout past = rill_lay_out_past(shape);
    rill_reserve(&shared, (1 + (uint64_t)variant->defers) * past.size, past.alignment);
    rill_reserve(&shared, (2 + warps) * word, word);
    variant->shared_bytes = (uint32_t)rill_round_up(shared.size, shared.alignment);
    return partial.size <= RILL_MAX_PARTIAL_BYTES;
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)variant;
    const rill_traits *is = &shape->is;
    const rill_kernel_file all[] = {
        { &rill_text_warp, true },
        { &rill_text_board, true },
        { &rill_text_segments, shape->segments },
        { &rill_text_segment_heads, shape->segments },
        { &rill_text_combine, is->sums },
        { &rill_text_partial, is->sums },
        { &rill_text_sweep, is->sums },
        { &rill_text_counts, is->compacts },
        { &rill_text_stage, true },
        { &rill_text_lookback, true },
        { &rill_text_tile, true },
        { &rill_text_summarise, true },
        { &rill_text_scan, !is->compacts },
        { &rill_text_list, is->compacts },
        { &rill_text_lead, is->compacts && (is->sums || is->run_lengths) },
        { &rill_text_units, is->compacts },
        { &rill_text_compact, is->compacts },
        { &rill_text_prefix, true },
    };
    memcpy(files, all, sizeof all);
}

// Follows rl_family_index() in kernels/lookback.h.
uint64_t rill_lookback_words(const rill_shape *shape, const rill_variant *variant, uint64_t tiles)
{
    const uint64_t fan = 1U << variant->fan_bits;
    uint64_t nodes = 0;
    for (; tiles > 0; tiles /= fan)
        nodes += (tiles | (fan - 1)) + 1;
    return RL_BOARD_HEAD_WORDS + nodes * (shape->is.compacts + shape->is.drops +
                                          shape->is.run_lengths + rill_partial_words(shape));
}

void rill_fit_heads(const rill_shape *shape, rill_variant *variant)
{
    if (shape->is.marks_heads && rill_uses(shape, RL_OTHER_KEYS))
        variant->kernels[RILL_CLEAR_KERNEL] = variant->kernels[RILL_PREPARE_KERNEL] =
            RILL_PLAIN_KERNEL;
}

void rill_plan_heads(const rill_request *request, uint32_t resident, rill_plan *plan)
{
    const uint64_t bytes = RL_SEGMENT_BITS_BYTES(request->count), threads = plan->variant->threads;
    if (plan->variant->kernels[RILL_CLEAR_KERNEL] == RILL_NO_KERNEL)
        return;
    plan->head.scratch_offsets[RL_SEGMENT_BITS] = rill_add_scratch(plan, bytes);
    const uint64_t blocks = rill_divide_up(request->other_count, threads);
    plan->head.clears_itself = blocks <= RL_MARKED_AT_ONCE + 1 && bytes <= 256 * threads;
    plan->launches[RILL_CLEAR_KERNEL] =
        (rill_launches){ rill_grid(plan, bytes / 16 / threads, resident),
                         !plan->head.clears_itself };
    plan->launches[RILL_PREPARE_KERNEL] =
        (rill_launches){ plan->head.clears_itself
                             ? 1
                             : (uint32_t)rill_min(rill_grid(plan, blocks, 2 * (uint64_t)resident),
                                                  UINT16_MAX),
                         1 };
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const uint64_t tile = (uint64_t)variant->threads * variant->items;
    // A total is the prefix at the position after the last item.
    const uint64_t tiles = rill_max(rill_divide_up(request->count + request->has_total, tile), 1);
    const uint32_t blocks =
        rill_grid(out, tiles, request->has_live_count || variant->defers ? resident : UINT64_MAX);
    out->launches[RILL_MAIN_KERNEL] = (rill_launches){ blocks, 1 };
    rill_plan_heads(request, resident, out);
    if (tiles == 1)
        return;
    out->board_words = rill_lookback_words(shape, variant, tiles);
    out->head.loops = blocks < tiles;
    out->head.any_order = shape->is.unordered && !shape->is.partitions &&
                          tiles < UINT64_C(1) << (64 - RL_CURSOR_SHIFT);
    if (variant->policy.tiles.prefetch_kib > 0)
        out->head.prefetch_tiles =
            (uint32_t)rill_divide_up((uint64_t)variant->policy.tiles.prefetch_kib * 1024,
                                     tile * (shape->key.size + shape->value.size));
}

const rill_planner rill_prefix_planner = { "prefix",   tune, fit,
                                           list_files, plan, &rill_levels_planner };
