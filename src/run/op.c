// Creates, copies, queries and destroys operations.
#include "src/run/op.h"

#include "src/compile/build.h"

#include <inttypes.h>
#include <stdlib.h>

static rill_status check_determinism(const rill_program *program, const rill_context *context,
                                     rill_error *err)
{
    const rill_determinism reached = program->shape.determinism;
    if (context->env.determinism <= reached)
        return RILL_OK;
    return rill_fail(err, RILL_UNSUPPORTED_DETERMINISM,
                     "determinism is \"%s\", but %s, or require only \"%s\"",
                     rill_determinism_name(context->env.determinism), program->weakness,
                     rill_determinism_name(reached));
}

static void leave_modules(const rill_program *program)
{
    for (uint32_t k = 0; k < program->variant_count; k++)
        if (program->modules[k])
            program->modules[k]->users--;
}

// The new operation becomes a user of the program's modules.
static rill_status assemble(const rill_program *program, const rill_context *context, rill_op **out,
                            rill_error *err)
{
    for (uint32_t k = 0; k < program->variant_count; k++) {
        const rill_status status = rill_module_prepare(program->modules[k], context, err);
        if (status != RILL_OK)
            return status;
    }
    rill_op *op = malloc(sizeof *op + program->shape.tail.layout.size);
    if (!op)
        return rill_no_host_memory(err);
    *op = (rill_op){ .context = *context, .program = *program, .lock = PTHREAD_MUTEX_INITIALIZER };
    memset(op->tail, 0, program->shape.tail.layout.size);
    for (uint32_t k = 0; k < program->variant_count; k++) {
        const rill_kernel *kernels = program->modules[k]->kernels;
        const uint32_t measured =
            kernels[kernels[RILL_MOVE_KERNEL].name ? RILL_MOVE_KERNEL : RILL_MAIN_KERNEL]
                .resident_blocks;
        if (measured > 0)
            op->program.variants[k].resident_blocks = measured;
        program->modules[k]->users++;
    }
    *out = op;
    return RILL_OK;
}

static rill_status create_from_spec(const rill_spec *spec, const rill_env *env, rill_op **out,
                                    rill_error *err)
{
    rill_context context;
    rill_program program = { .shape = spec->shape, .weakness = spec->weakness };
    rill_status status = rill_resolve(env, &context, err);
    if (status == RILL_OK)
        status = check_determinism(&program, &context, err);
    if (status == RILL_OK)
        status =
            rill_choose_variants(&spec->shape, spec->planner, &spec->options->policy,
                                 &context.facts, program.variants, &program.variant_count, err);
    if (status == RILL_OK)
        status = rill_build(spec, &context, program.variants, program.variant_count,
                            program.modules, err);
    if (status == RILL_OK)
        status = assemble(&program, &context, out, err);
    leave_modules(&program);
    return status;
}

rill_status rill_create(rill_describe *describe, const void *desc, const rill_env *env,
                        rill_op **out, rill_error *err)
{
    if (!out)
        return rill_refuse_null(err, "out");
    *out = NULL;
    rill_spec spec;
    rill_status status = rill_make_spec(describe, desc, &spec, err);
    if (status == RILL_OK)
        status = create_from_spec(&spec, env, out, err);
    return rill_blame(spec.shape.name, status, err);
}

rill_status rill_query_determinism(rill_describe *describe, const void *desc, rill_determinism *out,
                                   rill_error *err)
{
    if (!out)
        return rill_refuse_null(err, "out");
    rill_spec spec;
    const rill_status status = rill_make_spec(describe, desc, &spec, err);
    if (status == RILL_OK)
        *out = spec.shape.determinism;
    return rill_blame(spec.shape.name, status, err);
}

rill_status rill_op_copy(const rill_op *op, const rill_env *env, rill_op **out, rill_error *err)
{
    if (!out)
        return rill_refuse_null(err, "out");
    *out = NULL;
    if (!op)
        return rill_refuse_null(err, "op");
    rill_context context;
    rill_status status = rill_resolve(env, &context, err);
    if (status == RILL_OK && (context.runtime != op->context.runtime ||
                              context.facts.architecture != op->context.facts.architecture))
        status = rill_refuse(err, "target is %s, expected the kind and architecture of %s",
                             context.facts.name, op->context.facts.name);
    if (status == RILL_OK)
        status = check_determinism(&op->program, &context, err);
    if (status == RILL_OK)
        status = assemble(&op->program, &context, out, err);
    return rill_blame(op->program.shape.name, status, err);
}

void rill_op_destroy(rill_op *op)
{
    if (!op)
        return;
    const bool holds_memory = op->lanes || op->captured_overflow;
    for (rill_lane *lane = op->lanes, *next = NULL; lane; lane = next) {
        next = lane->next;
        rill_block_drop(lane->boards[0]);
        rill_block_drop(lane->boards[1]);
        rill_block_drop(lane->overflow);
        free(lane);
    }
    rill_block_drop(op->captured_overflow);
    rill_stream_state state;
    if (holds_memory &&
        op->context.runtime->inspect(op->context.env.stream, &state, NULL) == RILL_OK)
        rill_release_queued(&op->context, &state);
    leave_modules(&op->program);
    pthread_mutex_destroy(&op->lock);
    free(op);
}

rill_env rill_op_env(const rill_op *op)
{
    return op ? op->context.env : (rill_env){ 0 };
}

rill_determinism rill_op_determinism(const rill_op *op)
{
    return op ? op->program.shape.determinism : RILL_NOT_GUARANTEED;
}

// A range that is out of bounds is refused later.
static uint32_t bit_count(const rill_shape *shape, const rill_args *args)
{
    return (uint32_t)rill_min(args->bits ? args->bits->end - args->bits->first : UINT32_MAX,
                              shape->key_bits);
}

rill_status rill_plan_launch(const rill_op *op, const rill_args *args, rill_plan *plan,
                             rill_error *err)
{
    const rill_shape *shape = &op->program.shape;
    const uint64_t count =
        shape->is.searches ? args->other_count : args->count + shape->is.merges * args->other_count;
    if (rill_max(args->count, args->other_count) > RILL_MAX_COUNT)
        return rill_fail(err, RILL_LIMIT_EXCEEDED, "%s is %" PRIu64 ", and the limit is 2^40",
                         args->count > args->other_count ? "count" : "other_count",
                         rill_max(args->count, args->other_count));
    if (count > shape->max_count)
        return rill_fail(err, RILL_LIMIT_EXCEEDED,
                         "%s is %" PRIu64 ", and options.max_count is %" PRIu64,
                         shape->is.searches ? "other_count"
                         : shape->is.merges ? "count + other_count"
                                            : "count",
                         count, shape->max_count);
    if (args->count > shape->max_length)
        return rill_fail(err, RILL_LIMIT_EXCEEDED,
                         "count is %" PRIu64 ", and the %s type holds at most %" PRIu64,
                         args->count, shape->length_field, shape->max_length);
    const rill_request request = { count, bit_count(shape, args),
                                   args->live_count || args->other_live_count,
                                   args->total_out != NULL };
    rill_make_plan(shape, op->program.variants, &op->context.facts, &request, plan);
    return RILL_OK;
}

rill_status rill_op_plan(const rill_op *op, const rill_args *args, rill_plan_info *out,
                         rill_error *err)
{
    if (!op || !args || !out)
        return rill_refuse_null(err, !op ? "op" : !args ? "args" : "out");
    rill_plan plan;
    const rill_status status = rill_plan_launch(op, args, &plan, err);
    if (status == RILL_OK)
        rill_explain_plan(&op->program.shape, &plan, out);
    return rill_blame(op->program.shape.name, status, err);
}

rill_status rill_find_lane(rill_op *op, uint64_t stream_id, rill_lane **out, rill_error *err)
{
    for (*out = op->lanes; *out; *out = (*out)->next)
        if ((*out)->stream_id == stream_id)
            return RILL_OK;
    *out = malloc(sizeof **out);
    if (!*out)
        return rill_no_host_memory(err);
    **out = (rill_lane){ .next = op->lanes, .stream_id = stream_id };
    op->lanes = *out;
    return RILL_OK;
}
