// Device graphs of one operation. The block is an image, and kernels bind it as the host would.
#include "graphs/device_graph.h"

static rill_status add_step(rill_pipeline *self, const rill_op *op, const rill_capacity *capacity,
                            rill_error *err)
{
    rill_program *program = op->program;
    rill_request request;
    rill_status status = rill_request_for_device(program, capacity, &request, err);
    if (status == RILL_OK)
        status = rill_begin_step(self, RILL_OP_STEP, program->shape.name, program->shape.name,
                                 program->signature.image_size, err);
    if (status != RILL_OK)
        return status;
    rill_step *step = rill_last_step(self);
    step->program = rill_program_share(program);
    request.has_live_count = true;
    rill_plan plan;
    rill_plan_for_device(program, &self->context.facts, request, capacity->bits, &plan,
                         step->image);
    return rill_adopt_plan(self, &plan, err);
}

static rill_status choose_all(const rill_signature *signature, const rill_capacity *capacity,
                              rill_choices *out, rill_error *err)
{
    *out =
        (rill_choices){ signature->form, sizeof(rill_args), .block_size = signature->image_size };
    for (uint32_t k = 0; k < signature->form.count; k++) {
        const rill_field field = rill_field_for_device(&signature->fields[k], capacity, false);
        const rill_transfer stored = { 0,        field.to,  rill_stored_bytes(&field),
                                       field.to, RILL_NONE, 0 };
        if (!RILL_APPEND(out->fields, field) ||
            (stored.size > 0 && !RILL_APPEND(out->transfers, stored)))
            return rill_no_host_memory(err);
    }
    return RILL_OK;
}

rill_status rill_device_graph_of_op(const rill_op *op, const rill_capacity *capacity,
                                    rill_device_graph **out, rill_error *err)
{
    if (!out)
        return rill_refuse_null(err, "out");
    *out = NULL;
    if (!op || !capacity)
        return rill_refuse_null(err, op ? "capacity" : "op");
    rill_pipeline *pipeline = NULL;
    rill_choices choices = { 0 };
    rill_status status = rill_require_device(&op->context, err);
    if (status == RILL_OK)
        status = rill_pipeline_create(&op->context.env, &pipeline, err);
    if (status == RILL_OK)
        status = add_step(pipeline, op, capacity, err);
    if (status == RILL_OK)
        status = rill_close_pipeline(pipeline, err);
    if (status == RILL_OK)
        status = choose_all(&op->program->signature, capacity, &choices, err);
    if (status == RILL_OK)
        status = rill_make_device_graph(pipeline, &choices, out, err);
    free(choices.fields.items);
    free(choices.transfers.items);
    rill_pipeline_destroy(pipeline);
    return rill_blame(op->program->shape.name, status, err);
}
