#include "src/plan/plan.h"

#include <inttypes.h>
#include <stdio.h>

const char *const rill_kernel_names[RILL_KERNELS] = { "rl_upload", "rl_clear",  "rl_prepare",
                                                      "rl_main",   "rl_survey", "rl_place",
                                                      "rl_move",   "rl_finish", "rl_climb",
                                                      "rl_pick" };

uint32_t rill_shared_bytes(const rill_variant *variant, uint32_t kernel)
{
    const uint32_t sizes[] = { [RILL_TILE_KERNEL] = variant->shared_bytes,
                               variant->lesser_shared_bytes,
                               variant->pick_shared_bytes };
    return sizes[variant->kernels[kernel]];
}

rill_layout rill_partial_layout(const rill_shape *shape)
{
    if (!shape->is.finds_index)
        return shape->is.sums ? shape->value : (rill_layout){ 0, 0 };
    const uint32_t rank = (uint32_t)rill_max(shape->value.size, sizeof(uint32_t));
    return (rill_layout){ rank + (uint32_t)sizeof(uint64_t), rank };
}

uint64_t rill_partial_words(const rill_shape *shape)
{
    return rill_divide_up(rill_partial_layout(shape).size, sizeof(uint32_t));
}

uint32_t rill_widest_vector(const rill_shape *shape, uint32_t view)
{
    const uint32_t chunk = 16, size = shape->views[view].stored.size;
    if (!rill_is_dense(shape, view))
        return UINT32_MAX;
    return chunk % size == 0 ? chunk / size : 1;
}

bool rill_is_wide(const rill_shape *shape, uint32_t view)
{
    const rill_layout item = shape->views[view].stored;
    return rill_is_dense(shape, view) && item.alignment >= sizeof(uint32_t) && item.size > 16 &&
           item.size <= RILL_MAX_PARTIAL_BYTES;
}

uint64_t rill_add_scratch(rill_plan *plan, uint64_t bytes)
{
    const uint64_t offset = plan->scratch_bytes;
    plan->scratch_bytes += rill_round_up(bytes, RL_SCRATCH_ALIGNMENT);
    return offset;
}

uint32_t rill_grid(const rill_plan *plan, uint64_t tiles, uint64_t useful)
{
    const uint32_t max_blocks = plan->variant->policy.tiles.max_blocks;
    return (uint32_t)rill_clamp(tiles, 1, rill_min(max_blocks ? max_blocks : useful, INT32_MAX));
}

uint32_t rill_live_grid(const rill_plan *plan, const rill_request *request, uint64_t tiles,
                        uint32_t resident)
{
    const uint64_t waves = 2;
    return rill_grid(plan, tiles, request->has_live_count ? waves * resident : UINT64_MAX);
}

rill_request rill_largest_request(const rill_shape *shape, uint64_t count)
{
    static const rill_axes one_item;
    return (rill_request){ .count = count,
                           .other_count = shape->is.bins
                                              ? rill_min(count, rill_most(shape, RILL_OTHER_ITEMS))
                                              : RILL_MAX_COUNT,
                           .longest_segment = count,
                           .k = shape->max_k,
                           .out_capacity = RILL_MAX_COUNT,
                           .bits = shape->key_bits,
                           .axes = &one_item };
}

void rill_make_plan(const rill_shape *shape, const rill_variant *variants, const rill_facts *facts,
                    const rill_request *request, rill_plan *plan)
{
    while (request->count > variants->max_count)
        variants++;
    *plan = (rill_plan){ .variant = variants };
    if (shape->tail.in_scratch) {
        const uint64_t piece = rill_min(shape->tail.layout.size, RILL_TAIL_PIECE_BYTES);
        const uint64_t pieces = rill_divide_up(shape->tail.layout.size, piece);
        plan->launches[RILL_UPLOAD_KERNEL].blocks = 1;
        plan->launches[RILL_UPLOAD_KERNEL].repeats = (uint32_t)pieces;
        rill_add_scratch(plan, pieces * piece);
    }
    const uint32_t resident = variants->resident_blocks * facts->multiprocessors;
    plan->head.resident_blocks = (uint16_t)rill_min(resident, UINT16_MAX);
    variants->planner->plan(shape, request, resident, plan);
    if (plan->scratch_bytes > 0) // A caller's scratch may have any alignment.
        plan->scratch_bytes =
            rill_max(plan->scratch_bytes + RL_SCRATCH_ALIGNMENT - 1, variants->least_scratch);
}

void rill_explain_plan(const rill_shape *shape, const rill_plan *plan, rill_plan_info *out)
{
    const rill_variant *variant = plan->variant;
    *out = (rill_plan_info){ .policy = variant->policy,
                             .scratch_bytes = plan->scratch_bytes,
                             .state_bytes = plan->board_words * sizeof(uint64_t) };
    int length = snprintf(out->text, sizeof out->text,
                          "%s by %s: %zu bytes of scratch, %zu bytes of state\n", shape->name,
                          variant->policy.algorithm == RILL_TILES ? "tiles" : "levels",
                          out->scratch_bytes, out->state_bytes);
    for (uint32_t k = 0; k < RILL_KERNELS; k++) {
        if (plan->launches[k].repeats == 0)
            continue;
        out->launches += plan->launches[k].repeats;
        length += snprintf(out->text + length, sizeof out->text - (size_t)length,
                           "  %" PRIu32 " x %s kernel: %" PRIu32 " blocks of %" PRIu32
                           " threads, %" PRIu32 " items a thread, %" PRIu32 " shared bytes\n",
                           plan->launches[k].repeats,
                           k == RILL_MAIN_KERNEL ? variant->planner->name
                                                 : rill_kernel_names[k] + strlen("rl_"),
                           plan->launches[k].blocks, variant->threads, variant->items,
                           rill_shared_bytes(variant, k));
    }
}
