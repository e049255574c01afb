#include "env/fail.h"
#include "src/run/args.h"

typedef struct {
    const char *name;
    uintptr_t start;
    uint64_t size; // Zero if it is absent, or behind a view whose reach is unknown.
} extent;

// Inputs come first, and so do the slots within inputs and within outputs.
enum {
    LIVE_COUNT,
    OTHER_LIVE_COUNT,
    FIRST_SLOT,
    FIRST_OUTPUT = FIRST_SLOT + RL_KEYS_OUT
};

static extent slot_extent(const rill_shape *shape, const rl_header *head, uint32_t slot)
{
    const rill_view_shape *view = &shape->views[slot];
    const uint64_t items = rill_slot_items(shape, head, slot);
    const bool is_known = view->kind == RILL_ARRAY || view->kind == RILL_REVERSED;
    return (extent){ rill_slot_names[slot], (uintptr_t)head->data[slot],
                     is_known ? items * view->stored.size : 0 };
}

static bool works_in_place(const rill_shape *shape, const rl_header *head, uint32_t in,
                           uint32_t out)
{
    const rill_view_shape *from = &shape->views[in], *to = &shape->views[out];
    // A tile compares its first key with the one before, which must read the same once rewritten.
    const bool keys = in == RL_KEYS && out == RL_KEYS_OUT && shape->keys_in_place &&
                      (!shape->is.marks_heads || (from->is_raw && to->is_raw));
    const bool values = in == RL_VALUES && out == RL_VALUES_OUT && shape->values_in_place;
    return (keys || values) && head->data[in] == head->data[out] && from->kind == RILL_ARRAY &&
           to->kind == RILL_ARRAY && from->stored.size == to->stored.size;
}

rill_status rill_check_overlap(const rill_shape *shape, const rill_args *args,
                               const rl_header *head, rill_error *err)
{
    const uint64_t word = sizeof(uint64_t);
    extent extents[] = {
        [LIVE_COUNT] = { "live_count", (uintptr_t)args->live_count, word },
        { "other_live_count", (uintptr_t)args->other_live_count, word },
        [FIRST_SLOT + RL_SLOTS] = { "count_out", (uintptr_t)args->count_out, word },
        { "rejected_count_out", (uintptr_t)args->rejected_count_out, word },
        { "total_out", (uintptr_t)args->total_out, shape->total.size },
        { "index_out", (uintptr_t)args->index_out, word },
        { "overflow", (uintptr_t)args->overflow, sizeof *args->overflow },
        { "scratch", (uintptr_t)args->scratch, args->scratch_size },
    };
    for (uint32_t slot = 0; slot < RL_SLOTS; slot++)
        extents[FIRST_SLOT + slot] = slot_extent(shape, head, slot);

    for (uint32_t later = FIRST_OUTPUT; later < COUNT_OF(extents); later++) {
        const extent *b = &extents[later];
        for (uint32_t earlier = 0; b->start && b->size && earlier < later; earlier++) {
            const extent *a = &extents[earlier];
            if (!a->start || !a->size ||
                (a->start - b->start >= b->size && b->start - a->start >= a->size))
                continue;
            if (earlier < FIRST_SLOT || later >= FIRST_SLOT + RL_SLOTS ||
                !works_in_place(shape, head, earlier - FIRST_SLOT, later - FIRST_SLOT))
                return rill_refuse(
                    err,
                    "%s overlaps %s, expected separate memory, or where the operation "
                    "works in place the same address and item size",
                    b->name, a->name);
        }
    }
    return RILL_OK;
}
