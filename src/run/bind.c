#include "src/run/bind.h"

#include "env/trace.h"
#include "env/variables.h"
#include "src/describe/view.h"

#include <inttypes.h>
#include <stdlib.h>

rl_header *rill_new_image(size_t size)
{
    size = rill_round_up(rill_max(size, 1), RILL_PARAMS_ALIGNMENT);
    void *image = aligned_alloc(RILL_PARAMS_ALIGNMENT, size);
    return image ? memset(image, 0, size) : NULL;
}

static uint64_t bits_below(uint32_t end)
{
    return end < 64 ? (UINT64_C(1) << end) - 1 : UINT64_MAX;
}

static void start_header(const rill_shape *shape, const rill_plan *plan, const rill_bit_range *bits,
                         rl_header *head)
{
    const rill_bit_range range = bits ? *bits : (rill_bit_range){ 0, shape->key_bits };
    *head = plan->head;
    head->bit_mask = bits_below(range.end) & ~bits_below(range.first);
    head->first_bit = (uint8_t)(head->bit_mask ? range.first : 0);
}

void rill_plan_for_device(const rill_program *program, const rill_facts *facts,
                          rill_request request, const rill_bit_range *bits, rill_plan *plan,
                          rl_header *image)
{
    request.has_total = program->shape.total.size > 0;
    request.longest_segment = request.count;
    request.out_capacity = RILL_MAX_COUNT;
    request.tail = (char *)image + program->signature.tail_offset;
    rill_make_plan(&program->shape, program->variants, facts, &request, plan);
    start_header(&program->shape, plan, bits, image);
    image->any_order = false; // The launch may be in place.
}

static rill_status refuse_missing(const rill_field *field, const rill_field_note *note,
                                  const char *name, rill_error *err)
{
    if (field->kind == RILL_FIELD_WORD && !note->is_array)
        return rill_refuse(err, "%s is 0, expected a nonzero stride for an output", name);
    if (rill_is_member(field, offsetof(rill_args, initial)))
        return rill_refuse(err, "initial is NULL, expected the result for no items, since the "
                                "operator is not built in");
    return rill_refuse_null(err, name);
}

static rill_status refuse(const rill_program *program, const rill_fault *fault, rill_error *err)
{
    const rill_shape *shape = &program->shape;
    const rill_field *field = &program->signature.fields[fault->field];
    const rill_field_note *notes = program->signature.notes, *note = &notes[fault->field];
    const rill_label name = rill_field_name(shape, note);
    const bool has_view = note->view < RILL_MAX_VIEWS && rill_uses(shape, note->view) &&
                          !shape->views[note->view].is_fixed;
    switch (fault->kind) {
    case RILL_FAULT_MISSING:
        return refuse_missing(field, note, name.text, err);
    case RILL_FAULT_UNUSED:
        return rill_refuse(err, "%s is set, but %s does not use it", name.text,
                           has_view ? rill_view_kind_name(shape->views[note->view].kind)
                                    : "the operation");
    case RILL_FAULT_OVERLAP:
        return rill_refuse(err,
                           "%s overlaps %s, expected separate memory, or where the operation "
                           "works in place the same address and item size",
                           name.text, rill_field_name(shape, &notes[fault->other_field]).text);
    default: // The request has already refused a count that is too large.
        return rill_refuse(err, "%s is %#" PRIx64 ", expected an address aligned to %u bytes",
                           name.text, fault->word, field->alignment);
    }
}

// Not inlined, which would put its large text on the stack of every launch.
__attribute__((noinline)) static void log_plan(const rill_shape *shape, const rill_planned *planned)
{
    rill_plan_info info;
    rill_explain_plan(shape, &planned->plan, &info);
    rill_log("plan for %" PRIu64 " items: %.*s", planned->request.count, (int)strlen(info.text) - 1,
             info.text);
}

// Copies words to `*kept` and moves that on. Returns whether they were there already.
static bool keep_words(uint64_t **kept, const void *words, size_t count)
{
    const bool are_same = count == 0 || memcmp(*kept, words, count * sizeof **kept) == 0;
    if (!are_same)
        memcpy(*kept, words, count * sizeof **kept);
    *kept += count;
    return are_same;
}

// The same for all that the axes say, which the caller may have changed where it lies.
static bool keep_axes(const rill_shape *shape, const rill_axes *axes, uint64_t *kept)
{
    const uint64_t form = (uint64_t)axes->reduced << 32 | axes->rank << 2 |
                          (axes->strides != NULL) << 1 | (axes->out_strides != NULL);
    const size_t rank = axes->rank, outputs = rank - (size_t)__builtin_popcount(axes->reduced);
    bool are_same = keep_words(&kept, &form, 1);
    are_same &= keep_words(&kept, axes->extents, rank);
    are_same &=
        keep_words(&kept, axes->strides, axes->strides ? rank * rill_input_count(shape) : 0);
    return keep_words(&kept, axes->out_strides, axes->out_strides ? outputs : 0) && are_same;
}

rill_status rill_bind(const rill_program *program, const rill_facts *facts, const rill_args *args,
                      bool counts_vary, rill_planned *planned, rl_header *image, rill_error *err)
{
    const rill_signature *signature = &program->signature;
    rill_request request;
    const rill_status status = rill_make_request(program, args, &request, err);
    if (status != RILL_OK)
        return status;
    request.has_live_count |= counts_vary;
    request.tail = (char *)image + signature->tail_offset;
    const bool keeps_axes =
        !request.axes || keep_axes(&program->shape, request.axes, planned->axes);
    planned->request.axes = request.axes;
    if (!planned->plan.variant || !keeps_axes ||
        memcmp(&planned->request, &request, sizeof request) != 0) {
        memcpy(&planned->request, &request, sizeof request);
        rill_make_plan(&program->shape, program->variants, facts, &request, &planned->plan);
        if (rill_get_switches().logs)
            log_plan(&program->shape, planned);
    }
    start_header(&program->shape, &planned->plan, args->bits, image);
    // Out of order, a tile could overwrite items that another has not read.
    image->any_order &= args->values != args->values_out;
    const rill_fault fault = rill_bind_fields(signature->form, signature->fields, args,
                                              (char *)image, &(rill_field_set){ 0 });
    if (fault.kind != RILL_NO_FAULT)
        return refuse(program, &fault, err);
    return args->range ? rill_check_range(&program->shape, args->range, err) : RILL_OK;
}

// Has the kernels from `first` up to `end` take turns.
static inline rill_status take_turns(const rill_launches *all, uint32_t first, uint32_t end,
                                     rill_call_visitor *visit, void *context, rill_error *err)
{
    rill_status status = RILL_OK;
    for (uint32_t step = 0, steps = 1; step < steps; step++) {
        for (uint32_t id = first; id < end && status == RILL_OK; id++) {
            const rill_launches *launches = &all[id];
            steps = (uint32_t)rill_max(steps, launches->repeats);
            if (step >= launches->repeats)
                continue;
            const rill_call call = { id, launches->blocks, (uint16_t)step,
                                     (uint16_t)launches->repeats,
                                     id == RILL_UPLOAD_KERNEL ? step * RILL_TAIL_PIECE_BYTES : 0 };
            status = visit(context, &call, err);
        }
    }
    return status;
}

rill_status rill_visit_calls(const rill_launches launches[RILL_KERNELS], rill_call_visitor *visit,
                             void *context, rill_error *err)
{
    rill_status status = RILL_OK;
    for (uint32_t first = 0, end = 0; first < RILL_KERNELS && status == RILL_OK; first = end) {
        end = first == RILL_MAIN_KERNEL ? RILL_FINISH_KERNEL : first + 1;
        if (first == RILL_MAIN_KERNEL || launches[first].repeats > 0)
            status = take_turns(launches, first, end, visit, context, err);
    }
    return status;
}

// Of each of the program's kernels' parameters.
static uint32_t params_size(const rill_program *program)
{
    const rill_signature *signature = &program->signature;
    return (uint32_t)rill_min(signature->image_size,
                              signature->tail_offset + RILL_TAIL_PIECE_BYTES);
}

rill_kernel_launch rill_launch_of(const rill_program *program, const rill_module *module,
                                  const rill_context *context, const rill_call *call,
                                  rl_header *image, rill_params *spare)
{
    const uint32_t size = params_size(program), tail = program->signature.tail_offset;
    const uint32_t piece = tail + call->tail_start;
    image->step = call->step;
    image->steps = call->steps;
    if (call->tail_start > 0) {
        memcpy(spare->bytes, image, size);
        memcpy(spare->bytes + tail, (const char *)image + piece,
               rill_min(program->signature.image_size - piece, size - tail));
    }
    return (rill_kernel_launch){ .kernel = &module->kernels[call->kernel],
                                 .blocks = call->blocks,
                                 .params = call->tail_start > 0 ? (void *)spare : image,
                                 .params_size = size,
                                 .overlaps = true,
                                 .seed = context->env.target.seed,
                                 .facts = &context->facts };
}
