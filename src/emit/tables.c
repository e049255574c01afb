// Planners do not run on the device, so emitted source carries their plans for a ladder of counts.
#include "src/emit/tables.h"

#include "src/emit/ladder.h"

#include <inttypes.h>
#include <stdlib.h>

// Each rung has a plan for a count from the host, and one for a count on the device.
typedef struct {
    FILE *out;
    const rill_op *op;
    rill_request request;
    const rill_bit_range *bits;
    uint32_t plan_count;

    rill_plan plan;
    rl_header *image;
    uint32_t calls;
} writer;

static void make_plan(writer *self, uint32_t index)
{
    const rill_program *program = self->op->program;
    rill_request request = self->request;
    if (!request.axes) {
        request = rill_largest_request(
            &program->shape, rill_min(rl_rung_capacity(index / 2), program->shape.max_count));
        request.bits = self->request.bits;
    }
    request.has_live_count = index % 2;
    rill_plan_for_device(program, &self->op->context.facts, request, self->bits, &self->plan,
                         self->image);
    self->image->board_words = self->plan.board_words;
}

static rill_status count_call(void *context, const rill_call *call, rill_error *err)
{
    (void)call, (void)err;
    ((writer *)context)->calls++;
    return RILL_OK;
}

static rill_status write_call(void *context, const rill_call *call, rill_error *err)
{
    (void)err;
    const writer *self = context;
    const uint32_t variant = (uint32_t)(self->plan.variant - self->op->program->variants);
    fprintf(self->out, "{%u,%u,%u,%u,%u},", variant * RILL_KERNELS + call->kernel, call->blocks,
            call->step, call->steps, call->tail_start);
    return RILL_OK;
}

static void write_plans(writer *self)
{
    const rill_program *program = self->op->program;
    const uint32_t planned = program->shape.tail.planned_size;
    const uint32_t size = planned ? program->signature.tail_offset + planned : sizeof(rl_header);
    fputs("static __device__ const rl_call calls[] = {\n", self->out);
    for (uint32_t k = 0; k < self->plan_count; k++) {
        make_plan(self, k);
        (void)rill_visit_calls(self->plan.launches, write_call, self, NULL);
        fputc('\n', self->out);
    }
    fprintf(self->out, "};\nstatic __device__ const rl_plan<%u> plans[] = {\n", size);
    for (uint32_t k = 0; k < self->plan_count; k++) {
        const uint32_t first_call = self->calls;
        make_plan(self, k);
        (void)rill_visit_calls(self->plan.launches, count_call, self, NULL);
        fprintf(self->out, "{%u,%u,{", first_call, self->calls);
        for (uint32_t at = 0; at < size; at += sizeof(uint64_t))
            fprintf(self->out, "%#" PRIx64 ",", rill_read_word((const char *)self->image, at));
        fputs("}},\n", self->out);
    }
    fputs("};\n", self->out);
}

// A workspace is aligned, and then holds the board and the scratch. No rung needs less than the
// last.
static void write_workspaces(writer *self)
{
    uint64_t most = 0;
    fputs("static __host__ __device__ size_t workspace_of(uint32_t rung)\n{\n"
          "    static const size_t sizes[] = {",
          self->out);
    for (uint32_t k = 0; k < self->plan_count; k++) {
        make_plan(self, k);
        const uint64_t board =
            rill_round_up(self->plan.board_words * sizeof(uint64_t), RL_SCRATCH_ALIGNMENT);
        most = rill_max(most, board + rill_max(self->plan.scratch_bytes,
                                               board > 0 ? RL_SCRATCH_ALIGNMENT - 1 : 0));
        if (k % 2)
            fprintf(self->out, "%" PRIu64 ",", most);
    }
    fprintf(self->out, "};\n    return sizes[rung < %u ? rung : 0];\n}\n", self->plan_count / 2);
}

static void write_fields(FILE *out, const rill_program *program, const rill_axes *axes)
{
    const rill_signature *signature = &program->signature;
    const rill_capacity most = { RILL_MAX_COUNT, { RILL_MAX_COUNT }, RILL_MAX_COUNT, NULL, axes };
    fprintf(out, "constexpr rill_form form = {%u,%u,%u,true,0,{", signature->form.count,
            signature->form.compared, signature->form.essential);
    for (uint32_t k = 0; k < RILL_ARGS_WORDS; k++)
        fprintf(out, "%#" PRIx32 ",", signature->form.readers[k]);
    fputs("}};\n", out);
    fputs("static __device__ const rill_field fields[] = {\n", out);
    for (uint32_t k = 0; k < signature->form.count; k++) {
        const rill_field f = rill_field_for_device(&signature->fields[k], &most, true);
        fprintf(out, "{%#" PRIx64 ",%" PRIu64 ",%u,%u,%u,%u,%u,%u,%u,%u,%d,%d,%u},\n", f.constant,
                f.extra_bytes, f.to, f.size, f.from, f.alignment, f.kind, f.table, f.length,
                f.needed_by, f.is_unused, f.is_output, f.in_place_of);
    }
    fputs("};\n", out);
}

static void write_kernel_list(FILE *out, const rill_program *program)
{
    fputs("#define RL_EACH_KERNEL(X)", out);
    for (uint32_t v = 0; v < program->variant_count; v++) {
        for (uint32_t k = 0; k < RILL_KERNELS; k++) {
            const rill_kernel *kernel = &program->modules[v]->kernels[k];
            if (kernel->name)
                fprintf(out, " X(%u, variant_%u::%s, %u, %u)", v * RILL_KERNELS + k, v,
                        kernel->name, kernel->threads, kernel->shared_bytes);
        }
    }
    fputc('\n', out);
}

rill_status rill_emit_tables(FILE *out, const rill_op *op, rill_request request,
                             const rill_bit_range *bits, rill_error *err)
{
    const rill_program *program = op->program;
    const rill_shape *shape = &program->shape;
    writer self = { out,
                    op,
                    request,
                    bits,
                    .plan_count = 2 * (rl_rung_of(request.axes ? 0 : shape->max_count) + 1),
                    .image = rill_new_image(program->signature.image_size) };
    if (!self.image)
        return rill_no_host_memory(err);
    fprintf(out,
            "constexpr uint64_t max_count = %" PRIu64 ";\n"
            "constexpr bool divides_count = %d, divides_other_count = %d;\n"
            "constexpr uint32_t image_size = %u, tail_offset = %u;\n",
            shape->max_count, rill_divides_count(shape), rill_divides_other_count(shape),
            program->signature.image_size, program->signature.tail_offset);
    write_fields(out, program, request.axes);
    write_plans(&self);
    write_workspaces(&self);
    write_kernel_list(out, program);
    free(self.image);
    return RILL_OK;
}
