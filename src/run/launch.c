// Launches a plan on a stream, or into its capture.
#include "env/trace.h"
#include "env/variables.h"
#include "src/run/holding.h"
#include "src/run/op.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    FLAG_BYTES = 256
};

typedef struct {
    rill_op *op;
    rill_stream_state stream;
    // Of a captured launch: shared with its graph, and dropped after the launch.
    rill_block *board, *scratch, *overflow;
    void *ordered_scratch;   // Taken and returned in the stream's order.
    rill_block **kept_board; // Where the stream keeps the one in use.
    bool follows_zeroing;
    const rill_plan *plan;
} launch;

static rill_status tie_to_graph(const launch *self, rill_error *err)
{
    rill_holding *held = rill_new_holding(1);
    if (!held)
        return rill_no_host_memory(err);
    held->blocks[0] = rill_block_share(self->board);
    held->blocks[1] = rill_block_share(self->scratch);
    held->blocks[2] = rill_block_share(self->overflow);
    held->programs[0] = rill_program_share(self->op->program);
    return self->op->context.runtime->graphs->tie(self->stream.graph, rill_release_holding, held,
                                                  err);
}

static rill_status take_zeroed(launch *self, uint64_t size, rill_block **block, rill_error *err)
{
    rill_block *fresh = NULL;
    if (size <= rill_block_size(*block))
        return RILL_OK;
    const rill_status status =
        rill_block_take(&self->op->context, &self->stream, size, size, &fresh, err);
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
    rl_header *head = self->op->image;
    const rill_shape *shape = &self->op->program->shape;
    const bool may_overflow = shape->segments || shape->is.expands || head->live_count ||
                              head->other_live_count ||
                              ((shape->is.compacts || shape->is.merges) &&
                               head->out_capacity < head->count + head->other_count) ||
                              (shape->is.partitions && head->rejected_capacity < head->count);
    const bool needs_flag = may_overflow && !head->overflow;
    uint64_t board_bytes = self->plan->board_words * sizeof(uint64_t);
    rill_block **board = &self->board, **flag = &self->op->captured_overflow;
    rill_status status = RILL_OK;
    if (!self->stream.capturing && (board_bytes > 0 || needs_flag)) {
        rill_lane *lane = NULL;
        status = rill_find_lane(self->op, self->stream.id, &lane, err);
        if (status != RILL_OK)
            return status;
        board = self->kept_board = &lane->boards[head->loops];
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
        self->overflow = self->stream.capturing ? rill_block_share(*flag) : NULL;
    }
    return status;
}

static rill_status take_scratch(launch *self, const rill_args *args, rill_error *err)
{
    const rill_context *context = &self->op->context;
    const size_t size = self->plan->scratch_bytes;
    void *scratch = args->scratch;
    rill_status status = RILL_OK;
    if (size == 0)
        return RILL_OK;
    if (!scratch && self->stream.capturing && !context->env.memory->capture_aware) {
        self->scratch = rill_reuse_scratch(context, &self->stream, size);
        if (!self->scratch)
            status = rill_block_take(context, &self->stream, size, 0, &self->scratch, err);
        scratch = rill_block_data(self->scratch);
    } else if (!scratch) {
        status = rill_take_memory(context, context->env.stream, size, &scratch, err);
        self->ordered_scratch = scratch;
    }
    if (status == RILL_OK)
        self->op->image->scratch =
            (uint8_t *)scratch + (-(uintptr_t)scratch % RL_SCRATCH_ALIGNMENT);
    return status;
}

static rill_status queue_call(void *launching, const rill_call *call, rill_error *err)
{
    launch *self = launching;
    const rill_op *op = self->op;
    rill_params spare;
    rill_kernel_launch kernel = rill_launch_of(op->program, rill_module_of(op->program, self->plan),
                                               &op->context, call, op->image, &spare);
    // A kernel that overlaps draws its tickets early, perhaps before the zeroing has ended.
    kernel.overlaps = !self->follows_zeroing;
    self->follows_zeroing = false;
    return op->context.runtime->launch(op->context.env.stream, &kernel, err);
}

// The arguments have been bound. An array of no items may point anywhere.
static rill_status check_pointers(const rill_op *op, const rill_args *args, rill_error *err)
{
    const rill_signature *signature = &op->program->signature;
    uint64_t lengths[RILL_LENGTHS] = { [RILL_ONE_ITEM] = 1 };
    rill_measure_args(args, lengths);
    for (uint32_t k = 0; k < signature->form.essential; k++) {
        const rill_field *field = &signature->fields[k];
        const rill_field_note *note = &signature->notes[k];
        if (!note->is_array || (field->needed_by != RILL_NO_ITEMS && !lengths[field->needed_by]))
            continue;
        const uint64_t word = field->table == 0
                                  ? rill_read_word((const char *)args, field->from)
                                  : rill_read_word((const char *)op->image, field->to);
        const rill_status status =
            word ? rill_check_pointer(&op->context, rill_as_pointer(word), err) : RILL_OK;
        if (status != RILL_OK)
            return rill_blame(rill_field_name(&op->program->shape, note).text, status, err);
    }
    return RILL_OK;
}

static rill_status check(launch *self, const rill_args *args, rill_error *err)
{
    rill_op *op = self->op;
    const rill_status status =
        rill_bind(op->program, &op->context.facts, args, false, &op->last, op->image, err);
    if (status != RILL_OK)
        return status;
    if (args->scratch && args->scratch_size < self->plan->scratch_bytes)
        return rill_refuse(err, "scratch_size is %zu, expected at least %" PRIu64,
                           args->scratch_size, self->plan->scratch_bytes);
    // No address of a program's has the top bit set.
    for (uint32_t slot = 0; slot < RL_SLOTS; slot++)
        if ((intptr_t)op->image->data[slot] < 0)
            return rill_refuse(err, "%s is a pipeline's placeholder, expected device memory",
                               rill_slot_name(&op->program->shape, slot));
    return rill_require_device(&op->context, err);
}

static rill_status run(launch *self, const rill_args *args, rill_error *err)
{
    const rill_context *context = &self->op->context;
    rill_status status = context->runtime->inspect(context->env.stream, &self->stream, err);
    if (status != RILL_OK)
        return status;
    rill_release_queued(context, &self->stream);

    status = take_state(self, err);
    if (status == RILL_OK)
        status = take_scratch(self, args, err);
    if (status == RILL_OK && self->stream.capturing)
        status = tie_to_graph(self, err);
    if (status == RILL_OK)
        status = rill_visit_calls(self->plan->launches, queue_call, self, err);

    // A launch that stops partway may leave its board half zeroed, or with a cursor raised.
    if (status != RILL_OK && self->kept_board) {
        rill_block_drop(*self->kept_board);
        *self->kept_board = NULL;
    }
    if (status == RILL_OK && self->scratch)
        rill_offer_scratch(context, self->scratch);
    if (self->ordered_scratch)
        rill_return_memory(context, context->env.stream, self->ordered_scratch,
                           self->plan->scratch_bytes);
    rill_block_drop(self->board);
    rill_block_drop(self->scratch);
    rill_block_drop(self->overflow);
    rill_release_queued(context, &self->stream);
    return status;
}

rill_status rill_launch(rill_op *op, const rill_args *args, rill_error *err)
{
    if (!op || !args)
        return rill_refuse_null(err, op ? "args" : "op");
    launch self = { op, .plan = &op->last.plan };
    rill_begin_range(op->program->shape.name);
    pthread_mutex_lock(&op->lock);
    rill_status status = check(&self, args, err);
    if (status == RILL_OK && rill_get_switches().checks_pointers)
        status = check_pointers(op, args, err);
    if (status == RILL_OK)
        status = run(&self, args, err);
    pthread_mutex_unlock(&op->lock);
    rill_end_range();
    return rill_blame(op->program->shape.name, status, err);
}
