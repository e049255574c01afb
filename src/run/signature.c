#include "src/run/signature.h"

#include "env/fail.h"
#include "env/target.h"
#include "src/generate/prelude.h"

#include <stdlib.h>

enum {
    FIELDS_OF_ARGS = RILL_ARGS_WORDS + 1, // `initial` takes two.
    FIELDS_OF_VIEW = sizeof(rill_column_binding) / sizeof(uint64_t),
};

// The fields are listed in this order, by a pass for each group.
typedef enum {
    COMPARED_INPUTS,
    COMPARED_OUTPUTS,
    ESSENTIAL,
    UNUSED,
    GROUPS
} group;

typedef struct {
    const rill_spec *spec;
    rill_signature *out;
    group group;
    uint8_t tables;
    uint8_t slot_fields[RL_SLOTS]; // One more than each one's index.
} lister;

rill_type_mark rill_mark_type(const rill_type *type)
{
    rill_type_mark mark = { 0 };
    if (type) {
        mark.digest = rill_digest_texts(type->size, &type->name, 1) | 1;
        memcpy(mark.name, type->name, strnlen(type->name, sizeof mark.name - 1));
    }
    return mark;
}

rill_label rill_field_name(const rill_shape *shape, const rill_field_note *note)
{
    if (note->view == RILL_MAX_VIEWS)
        return rill_format("%s", note->member);
    return note->is_data ? rill_column_path(shape, note->view, note->member)
                         : rill_view_path(shape, note->view, note->member);
}

rill_field rill_field_for_device(const rill_field *field, const rill_capacity *most,
                                 bool takes_scratch)
{
    uint64_t lengths[RILL_LENGTHS] = { [RILL_INPUT_ITEMS] = most->count,
                                       [RILL_OTHER_ITEMS] = most->other_count,
                                       [RILL_ROW_ITEMS] = RILL_MAX_COUNT,
                                       [RILL_K_ITEMS] = most->k };
    rill_field changed = *field;
    if (field->kind == RILL_FIELD_COUNT)
        changed.constant = rill_min(field->constant, lengths[field->length]);
    if (most->axes &&
        (field->needed_by == RILL_INPUT_ITEMS || field->needed_by == RILL_OTHER_ITEMS)) {
        rill_measure_axes(most->axes, lengths);
        changed.needed_by = lengths[field->needed_by] > 0 ? RILL_ONE_ITEM : RILL_NO_ITEMS;
    }
    if (rill_is_member(field, offsetof(rill_args, bits)) ||
        rill_is_member(field, offsetof(rill_args, axes))) {
        changed.is_unused = true;
        changed.needed_by = RILL_NO_ITEMS;
    }
    changed.is_unused |= rill_is_member(field, offsetof(rill_args, scratch)) && !takes_scratch;
    return changed;
}

uint32_t rill_stored_bytes(const rill_field *field)
{
    if (field->kind == RILL_FIELD_CHECKED || field->kind == RILL_FIELD_TABLE)
        return 0;
    if (field->kind == RILL_FIELD_VALUE)
        return field->size;
    return field->kind == RILL_FIELD_PRESENCE ? 1 : sizeof(uint64_t);
}

static group group_of(const rill_field *field)
{
    if (field->is_unused && field->kind == RILL_FIELD_CHECKED)
        return UNUSED;
    if (field->table != RILL_ARGS_TABLE)
        return ESSENTIAL;
    if (field->is_unused || field->length == RILL_NO_ITEMS || field->size == 0)
        return ESSENTIAL;
    return field->is_output ? COMPARED_OUTPUTS : COMPARED_INPUTS;
}

// For the field that comes next, which reads the rill_args itself.
static void note_reader(rill_form *form, const rill_field *field)
{
    const rill_field_set own = form->count < 32 ? UINT32_C(1) << form->count : 0;
    const bool wakes_all = group_of(field) == UNUSED || field->kind == RILL_FIELD_TABLE;
    form->readers[field->from / sizeof(uint64_t)] |= wakes_all ? RILL_ALL_FIELDS : own;
    const bool is_scratch = field->needed_by == RILL_SCRATCH_ITEMS;
    if (is_scratch)
        form->readers[offsetof(rill_args, scratch_size) / sizeof(uint64_t)] |= own;
    if (is_scratch || (field->needed_by == RILL_NO_ITEMS && field->kind != RILL_FIELD_CAPACITY))
        form->optional |= own;
}

// Returns whether the field belongs to this pass.
static bool add(lister *self, bool is_used, rill_field field, rill_field_note note,
                const rill_type *type)
{
    if (!is_used)
        field = (rill_field){ .from = field.from, .table = field.table, .is_unused = true };
    if (group_of(&field) != self->group)
        return false;
    if (field.table == RILL_ARGS_TABLE)
        note_reader(&self->out->form, &field);
    note.type = rill_mark_type(is_used ? type : NULL);
    self->out->notes[self->out->form.count] = note;
    self->out->fields[self->out->form.count++] = field;
    return true;
}

static uint8_t slot_length(const rill_shape *shape, uint32_t slot)
{
    const rill_traits *is = &shape->is;
    if (slot == RL_OTHER_KEYS && (is->bins || shape->segments == RILL_OFFSETS))
        return RILL_OFFSET_ITEMS;
    if (slot < RL_KEYS_OUT)
        return slot < RL_OTHER_KEYS ? RILL_INPUT_ITEMS : RILL_OTHER_ITEMS;
    if (is->reduces || is->bins)
        return is->bins || is->along_axes || shape->segments ? RILL_OTHER_ITEMS : RILL_ONE_ITEM;
    if (is->picks_top)
        return shape->segments ? RILL_TOP_ROW_ITEMS : RILL_TOP_ITEMS;
    if (is->expands)
        return RILL_OUT_REVERSED_ITEMS; // Any input may fill the capacity.
    if (shape->segments)
        return RILL_INPUT_ITEMS;
    if (is->searches)
        return is->finds_offsets ? RILL_OFFSET_ITEMS : RILL_OTHER_ITEMS;
    if ((is->compacts || is->merges) && shape->views[slot].kind == RILL_REVERSED)
        return slot == RL_REJECTED_OUT ? RILL_REJECTED_REVERSED_ITEMS : RILL_OUT_REVERSED_ITEMS;
    return slot == RL_REJECTED_OUT ? RILL_REJECTED_ITEMS : RILL_OUT_ITEMS;
}

static uint8_t in_place_of(const lister *self, uint32_t out)
{
    const rill_shape *shape = &self->spec->shape;
    const uint32_t in = out == RL_KEYS_OUT ? RL_KEYS : RL_VALUES;
    const rill_view_shape *from = &shape->views[in], *to = &shape->views[out];
    // A tile compares its first key with the one before, which must read the same once rewritten.
    const bool keys = out == RL_KEYS_OUT && shape->keys_in_place &&
                      (!shape->is.marks_heads || (from->is_raw && to->is_raw));
    const bool values = out == RL_VALUES_OUT && shape->values_in_place;
    const bool alike =
        from->kind == RILL_ARRAY && to->kind == RILL_ARRAY && from->stored.size == to->stored.size;
    return (keys || values) && alike ? self->slot_fields[in] : 0;
}

// Where a view's part of the arguments lies, and how many items it has.
typedef struct {
    uint8_t data_table, binding_table, length, needed_by;
    uint16_t data, binding;
} site;

static void add_data(lister *self, uint32_t id, const site *at)
{
    const rill_shape *shape = &self->spec->shape;
    const rill_view_shape *view = &shape->views[id];
    const bool is_computed = view->kind == RILL_COMPUTED;
    const bool has_known_reach = view->kind == RILL_ARRAY || view->kind == RILL_REVERSED;
    const rill_field data = {
        .kind = RILL_FIELD_WORD,
        .table = at->data_table,
        .from = at->data,
        .to = id < RL_SLOTS ? (uint32_t)(offsetof(rl_header, data) + id * sizeof(void *))
                            : self->out->tail_offset + view->data_offset,
        .size = view->stored.size * rill_view_width(shape, id),
        .alignment = (uint16_t)view->stored.alignment,
        .length = has_known_reach ? at->length : RILL_NO_ITEMS,
        .needed_by = is_computed ? RILL_NO_ITEMS : at->needed_by,
        .is_output = view->is_output,
        .in_place_of = in_place_of(self, id),
    };
    const bool is_used =
        rill_uses(shape, id) && !view->is_fixed && (rill_needs_data(view->kind) || is_computed);
    const rill_field_note note = { "data", (uint8_t)id, .is_data = true, .is_array = true };
    if (add(self, is_used, data, note, self->spec->views[id].stored) && id < RL_SLOTS)
        self->slot_fields[id] = (uint8_t)self->out->form.count;
}

static void add_view(lister *self, uint32_t id, const site *at)
{
    const rill_view_shape *view = &self->spec->shape.views[id];
    const rill_view_spec *types = &self->spec->views[id];
    const rill_type *index = types->view->index ? types->view->index : RILL_U32;
    const uint32_t to = self->out->tail_offset + view->binding_offset;
    const uint8_t columns = view->kind == RILL_ZIP ? self->tables++ : 0;
    const struct {
        const char *name;
        rill_view_kind user;
        const rill_type *type;
        rill_field field;
    } members[] = {
#define MEMBER(name, user, type, ...)                                                              \
    {                                                                                              \
#name, user, type,                                                                         \
        {                                                                                          \
            .from = offsetof(rill_binding, name), __VA_ARGS__                                      \
        }                                                                                          \
    }
        MEMBER(stride, RILL_STRIDED, NULL, .kind = RILL_FIELD_WORD, .to = to,
               .needed_by = view->is_output ? at->needed_by : RILL_NO_ITEMS),
        MEMBER(indices, RILL_INDEXED, index, .kind = RILL_FIELD_WORD, .to = to,
               .size = (uint32_t)index->size, .alignment = (uint16_t)view->index_alignment,
               .length = at->length, .needed_by = at->needed_by),
        MEMBER(start, RILL_COUNTING, NULL, .kind = RILL_FIELD_WORD, .to = to),
        MEMBER(step, RILL_COUNTING, NULL, .kind = RILL_FIELD_WORD,
               .to = to + (uint32_t)sizeof(int64_t), .constant = 1),
        MEMBER(value, RILL_CONSTANT, types->stored, .kind = RILL_FIELD_VALUE, .to = to,
               .size = view->stored.size, .needed_by = RILL_ONE_ITEM),
        MEMBER(columns, RILL_ZIP, NULL, .kind = RILL_FIELD_TABLE, .to = columns,
               .size = view->column_count * (uint32_t)sizeof(rill_column_binding),
               .needed_by = at->needed_by),
    };
    add_data(self, id, at);
    for (size_t k = 0; k < COUNT_OF(members) && self->group >= ESSENTIAL; k++) {
        rill_field field = members[k].field;
        field.table = at->binding_table;
        field.from += at->binding;
        field.is_unused = view->is_fixed; // It still stores its default.
        const rill_field_note note = { members[k].name, (uint8_t)id,
                                       .is_array = members[k].user == RILL_INDEXED };
        add(self, view->kind == members[k].user, field, note, members[k].type);
    }
    for (uint32_t k = 0; k < view->column_count; k++) {
        const uint16_t start = (uint16_t)(k * sizeof(rill_column_binding));
        const site column = { columns,       columns, at->length,
                              at->needed_by, start,   start + offsetof(rill_column_binding, view) };
        add_view(self, view->first_column + k, &column);
    }
}

static void add_slots(lister *self)
{
    const rill_shape *shape = &self->spec->shape;
    static const uint16_t offsets[RL_SLOTS][2] = {
#define SLOT(name) { offsetof(rill_args, name), offsetof(rill_bindings, name) }
        SLOT(keys),         SLOT(values),   SLOT(flags),      SLOT(other_keys),
        SLOT(other_values), SLOT(keys_out), SLOT(values_out), SLOT(rejected_out),
    };
    self->tables = RILL_VIEWS_TABLE + 1;
    for (uint32_t slot = 0; slot < RL_SLOTS; slot++) {
        const bool is_optional =
            shape->is.finds_index && slot == RL_VALUES_OUT && rill_is_dense(shape, slot);
        const uint8_t length = slot_length(shape, slot);
        const uint8_t needed_by = slot == RL_OTHER_KEYS ? RILL_OTHER_ITEMS : length;
        const site at = { RILL_ARGS_TABLE,  RILL_VIEWS_TABLE,
                          length,           is_optional ? RILL_NO_ITEMS : needed_by,
                          offsets[slot][0], offsets[slot][1] };
        add_view(self, slot, &at);
    }
}

#define NAMED(name, spelling, is_used, is_device, type, ...)                                       \
    add(self, is_used, (rill_field){ .from = offsetof(rill_args, name), __VA_ARGS__ },             \
        (rill_field_note){ spelling, RILL_MAX_VIEWS, .is_array = (is_device) }, type)
#define ARGUMENT(name, ...) NAMED(name, #name, __VA_ARGS__)
#define CAPACITY(name, is_used, which)                                                             \
    ARGUMENT(name, is_used, false, NULL, .kind = RILL_FIELD_CAPACITY,                              \
             .to = offsetof(rl_header, name), .length = (which))
#define COUNT(name, is_used, which)                                                                \
    NAMED(name, rill_count_name(shape, which), is_used, false, NULL, .kind = RILL_FIELD_COUNT,     \
          .to = offsetof(rl_header, name), .length = (which), .constant = rill_most(shape, which))
#define ITEMS(name, spelling, member, is_used, type, ...)                                          \
    NAMED(name, spelling, is_used, true, type, .kind = RILL_FIELD_WORD,                            \
          .to = offsetof(rl_header, member), .size = rill_layout_of(type).size,                    \
          .alignment = (uint16_t)rill_layout_of(type).alignment, __VA_ARGS__)
#define SCALAR(name, is_used, type, writes)                                                        \
    ITEMS(name, #name, name, is_used, type, .length = RILL_ONE_ITEM, .is_output = (writes))

static void add_counts(lister *self)
{
    const rill_shape *shape = &self->spec->shape;
    const rill_traits *is = &shape->is;
    const bool has_items = !is->along_axes && !(is->expands && shape->segments);
    const bool has_other = is->merges || is->searches || shape->segments;
    const bool has_capacity = is->compacts || is->merges || is->expands;
    COUNT(count, has_items, RILL_INPUT_ITEMS);
    COUNT(other_count, has_other || is->bins, RILL_OTHER_ITEMS);
    COUNT(segment_length, shape->segments == RILL_EQUAL_LENGTHS || is->searches_rows,
          RILL_ROW_ITEMS);
    COUNT(k, is->picks_top || is->searches_rows, RILL_K_ITEMS);
    CAPACITY(out_capacity, has_capacity, RILL_OUT_CAPACITY);
    CAPACITY(rejected_capacity, is->partitions, RILL_REJECTED_CAPACITY);
    SCALAR(live_count, has_items, RILL_U64, false);
    ITEMS(other_live_count, rill_other_live_count_name(shape), other_live_count, has_other,
          RILL_U64, .length = RILL_ONE_ITEM);
    SCALAR(count_out, has_capacity || (is->picks_top && !shape->segments), RILL_U64, true);
    SCALAR(rejected_count_out, is->partitions, RILL_U64, true);
}

static void add_others(lister *self)
{
    const rill_spec *spec = self->spec;
    const rill_shape *shape = &spec->shape;
    const rill_traits *is = &shape->is;
    const uint32_t tail = self->out->tail_offset;
    const rill_type *total = shape->total.size ? spec->views[RL_VALUES_OUT].item : NULL;
    const uint8_t may_be_empty = is->reduces || is->exclusive ? RILL_ONE_ITEM : RILL_TOTAL_ITEMS;
    const uint8_t outputs = slot_length(shape, RL_VALUES_OUT);

    SCALAR(total_out, total != NULL, total, true);
    ARGUMENT(index_out, is->finds_index, true, RILL_I64, .kind = RILL_FIELD_WORD,
             .to = offsetof(rl_header, total_out),
             .size = (uint32_t)sizeof(int64_t) * rill_view_width(shape, RL_VALUES_OUT),
             .alignment = sizeof(int64_t), .is_output = true, .length = outputs,
             .needed_by = outputs);
    SCALAR(overflow, true, RILL_U32, true);
    ARGUMENT(initial, is->sums, false, spec->views[RL_VALUES].working, .kind = RILL_FIELD_VALUE,
             .to = tail + shape->tail.initial_offset, .size = shape->value.size,
             .constant = shape->identity_bits, .is_unused = is->finds_index || is->expands,
             .needed_by = is->built_in_combine ? RILL_NO_ITEMS : may_be_empty);
    if (is->sums)
        ARGUMENT(initial, true, false, NULL, .kind = RILL_FIELD_PRESENCE,
                 .to = offsetof(rl_header, has_initial));
    ARGUMENT(state, spec->options->state != NULL, false, spec->options->state,
             .kind = RILL_FIELD_VALUE, .to = tail + shape->tail.state_offset,
             .size = shape->tail.state_size, .needed_by = RILL_ONE_ITEM);
    ARGUMENT(bits, rill_takes_bits(shape), false, NULL, .kind = RILL_FIELD_CHECKED);
    ARGUMENT(axes, is->along_axes, false, NULL, .kind = RILL_FIELD_CHECKED,
             .needed_by = RILL_ONE_ITEM);
    ARGUMENT(range, rill_takes_range(shape), false, NULL, .kind = RILL_FIELD_VALUE, .to = tail,
             .size = sizeof(rill_interval), .needed_by = RILL_ONE_ITEM);
    ARGUMENT(scratch, true, true, NULL, .size = 1, .length = RILL_SCRATCH_ITEMS,
             .needed_by = RILL_SCRATCH_ITEMS, .is_output = true);
}

rill_status rill_make_signature(const rill_spec *spec, rill_signature *out, rill_error *err)
{
    const rill_tail *tail = &spec->shape.tail;
    const size_t most = FIELDS_OF_ARGS + (size_t)spec->shape.view_count * FIELDS_OF_VIEW;
    const uint32_t alignment = rill_params_tail(tail).alignment;
    const uint32_t tail_offset = (uint32_t)rill_round_up(sizeof(rl_header), alignment);
    *out = (rill_signature){
        .form.is_operation = true,
        .fields = malloc(most * sizeof *out->fields),
        .notes = malloc(most * sizeof *out->notes),
        .tail_offset = tail_offset,
        .image_size =
            tail_offset + (uint32_t)rill_round_up(rill_max(tail->layout.size, 1), alignment),
    };
    if (!out->fields || !out->notes)
        return rill_no_host_memory(err);

    lister all = { .spec = spec, .out = out }, *self = &all;
    for (self->group = 0; self->group < GROUPS; self->group++) {
        ARGUMENT(views, true, false, NULL, .kind = RILL_FIELD_TABLE, .to = RILL_VIEWS_TABLE,
                 .size = sizeof(rill_bindings));
        add_slots(self);
        add_counts(self);
        add_others(self);
        if (self->group == COMPARED_OUTPUTS)
            out->form.compared = out->form.count;
        if (self->group == ESSENTIAL)
            out->form.essential = out->form.count;
    }
    return RILL_OK;
}

void rill_free_signature(const rill_signature *signature)
{
    free(signature->fields);
    free(signature->notes);
}
