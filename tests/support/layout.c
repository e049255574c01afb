#include "layout.h"
#include "scope.h"

#include <string.h>

enum {
    COUNTING_START = 1000,
    COUNTING_STEP = -3
};

column padded(column c, size_t capacity)
{
    const column out = poison_column(c.type, capacity);
    memcpy(out.items, c.items, c.count * c.type->size);
    return out;
}

static column field_of(column structs, size_t offset, const rill_type *type)
{
    const column field = zero_column(type, structs.count);
    for (size_t i = 0; i < structs.count; i++)
        memcpy(item(field, i), (u8 *)item(structs, i) + offset, type->size);
    return field;
}

static void set_field(column structs, size_t offset, column field)
{
    for (size_t i = 0; i < structs.count; i++)
        memmove((u8 *)item(structs, i) + offset, item(field, i), field.type->size);
}

static column as_stored(const rill_view *view, column items)
{
    return view->stored ? converted(items, view->stored) : items;
}

void fit_to_view(const rill_view *view, column items)
{
    if (view->kind == RILL_ARRAY && !view->stored)
        return;
    column stored = as_stored(view, items);
    if (view->kind == RILL_COUNTING)
        stored =
            converted(sequence(RILL_I64, items.count, COUNTING_START, COUNTING_STEP), stored.type);
    for (size_t i = 1; view->kind == RILL_CONSTANT && i < items.count; i++)
        memcpy(item(stored, i), stored.items, stored.type->size);
    for (size_t c = 0, offset = 0; c < view->column_count; c++) {
        const column field = field_of(stored, offset, view->columns[c].type);
        fit_to_view(&view->columns[c].view, field);
        set_field(stored, offset, field);
        offset += field.type->size;
    }
    set_field(items, 0, converted(stored, items.type));
}

static void lay_out_zip(const site *at, const rill_view *view, column items, rill_binding *binding)
{
    rill_column_binding *bound = scoped_bytes(view->column_count * sizeof *bound);
    for (size_t c = 0, offset = 0; c < view->column_count; c++) {
        const column field = field_of(items, offset, view->columns[c].type);
        bound[c].data = lay_out(at, &view->columns[c].view, field, &bound[c].view);
        offset += field.type->size;
    }
    binding->columns = bound;
}

static column shuffled_indices(size_t count)
{
    const column c = zero_column(RILL_U64, count);
    u64 *indices = c.items, seed = count;
    for (size_t i = 0; i < count; i++) {
        const size_t other = random_below(&seed, i + 1);
        indices[i] = indices[other];
        indices[other] = i;
    }
    return c;
}

static void *lay_out_memory(const site *at, const rill_view *view, column items,
                            rill_binding *binding)
{
    // Item i is at `first + i * stride`, or at `indices[i]`.
    i64 first = 0, stride = 1, origin = 0;
    column indices = { 0 };
    size_t length = at->capacity;
    if (view->kind == RILL_STRIDED) {
        length = 3 * at->capacity + 1;
        binding->stride = stride = at->capacity % 2 ? 3 : -2;
        origin = first = stride < 0 ? (i64)length - 1 : 0;
    } else if (view->kind == RILL_REVERSED || view->kind == RILL_COMPUTED) {
        first = (i64)at->n - 1;
        stride = -1;
    } else if (view->kind == RILL_INDEXED) {
        indices = shuffled_indices(at->capacity);
        indices.count = items.count;
        const column narrow = converted(indices, view->index ? view->index : RILL_U32);
        const u8 *device = trial_input(at->trial, "indices", padded(narrow, at->capacity));
        binding->indices = device ? device + at->origin * narrow.type->size : NULL;
    }
    if (!indices.type)
        origin += (i64)at->origin * stride;

    const column memory = poison_column(items.type, length);
    for (size_t i = 0; i < items.count; i++) {
        const u64 place = indices.type ? *(u64 *)item(indices, i) : (u64)(first + (i64)i * stride);
        if (!at->skipped || !at->skipped[i])
            memcpy(item(memory, place), item(items, i), items.type->size);
    }
    u8 *device = (at->output ? trial_output : trial_input)(at->trial, at->name, memory);
    return origin && device ? device + origin * (i64)items.type->size : device;
}

void *lay_out(const site *at, const rill_view *view, column items, rill_binding *binding)
{
    items = as_stored(view, items);
    switch (view->kind) {
    case RILL_COUNTING:
        *binding = (rill_binding){ .start = COUNTING_START + (i64)at->origin * COUNTING_STEP,
                                   .step = COUNTING_STEP };
        return NULL;
    case RILL_CONSTANT:
        binding->value = padded(items, items.count + 1).items;
        return NULL;
    case RILL_ZIP:
        lay_out_zip(at, view, items, binding);
        return NULL;
    case RILL_DISCARD:
        return NULL;
    default:
        return lay_out_memory(at, view, items, binding);
    }
}
