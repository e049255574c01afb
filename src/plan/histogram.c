// Plans histograms.
#include "src/plan/plan.h"

enum {
    // More would leave the L1 cache too little for the loads that are under way.
    MOST_CELL_BYTES = 129 * 1024,
    FEWER_CELL_BYTES = 33 * 1024, // So that the next launch can start beside this one.
    RULE_BYTES = 80,
    LEAST_VECTOR = 4,
};

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    (void)shape;
    rungs[0] = (rill_rung){ 1 << 22, 512, 4, 32, -1, true };
    rungs[1] = (rill_rung){ RILL_MAX_COUNT, 1024, 4, 32, -1, true };
}

// Follows rl_shared in kernels/histogram.h, which checks the sum.
static bool fit(const rill_shape *shape, rill_variant *variant)
{
    const bool has_table =
        rill_uses(shape, RL_OTHER_KEYS) || (shape->key.size == 1 && shape->value.size == 0);
    const uint32_t beside = (has_table ? RL_BIN_TABLE_BYTES : 0) + RULE_BYTES;
    const uint32_t widest = rill_widest_vector(shape, RL_KEYS);
    variant->vector = widest == UINT32_MAX || shape->value.size > 0
                          ? (uint32_t)rill_min(widest, LEAST_VECTOR)
                          : widest;
    variant->cell_bytes =
        (uint32_t)rill_min(variant->room - beside - 1, variant->max_count < RILL_MAX_COUNT
                                                           ? FEWER_CELL_BYTES
                                                           : MOST_CELL_BYTES) /
        1024 * 1024;
    variant->shared_bytes = variant->cell_bytes + beside;
    variant->registers = 64;
    variant->kernels[RILL_CLEAR_KERNEL] = RILL_PLAIN_KERNEL;
    variant->kernels[RILL_FINISH_KERNEL] =
        shape->views[RL_VALUES_OUT].is_raw ? RILL_NO_KERNEL : RILL_PLAIN_KERNEL;
    return true;
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)variant;
    (void)shape;
    const rill_kernel_file all[] = { { &rill_text_board, true },
                                     { &rill_text_vector, true },
                                     { &rill_text_bin_rule, true },
                                     { &rill_text_histogram, true } };
    memcpy(files, all, sizeof all);
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const uint64_t bins = request->other_count, row = (uint64_t)variant->threads * variant->vector;
    const uint64_t cells =
        variant->cell_bytes / (shape->value.size ? shape->sum.size : sizeof(uint32_t));
    const bool is_raw = shape->views[RL_VALUES_OUT].is_raw;
    out->head.scratch_offsets[0] = rill_add_scratch(out, is_raw ? 0 : bins * shape->sum.size);
    // Each block hands in all its bins, and none may count so far that its cells would wrap.
    const uint64_t useful = rill_divide_up(request->count, bins > row && bins < cells ? bins : row);
    const uint64_t most =
        variant->max_count < RILL_MAX_COUNT ? resident / variant->resident_blocks : resident;
    const uint64_t blocks =
        rill_max(rill_grid(out, rill_clamp(useful / 2, rill_min(useful, 32), useful), most),
                 (request->count >> 31) + 1);
    out->head.has_later = useful > 3 || bins >= cells;
    out->launches[RILL_MAIN_KERNEL] =
        (rill_launches){ out->head.has_later ? (uint32_t)blocks : 1, 1 };
    if (!out->head.has_later)
        return;
    const rill_launches over_bins = {
        rill_grid(out, rill_divide_up(bins, variant->threads), resident), 1
    };
    out->head.clears_itself = bins <= UINT64_C(16) * variant->threads;
    if (out->head.clears_itself)
        out->board_words = RL_BOARD_HEAD_WORDS + 1;
    else
        out->launches[RILL_CLEAR_KERNEL] = over_bins;
    if (!is_raw)
        out->launches[RILL_FINISH_KERNEL] = over_bins;
}

const rill_planner rill_histogram_planner = { "histogram", tune, fit, list_files, plan, NULL };
