#include "src/run/args.h"

#include "env/fail.h"
#include "env/integers.h"
#include "src/describe/view.h"

#include <string.h>

typedef enum {
    UNUSED,
    OPTIONAL,
    REQUIRED
} need;

typedef struct {
    const char *name;
    uintptr_t value;
    need need;
    uint32_t alignment; // 1 for a number or a host pointer.
} field;

static bool is_valid(const field *self)
{
    if (self->value == 0)
        return self->need != REQUIRED;
    return self->need != UNUSED && (self->value & (self->alignment - 1)) == 0;
}

static rill_status refuse(const field *self, const char *name, const char *user, rill_error *err)
{
    if (self->value == 0)
        return rill_refuse_null(err, name);
    if (self->need == UNUSED)
        return rill_refuse(err, "%s is set, but %s does not use it", name, user);
    return rill_refuse(err, "%s is %#zx, expected an address aligned to %u bytes", name,
                       (size_t)self->value, self->alignment);
}

static need need_if(bool is_used, bool is_required)
{
    return !is_used ? UNUSED : is_required ? REQUIRED : OPTIONAL;
}

static rill_status check_view(const rill_shape *shape, uint32_t id, const void *data,
                              const rill_binding *binding, bool is_touched, rill_error *err)
{
    const rill_view_shape *view = &shape->views[id];
    const bool is_used = rill_uses(shape, id) && !view->is_fixed;
    const rill_view_kind kind = is_used ? view->kind : RILL_ARRAY;
    const char *user = is_used ? rill_view_kind_name(kind) : "the operation";
    const field array = { NULL, (uintptr_t)data,
                          need_if(is_used && (rill_needs_data(kind) || kind == RILL_COMPUTED),
                                  is_touched && kind != RILL_COMPUTED),
                          view->stored.alignment };
    if (!is_valid(&array))
        return refuse(&array, rill_column_path(shape, id, "data").text, user, err);

    const field fields[] = {
        { "stride", (uintptr_t)binding->stride, need_if(kind == RILL_STRIDED, false), 1 },
        { "indices", (uintptr_t)binding->indices, need_if(kind == RILL_INDEXED, is_touched),
          view->index_alignment },
        { "start", (uintptr_t)binding->start, need_if(kind == RILL_COUNTING, false), 1 },
        { "step", (uintptr_t)binding->step, need_if(kind == RILL_COUNTING, false), 1 },
        { "value", (uintptr_t)binding->value, need_if(kind == RILL_CONSTANT, true), 1 },
        { "columns", (uintptr_t)binding->columns, need_if(kind == RILL_ZIP, is_touched), 1 },
    };
    for (size_t k = 0; k < COUNT_OF(fields); k++)
        if (!is_valid(&fields[k]))
            return refuse(&fields[k], rill_view_path(shape, id, fields[k].name).text, user, err);
    if (kind == RILL_STRIDED && view->is_output && is_touched && binding->stride == 0)
        return rill_refuse(err, "%s is 0, expected a nonzero stride for an output",
                           rill_view_path(shape, id, "stride").text);
    return RILL_OK;
}

// A view `is_touched` unless the launch can neither read nor write it.
static rill_status bind_view(const rill_shape *shape, uint32_t id, const void *data,
                             const rill_binding *binding, bool is_touched, char *tail,
                             rill_error *err)
{
    rill_status status = check_view(shape, id, data, binding, is_touched, err);
    if (status != RILL_OK)
        return status;
    const rill_view_shape *view = &shape->views[id];
    char *bound = tail + view->binding_offset;
    const int64_t counting[] = { binding->start, binding->step ? binding->step : 1 };
    if (id >= RL_SLOTS)
        memcpy(tail + view->data_offset, &data, sizeof data);
    if (view->kind == RILL_STRIDED)
        memcpy(bound, &binding->stride, sizeof binding->stride);
    else if (view->kind == RILL_INDEXED)
        memcpy(bound, &binding->indices, sizeof binding->indices);
    else if (view->kind == RILL_COUNTING)
        memcpy(bound, counting, sizeof counting);
    else if (binding->value)
        memcpy(bound, binding->value, view->stored.size);
    for (uint32_t k = 0; binding->columns && k < view->column_count && status == RILL_OK; k++)
        status = bind_view(shape, view->first_column + k, binding->columns[k].data,
                           &binding->columns[k].view, is_touched, tail, err);
    return status;
}

static rill_status check_fields(const rill_shape *shape, const rill_args *args, rill_error *err)
{
    const rill_traits *is = &shape->is;
    const uint32_t word = sizeof(uint64_t);
    const bool has_other = rill_uses(shape, RL_OTHER_KEYS);
    const bool may_be_empty = is->reduces || is->exclusive || args->total_out;
    if (is->sums && may_be_empty && !is->built_in_combine && !args->initial)
        return rill_refuse(err, "initial is NULL, expected the result for no items, since the "
                                "operator is not built in");
    const field fields[] = {
        { "live_count", (uintptr_t)args->live_count, OPTIONAL, word },
        { "other_count", args->other_count, need_if(has_other, false), 1 },
        { "other_live_count", (uintptr_t)args->other_live_count, need_if(has_other, false), word },
        { "bits", (uintptr_t)args->bits, need_if(shape->key_bits > 0, false), 1 },
        { "out_capacity", args->out_capacity, need_if(is->compacts || is->merges, false), 1 },
        { "rejected_capacity", args->rejected_capacity, need_if(is->partitions, false), 1 },
        { "count_out", (uintptr_t)args->count_out, need_if(is->compacts || is->merges, false),
          word },
        { "rejected_count_out", (uintptr_t)args->rejected_count_out, need_if(is->partitions, false),
          word },
        { "total_out", (uintptr_t)args->total_out, need_if(shape->total.alignment > 0, false),
          shape->total.alignment },
        { "index_out", (uintptr_t)args->index_out, need_if(is->finds_index, true), word },
        { "initial", (uintptr_t)args->initial, need_if(is->sums && !is->finds_index, false), 1 },
        { "state", (uintptr_t)args->state, need_if(shape->tail.state_size > 0, true), 1 },
        { "overflow", (uintptr_t)args->overflow, OPTIONAL, sizeof *args->overflow },
        { "scratch", (uintptr_t)args->scratch, need_if(true, args->scratch_size > 0), 1 },
    };
    for (size_t k = 0; k < COUNT_OF(fields); k++)
        if (!is_valid(&fields[k]))
            return refuse(&fields[k], fields[k].name, "the operation", err);
    if (args->bits && (args->bits->first > args->bits->end || args->bits->end > shape->key_bits))
        return rill_refuse(err, "bits is [%u, %u), expected a range within [0, %u)",
                           args->bits->first, args->bits->end, shape->key_bits);
    return RILL_OK;
}

static uint64_t bits_below(uint32_t end)
{
    return end < 64 ? (UINT64_C(1) << end) - 1 : UINT64_MAX;
}

uint64_t rill_slot_items(const rill_shape *shape, const rl_header *head, uint32_t slot)
{
    const rill_traits *is = &shape->is;
    if (slot < RL_KEYS_OUT)
        return slot < RL_OTHER_KEYS ? head->count : head->other_count;
    if (is->reduces)
        return 1;
    if (is->searches)
        return head->other_count + is->finds_offsets;
    const uint64_t capacity =
        slot == RL_REJECTED_OUT ? head->rejected_capacity : head->out_capacity;
    const uint64_t inputs = head->count + head->other_count;
    const bool from_the_end =
        is->compacts && shape->views[slot].kind == RILL_REVERSED && inputs > 0;
    return rill_min(capacity, from_the_end ? RILL_MAX_COUNT : inputs);
}

static void fill_header(const rill_shape *shape, const rill_args *args, rl_header *head)
{
    head->count = args->count;
    head->live_count = args->live_count;
    head->other_count = args->other_count;
    head->other_live_count = args->other_live_count;
    head->out_capacity = args->out_capacity ? args->out_capacity : args->count + args->other_count;
    head->rejected_capacity = args->rejected_capacity ? args->rejected_capacity : args->count;
    head->count_out = args->count_out;
    head->rejected_count_out = args->rejected_count_out;
    head->total_out = shape->is.finds_index ? args->index_out : args->total_out;
    head->overflow = args->overflow;
    head->has_initial = args->initial != NULL;
    const rill_bit_range bits = args->bits ? *args->bits : (rill_bit_range){ 0, shape->key_bits };
    head->bit_mask = bits_below(bits.end) & ~bits_below(bits.first);
    head->first_bit = (uint8_t)(head->bit_mask ? bits.first : 0);
}

rill_status rill_bind_args(const rill_shape *shape, const rill_args *args, rl_header *head,
                           char *tail, rill_error *err)
{
    static const rill_bindings none;
    const rill_binding *bindings[RL_SLOTS] = RILL_SLOTS_OF(args->views ? args->views : &none);
    const void *data[RL_SLOTS] = { args->keys,       args->values,       args->flags,
                                   args->other_keys, args->other_values, args->keys_out,
                                   args->values_out, args->rejected_out };
    rill_status status = check_fields(shape, args, err);
    fill_header(shape, args, head);
    for (uint32_t slot = 0; slot < RL_SLOTS && status == RILL_OK; slot++) {
        if (!rill_uses(shape, slot) && !data[slot] && !args->views)
            continue;
        const bool is_optional =
            shape->is.finds_index && slot == RL_VALUES_OUT && rill_is_dense(shape, slot);
        const bool is_touched = rill_slot_items(shape, head, slot) > 0 && !is_optional;
        head->data[slot] = (void *)data[slot];
        status = bind_view(shape, slot, data[slot], bindings[slot], is_touched, tail, err);
    }
    if (status != RILL_OK)
        return status;

    if (args->initial || shape->is.built_in_combine)
        memcpy(tail + shape->tail.initial_offset,
               args->initial ? args->initial : &shape->identity_bits, shape->value.size);
    if (args->state)
        memcpy(tail + shape->tail.state_offset, args->state, shape->tail.state_size);
    return RILL_OK;
}
