#include "src/describe/view.h"

#include "env/fail.h"

static const struct {
    const char *name;
    bool reads, writes, maps;
    uint32_t binding_words;
} kinds[] = {
    [RILL_ARRAY] = { "RILL_ARRAY", true, true, true, 0 },
    [RILL_STRIDED] = { "RILL_STRIDED", true, true, true, 1 },
    [RILL_REVERSED] = { "RILL_REVERSED", true, true, true, 0 },
    [RILL_INDEXED] = { "RILL_INDEXED", true, true, true, 1 },
    [RILL_COUNTING] = { "RILL_COUNTING", true, false, true, 2 },
    [RILL_CONSTANT] = { "RILL_CONSTANT", true, false, true, 0 },
    [RILL_ZIP] = { "RILL_ZIP", true, true, true, 0 },
    [RILL_COMPUTED] = { "RILL_COMPUTED", true, true, false, 0 },
    [RILL_DISCARD] = { "RILL_DISCARD", false, true, false, 0 },
};

const char *rill_view_kind_name(rill_view_kind kind)
{
    return kinds[kind].name;
}

void rill_note_type(rill_spec *spec, const rill_type *type)
{
    for (uint32_t k = 0; k < spec->struct_count; k++)
        if (spec->structs[k] == type)
            return;
    if (rill_kind_of(type) == RILL_STRUCT)
        spec->structs[spec->struct_count++] = type;
}

static rill_status check_members(const rill_spec *spec, uint32_t id, rill_error *err)
{
    const rill_shape *shape = &spec->shape;
    const rill_view *view = spec->views[id].view;
    const rill_view_kind kind = view->kind;
    const bool is_output = shape->views[id].is_output;
    if ((size_t)kind >= COUNT_OF(kinds))
        return rill_refuse(err, "%s is %d, expected a rill_view_kind",
                           rill_view_path(shape, id, "kind").text, (int)kind);
    if (!(is_output ? kinds[kind].writes : kinds[kind].reads))
        return rill_refuse(err, "%s is %s, expected a kind that can be %s",
                           rill_view_path(shape, id, "kind").text, kinds[kind].name,
                           is_output ? "written" : "read");

    const struct {
        const char *name;
        bool is_set, allowed, required;
    } members[] = {
        { "map", view->map != NULL, kinds[kind].maps, false },
        { "index", view->index != NULL, kind == RILL_INDEXED, false },
        { "source", view->source != NULL, kind == RILL_COMPUTED, kind == RILL_COMPUTED },
        { "columns", view->columns != NULL, kind == RILL_ZIP, kind == RILL_ZIP },
        { "column_count", view->column_count > 0, kind == RILL_ZIP, kind == RILL_ZIP },
    };
    for (size_t k = 0; k < COUNT_OF(members); k++)
        if (members[k].is_set ? !members[k].allowed : members[k].required)
            return rill_refuse(err, "%s is %s, but %s %s it",
                               rill_view_path(shape, id, members[k].name).text,
                               members[k].is_set ? "set" : "not set", kinds[kind].name,
                               members[k].is_set ? "does not use" : "needs");
    return RILL_OK;
}

static rill_status check_types(const rill_spec *spec, uint32_t id, rill_error *err)
{
    const rill_shape *shape = &spec->shape;
    const rill_view_spec *self = &spec->views[id];
    const rill_view *view = self->view;
    if (view->stored) {
        const rill_label field = rill_view_path(shape, id, "stored");
        rill_status status = rill_check_type(view->stored, field.text, err);
        if (status == RILL_OK && !view->map && kinds[view->kind].maps)
            status = rill_check_conversion(view->stored, self->item, field.text, err);
        if (status != RILL_OK)
            return status;
    }
    if (view->index && !rill_is_integer(view->index))
        return rill_refuse(err, "%s is not an integer type",
                           rill_view_path(shape, id, "index").text);
    const bool is_struct = rill_kind_of(self->stored) == RILL_STRUCT;
    if (view->kind == (is_struct ? RILL_COUNTING : RILL_ZIP))
        return rill_refuse(err, "%s is %s, which takes a %s, but the type is %s",
                           rill_view_path(shape, id, "kind").text, kinds[view->kind].name,
                           is_struct ? "number" : "struct", self->stored->name);
    return RILL_OK;
}

static void lay_out(rill_spec *spec, uint32_t id)
{
    const rill_view_spec *self = &spec->views[id];
    const rill_view *view = self->view;
    rill_view_shape *shape = &spec->shape.views[id];
    rill_layout *tail = &spec->shape.tail.layout;
    const uint64_t word = sizeof(uint64_t);
    shape->kind = view->kind;
    shape->stored = rill_layout_of(self->stored);
    shape->index_alignment = (uint32_t)(view->index ? view->index : RILL_U32)->alignment;
    // A top-k's output is too short to hold what its sort moves.
    shape->is_raw = !(shape->is_output && spec->shape.is.picks_top) && view->kind == RILL_ARRAY &&
                    !view->map && rill_same_type(self->stored, self->item) &&
                    rill_same_type(self->item, self->working);
    if (id >= RL_SLOTS)
        shape->data_offset = rill_reserve(tail, word, word);
    shape->binding_offset = view->kind == RILL_CONSTANT
                                ? rill_reserve(tail, shape->stored.size, shape->stored.alignment)
                                : rill_reserve(tail, kinds[view->kind].binding_words * word, word);
}

static rill_status check_view(rill_spec *spec, uint32_t id, rill_error *err);

static rill_status check_columns(rill_spec *spec, uint32_t id, rill_error *err)
{
    rill_shape *shape = &spec->shape;
    const rill_view *zip = spec->views[id].view;
    const uint32_t first = shape->view_count;
    if (zip->column_count > RILL_MAX_VIEWS - first)
        return rill_fail(err, RILL_LIMIT_EXCEEDED,
                         "the zips have more columns than the limit of %d", RILL_MAX_COLUMNS);
    shape->views[id].first_column = (uint8_t)first;
    shape->views[id].column_count = (uint8_t)zip->column_count;
    shape->view_count += (uint32_t)zip->column_count;

    rill_status status = RILL_OK;
    for (uint32_t k = 0; k < zip->column_count && status == RILL_OK; k++) {
        const rill_column *column = &zip->columns[k];
        spec->views[first + k] =
            (rill_view_spec){ &column->view, NULL, column->type, column->type, column->field };
        shape->views[first + k].parent = (uint8_t)id;
        shape->views[first + k].is_output = shape->views[id].is_output;
        if (!rill_is_name(column->field, ".[]"))
            return rill_refuse(err, "%s is \"%.64s\", expected the name of a member",
                               rill_column_path(shape, first + k, "field").text,
                               column->field ? column->field : "");
        status =
            rill_check_type(column->type, rill_column_path(shape, first + k, "type").text, err);
        if (status == RILL_OK)
            status = check_view(spec, first + k, err);
    }
    return status;
}

static rill_status check_view(rill_spec *spec, uint32_t id, rill_error *err)
{
    rill_view_spec *self = &spec->views[id];
    self->stored = self->view->stored ? self->view->stored : self->item;
    rill_status status = check_members(spec, id, err);
    if (status == RILL_OK)
        status = check_types(spec, id, err);
    if (status == RILL_OK)
        status = check_columns(spec, id, err);
    if (status != RILL_OK)
        return status;
    lay_out(spec, id);
    rill_note_type(spec, self->stored);
    rill_note_type(spec, self->item);
    return RILL_OK;
}

rill_status rill_check_unused_view(const rill_spec *spec, uint32_t slot, rill_error *err)
{
    const rill_view *view = spec->views[slot].view;
    if (view->kind || view->stored || view->map || view->index || view->source || view->columns ||
        view->column_count)
        return rill_refuse(err, "views.%s is set, but the operation has no %s",
                           rill_slot_name(&spec->shape, slot), rill_slot_name(&spec->shape, slot));
    return RILL_OK;
}

rill_status rill_check_views(rill_spec *spec, rill_error *err)
{
    rill_status status = RILL_OK;
    spec->shape.view_count = RL_SLOTS;
    for (uint32_t slot = 0; slot < RL_SLOTS && status == RILL_OK; slot++) {
        spec->shape.views[slot].is_output = slot >= RL_KEYS_OUT;
        status = spec->views[slot].item ? check_view(spec, slot, err)
                                        : rill_check_unused_view(spec, slot, err);
    }
    return status;
}
