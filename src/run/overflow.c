// Reads an operation's own overflow flags: its stream's, and the one that its graphs share.
#include "src/run/op.h"

static rill_status take_flags(rill_op *op, uint32_t *bits, rill_error *err)
{
    const rill_runtime *runtime = op->context.runtime;
    rill_stream stream = op->context.env.stream;
    rill_stream_state state;
    rill_lane *lane = NULL;
    rill_status status = runtime->inspect(stream, &state, err);
    if (status == RILL_OK)
        status = rill_find_lane(op, state.id, &lane, err);
    if (status != RILL_OK)
        return status;

    void *flags[] = { rill_block_data(lane->overflow), rill_block_data(op->captured_overflow) };
    for (size_t k = 0; k < COUNT_OF(flags) && status == RILL_OK; k++) {
        uint32_t flag = 0;
        if (flags[k])
            status = runtime->copy(stream, &flag, flags[k], sizeof flag, err);
        if (status == RILL_OK)
            status = runtime->wait(stream, err);
        if (status == RILL_OK && flag)
            status = runtime->zero(stream, flags[k], sizeof flag, err);
        *bits |= flag;
    }
    return status == RILL_OK ? runtime->wait(stream, err) : status;
}

rill_status rill_op_take_overflow(rill_op *op, uint32_t *bits, rill_error *err)
{
    if (!op || !bits)
        return rill_refuse_null(err, op ? "bits" : "op");
    *bits = 0;
    rill_status status = rill_require_runtime(&op->context, err);
    if (status == RILL_OK)
        status = rill_wait_for_stream(&op->context, err);
    if (status != RILL_OK)
        return status;
    pthread_mutex_lock(&op->lock);
    const rill_scope scope = op->context.runtime->enter(op->context.facts.device);
    status = take_flags(op, bits, err);
    op->context.runtime->leave(scope);
    pthread_mutex_unlock(&op->lock);
    return status;
}
