// Plans a reduce of segments or along axes, for items that are too large for registers.
#include "src/plan/geometry.h"

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    (void)variant;
    const bool along_axes = shape->is.along_axes;
    const rill_kernel_file all[] = {
        { &rill_text_warp, true },
        { &rill_text_combine, true },
        { &rill_text_reduction, true },
        { &rill_text_segments, !along_axes },
        { &rill_text_vector, along_axes },
        { &rill_text_geometry, along_axes },
        { &rill_text_axis_places, along_axes },
        { &rill_text_reduce_serial, true },
    };
    memcpy(files, all, sizeof all);
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const uint32_t threads = out->variant->threads;
    uint64_t outputs = request->other_count, longest = request->count;
    if (shape->is.along_axes) {
        rill_geometry geometry;
        rill_simplify_axes(request->axes, rill_input_count(shape), &geometry);
        rill_pass_geometry(shape, request, &geometry);
        outputs = geometry.head.outputs;
        longest = geometry.head.length;
    }
    // The stacks together hold about as many items as the input, at most.
    const uint64_t depth = rill_log2(longest) + 2, most = (uint64_t)resident * threads;
    const uint64_t room = rill_min(request->count + depth, most * depth);
    out->head.workers = (uint32_t)rill_clamp(outputs, 1, room / depth);
    out->head.scratch_offsets[0] = rill_add_scratch(out, room * rill_partial_layout(shape).size);
    out->launches[RILL_MAIN_KERNEL] =
        (rill_launches){ (uint32_t)rill_divide_up(out->head.workers, threads), 1 };
}

const rill_planner rill_serial_planner = {
    "serial", rill_tune_levels, rill_fit_levels, list_files, plan, NULL
};
