// Plans reduce and the prefix engine by levels.
#include "src/plan/plan.h"

// The copy into scratch, the leaves and the output. Each level of the tree adds one.
enum {
    FIXED_STEPS = 3,
    TALLY_BYTES = 24
};

void rill_tune_levels(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    (void)shape;
    rungs[0] = (rill_rung){ RILL_MAX_COUNT, 128, 1, 0, -1, false };
}

bool rill_fit_levels(const rill_shape *shape, rill_variant *variant)
{
    rill_fit_heads(shape, variant);
    variant->vector = 1;
    variant->registers = 128;
    return true;
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)variant;
    const rill_kernel_file all[] = {
        { &rill_text_warp, shape->segments },
        { &rill_text_segments, shape->segments },
        { &rill_text_segment_heads, shape->segments },
        { &rill_text_combine, shape->is.sums },
        { &rill_text_reduction, shape->is.reduces },
        { &rill_text_counts, shape->is.compacts },
        { &rill_text_levels, true },
    };
    memcpy(files, all, sizeof all);
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const uint64_t positions = request->count + 1;
    const uint32_t item_bytes[RL_LEVEL_ARRAYS] = {
        [RL_LEVEL_KEYS] = shape->key.size,
        [RL_LEVEL_VALUES] = shape->value.size,
        [RL_LEVEL_SUMS] = rill_partial_layout(shape).size,
        [RL_LEVEL_TALLIES] = shape->is.marks_heads || shape->is.compacts ? TALLY_BYTES : 0,
    };
    for (uint32_t k = 0; k < RL_LEVEL_ARRAYS; k++)
        out->head.scratch_offsets[k] = rill_add_scratch(out, positions * item_bytes[k]);
    rill_plan_heads(request, resident, out);
    out->launches[RILL_MAIN_KERNEL].blocks =
        rill_grid(out, rill_divide_up(positions, out->variant->threads), resident);
    out->launches[RILL_MAIN_KERNEL].repeats = FIXED_STEPS + rill_log2(request->count);
}

const rill_planner rill_levels_planner = {
    "levels", rill_tune_levels, rill_fit_levels, list_files, plan, NULL
};
