// Plans a reduce of segments of rows.
#include "src/plan/plan.h"

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    (void)shape;
    rungs[0] = (rill_rung){ RILL_MAX_COUNT, 256, 1, RILL_MAX_PARTIAL_BYTES, -1, false };
}

// Follows rl_shared in kernels/segment_rows.h, which checks the sum.
static bool fit(const rill_shape *shape, rill_variant *variant)
{
    const uint32_t bytes = rill_partial_layout(shape).size, width = shape->width;
    const uint64_t columns = rill_clamp(RILL_MAX_PARTIAL_BYTES / bytes, 1, RILL_WARP_SIZE);
    variant->fan_bits = rill_log2(rill_min(columns, 2 * width - 1));
    variant->vector = (uint32_t)rill_min(width & -width, bytes <= 4 ? 4 : bytes <= 8 ? 2 : 1);
    variant->shared_bytes = (variant->threads + (RL_MAX_DEPTH << variant->fan_bits)) * bytes;
    variant->registers = bytes <= 8 ? 64 : 128;
    variant->kernels[RILL_PREPARE_KERNEL] = RILL_PLAIN_KERNEL;
    variant->kernels[RILL_FINISH_KERNEL] = RILL_TILE_KERNEL;
    return true;
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)variant;
    (void)shape;
    const rill_kernel_file all[] = {
        { &rill_text_warp, true },     { &rill_text_board, true },
        { &rill_text_combine, true },  { &rill_text_reduction, true },
        { &rill_text_partial, true },  { &rill_text_tree, true },
        { &rill_text_segments, true }, { &rill_text_segment_rows, true },
    };
    memcpy(files, all, sizeof all);
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const uint64_t bytes = rill_partial_layout(shape).size, most_alone = bytes <= 16 ? 32 : 8;
    const uint64_t threads = request->other_count * (shape->width / variant->vector);
    out->launches[RILL_MAIN_KERNEL] = (rill_launches){
        rill_grid(out, rill_divide_up(threads, variant->threads), 2 * (uint64_t)resident), 1
    };
    const uint64_t pieces = request->count / most_alone,
                   piece = (variant->threads >> variant->fan_bits) * most_alone / 2;
    out->head.scratch_offsets[0] = rill_add_scratch(out, (3 * pieces + 1) * sizeof(uint64_t));
    out->head.scratch_offsets[1] =
        rill_add_scratch(out, 2 * request->count / piece * shape->width * bytes);
    if (request->longest_segment <= most_alone)
        return;
    const uint64_t slices = rill_divide_up(shape->width, 1U << variant->fan_bits);
    out->board_words = RL_BOARD_HEAD_WORDS;
    out->head.piece_blocks = rill_grid(out, pieces * slices, 2 * (uint64_t)resident);
    out->launches[RILL_PREPARE_KERNEL] = (rill_launches){
        rill_grid(out, rill_divide_up(request->other_count, variant->threads), resident), 1
    };
    out->launches[RILL_MAIN_KERNEL].blocks += out->head.piece_blocks;
    out->launches[RILL_FINISH_KERNEL] =
        (rill_launches){ rill_grid(out, pieces * slices, resident), 1 };
}

const rill_planner rill_segment_rows_planner = {
    "segment_rows", tune, fit, list_files, plan, NULL
};
