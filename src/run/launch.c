// Launches a plan on a stream, or into its capture.
#include "src/generate/prelude.h"
#include "src/run/args.h"
#include "src/run/op.h"

#include <inttypes.h>

enum {
    FLAG_BYTES = 256
};

typedef struct {
    rill_op *op;
    rill_plan plan;
    rill_module *module;
    rill_stream_state stream;
    rill_holding held;     // Shared with the graph if there is one, and dropped after the launch.
    void *ordered_scratch; // Taken and returned in the stream's order.
    bool follows_zeroing;
} launch;

static rill_status take_zeroed(launch *self, uint64_t size, rill_block **block, rill_error *err)
{
    rill_block *fresh = NULL;
    if (size <= rill_block_size(*block))
        return RILL_OK;
    const rill_status status =
        rill_block_take(&self->op->context, &self->stream, size, true, &fresh, err);
    if (status == RILL_OK) {
        rill_block_drop(*block);
        *block = fresh;
        self->follows_zeroing = !self->stream.capturing;
    }
    return status;
}

// A captured launch has a board of its own. A stream keeps one, which grows by doubling.
static rill_status take_state(launch *self, rill_error *err)
{
    rl_header *head = &self->plan.head;
    const bool may_overflow = head->live_count || head->other_live_count ||
                              head->out_capacity < head->count + head->other_count ||
                              head->rejected_capacity < head->count;
    const bool needs_flag = may_overflow && !head->overflow;
    uint64_t board_bytes = self->plan.board_words * sizeof(uint64_t);
    rill_block **board = &self->held.board, **flag = &self->op->captured_overflow;
    rill_status status = RILL_OK;
    if (!self->stream.capturing && (board_bytes > 0 || needs_flag)) {
        rill_lane *lane = NULL;
        status = rill_find_lane(self->op, self->stream.id, &lane, err);
        if (status != RILL_OK)
            return status;
        board = &lane->boards[head->loops];
        flag = &lane->overflow;
        if (board_bytes > rill_block_size(*board))
            board_bytes = rill_max(board_bytes, 2 * rill_block_size(*board));
    }

    status = take_zeroed(self, board_bytes, board, err);
    if (status == RILL_OK && board_bytes > 0) {
        head->board = rill_block_data(*board);
        head->board_words = rill_block_size(*board) / sizeof(uint64_t);
    }
    if (status == RILL_OK && needs_flag) {
        status = take_zeroed(self, FLAG_BYTES, flag, err);
        head->overflow = rill_block_data(*flag);
        self->held.overflow = self->stream.capturing ? rill_block_share(*flag) : NULL;
    }
    return status;
}

static rill_status take_scratch(launch *self, const rill_args *args, rill_error *err)
{
    const rill_context *context = &self->op->context;
    const size_t size = self->plan.scratch_bytes;
    void *scratch = args->scratch;
    rill_status status = RILL_OK;
    if (size == 0)
        return RILL_OK;
    if (!scratch && self->stream.capturing && !context->env.memory->capture_aware) {
        self->held.scratch = rill_reuse_scratch(context, &self->stream, size);
        if (!self->held.scratch)
            status = rill_block_take(context, &self->stream, size, false, &self->held.scratch, err);
        scratch = rill_block_data(self->held.scratch);
    } else if (!scratch) {
        status = rill_take_memory(context, context->env.stream, size, &scratch, err);
        self->ordered_scratch = scratch;
    }
    if (status == RILL_OK)
        self->plan.head.scratch = (uint8_t *)scratch + (-(uintptr_t)scratch % RL_SCRATCH_ALIGNMENT);
    return status;
}

static rill_status queue_kernel(launch *self, uint32_t id, uint32_t step, rill_error *err)
{
    const rill_context *context = &self->op->context;
    const rill_tail *tail = &self->op->program.shape.tail;
    const rill_layout carried = rill_params_tail(tail);
    const uint32_t sent = id == RILL_UPLOAD_KERNEL ? step * carried.size : 0;
    _Alignas(RILL_PARAMS_ALIGNMENT) union {
        rl_header head;
        char bytes[RILL_MAX_PARAMS_BYTES];
    } params;
    params.head = self->plan.head;
    params.head.step = (uint16_t)step;
    params.head.steps = (uint16_t)self->plan.launches[id].repeats;
    memcpy(&params.bytes[rill_round_up(sizeof params.head, carried.alignment)],
           &self->op->tail[sent], rill_min(tail->layout.size - sent, carried.size));

    // A kernel that overlaps draws its tickets early, perhaps before the zeroing has ended.
    const rill_kernel_launch kernel = {
        &self->module->kernels[id], self->plan.launches[id].blocks, &params,
        !self->follows_zeroing,     context->env.target.seed,       &context->facts
    };
    self->follows_zeroing = false;
    return context->runtime->launch(context->env.stream, &kernel, err);
}

// Has the kernels from `first` up to `end` take turns.
static rill_status queue_kernels(launch *self, uint32_t first, uint32_t end, rill_error *err)
{
    rill_status status = RILL_OK;
    for (uint32_t step = 0, steps = 1; step < steps; step++) {
        for (uint32_t id = first; id < end && status == RILL_OK; id++) {
            steps = (uint32_t)rill_max(steps, self->plan.launches[id].repeats);
            if (step < self->plan.launches[id].repeats)
                status = queue_kernel(self, id, step, err);
        }
    }
    return status;
}

static rill_status check(launch *self, const rill_args *args, rill_error *err)
{
    rill_op *op = self->op;
    const rill_shape *shape = &op->program.shape;
    rl_header *head = &self->plan.head;
    rill_status status = rill_plan_launch(op, args, &self->plan, err);
    if (status == RILL_OK)
        status = rill_bind_args(shape, args, head, op->tail, err);
    if (status == RILL_OK)
        status = rill_check_overlap(shape, args, head, err);
    if (status == RILL_OK)
        status = rill_require_runtime(&op->context, err);
    if (status != RILL_OK)
        return status;
    if (args->scratch && args->scratch_size < self->plan.scratch_bytes)
        return rill_refuse(err, "scratch_size is %zu, expected at least %" PRIu64,
                           args->scratch_size, self->plan.scratch_bytes);
    const int device = op->context.runtime->current_device();
    if (device != op->context.facts.device)
        return rill_refuse(err, "the current device is %d, expected the operation's, %d", device,
                           op->context.facts.device);
    // Out of order, a tile could overwrite items that another has not read.
    head->any_order &= args->values != args->values_out;
    return RILL_OK;
}

static rill_status run(launch *self, const rill_args *args, rill_error *err)
{
    const rill_context *context = &self->op->context;
    const rill_program *program = &self->op->program;
    rill_status status = context->runtime->inspect(context->env.stream, &self->stream, err);
    if (status != RILL_OK)
        return status;
    self->module = program->modules[self->plan.variant - program->variants];
    self->held.code_users = &self->module->users;
    rill_release_queued(context, &self->stream);

    status = take_state(self, err);
    if (status == RILL_OK)
        status = take_scratch(self, args, err);
    if (status == RILL_OK && self->stream.capturing)
        status = rill_tie_to_graph(context, &self->stream, &self->held, err);
    if (status == RILL_OK)
        status = queue_kernels(self, RILL_UPLOAD_KERNEL, RILL_MAIN_KERNEL, err);
    if (status == RILL_OK)
        status = queue_kernels(self, RILL_MAIN_KERNEL, RILL_FINISH_KERNEL, err);
    if (status == RILL_OK)
        status = queue_kernels(self, RILL_FINISH_KERNEL, RILL_KERNELS, err);

    if (status == RILL_OK && self->held.scratch)
        rill_offer_scratch(context, self->held.scratch);
    if (self->ordered_scratch)
        rill_return_memory(context, context->env.stream, self->ordered_scratch,
                           self->plan.scratch_bytes);
    rill_block_drop(self->held.board);
    rill_block_drop(self->held.scratch);
    rill_block_drop(self->held.overflow);
    rill_release_queued(context, &self->stream);
    return status;
}

rill_status rill_launch(rill_op *op, const rill_args *args, rill_error *err)
{
    if (!op || !args)
        return rill_refuse_null(err, op ? "args" : "op");
    launch self = { .op = op };
    pthread_mutex_lock(&op->lock);
    rill_status status = check(&self, args, err);
    if (status == RILL_OK)
        status = run(&self, args, err);
    pthread_mutex_unlock(&op->lock);
    return rill_blame(op->program.shape.name, status, err);
}
