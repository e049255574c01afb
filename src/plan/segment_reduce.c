// Plans a reduce of segments.
#include "src/plan/reduce.h"

#include "kernels/segment_tasks.h"

// Within these, a second launch would cost more than the longest segment's block does.
enum {
    MOST_ITEMS_IN_ONE_LAUNCH = 1 << 20,
    MOST_SEGMENTS_IN_ONE_LAUNCH = 2048,
    MOST_MEAN_TILES = 2,
};

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    (void)shape;
    rungs[0] = (rill_rung){ 1 << 11, 128, 8, 128, -1, false };
    rungs[1] = (rill_rung){ RILL_MAX_COUNT, 256, 32, 128, -1, false };
}

static bool fit(const rill_shape *shape, rill_variant *variant)
{
    variant->kernels[RILL_FINISH_KERNEL] = RILL_TILE_KERNEL;
    return rill_fit_spans(shape, variant);
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)variant;
    (void)shape;
    const rill_text *own[] = { &rill_text_reduce_span,   &rill_text_pieces,
                               &rill_text_segments,      &rill_text_segment_tasks,
                               &rill_text_segment_spans, &rill_text_segment_reduce };
    rill_list_tree_files(files, own, COUNT_OF(own));
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const uint64_t step = (uint64_t)RILL_WARP_SIZE * variant->items, count = request->count;
    const uint64_t tile = (uint64_t)variant->threads * variant->items;
    const uint64_t segments = request->other_count, tasks = rl_most_span_tasks(count, step);
    out->launches[RILL_MAIN_KERNEL] = (rill_launches){ rill_grid(out, segments, resident), 1 };
    out->head.resident_blocks = (uint16_t)rill_min(resident, UINT16_MAX);
    out->head.has_later =
        request->longest_segment > RL_STEPS_ALONE * step &&
        (count > MOST_ITEMS_IN_ONE_LAUNCH || segments > MOST_SEGMENTS_IN_ONE_LAUNCH ||
         count > MOST_MEAN_TILES * tile * segments);
    // Whether or not it is used, since fewer segments may need it where more do not.
    if (count > RL_STEPS_ALONE * step) {
        out->head.scratch_offsets[RL_SPAN_TASKS] =
            rill_add_scratch(out, tasks * sizeof(rl_span_task));
        out->head.scratch_offsets[RL_SPAN_PARTIALS] =
            rill_add_scratch(out, tasks * rill_partial_layout(shape).size);
    }
    if (!out->head.has_later)
        return;
    out->board_words = RL_BOARD_HEAD_WORDS;
    out->launches[RILL_FINISH_KERNEL] =
        (rill_launches){ rill_grid(out, rill_min(count / tile, UINT16_MAX), resident), 1 };
}

const rill_planner rill_segment_reduce_planner = { "segment_reduce", tune, fit,
                                                   list_files,       plan, &rill_serial_planner };
