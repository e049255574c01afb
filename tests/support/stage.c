#include "stage.h"
#include "layout.h"
#include "reference.h"
#include "scope.h"
#include "segments.h"

#include <string.h>

// A bit of the caller's in the overflow flag, which must survive.
enum {
    CALLERS_BIT = 0x100
};

typedef struct staging {
    trial *trial;
    const job *job;
    const problem *problem;
    const answer *want;
    size_t capacity, other_capacity;
    u32 overflow;
} staging;

// One of the arrays in rill_args.
typedef struct array {
    const char *name;
    const rill_view *view;
    rill_binding *binding;
    column items;
    size_t capacity; // Of an output. 0 means all that the inputs can give.
} array;

#define ARRAY(field, ...) ((array){ #field, &j->views.field, &bindings->field, __VA_ARGS__ })

static void *stage_input(const staging *s, array in, size_t capacity)
{
    const site at = { s->trial,       in.name,  false,
                      in.items.count, capacity, .origin = s->problem->origin };
    return in.items.type ? lay_out(&at, in.view, in.items, in.binding) : NULL;
}

static size_t full_capacity(const staging *s)
{
    const size_t parts = s->job->segments.kind ? s->other_capacity : 1;
    switch (s->job->primitive) {
    case REDUCE:
        return parts;
    case TOP_K:
        return parts * s->problem->k;
    case AXIS_REDUCE:
        return s->want->values.count;
    case SEARCH:
    case HISTOGRAM:
        return s->other_capacity;
    case OFFSETS:
        return s->other_capacity + 1;
    case MERGE:
    case EXPAND:
        return s->capacity + s->other_capacity;
    default:
        return s->capacity;
    }
}

// Drops the items that do not fit, and gives the capacity.
static size_t cut_to_capacity(staging *s, array *out)
{
    const size_t capacity = out->capacity ? out->capacity : full_capacity(s);
    if (out->items.count > capacity) {
        out->items.count = capacity;
        s->overflow |= RILL_OUTPUT_CUT;
    }
    return capacity;
}

static void allow_any_order(const staging *s, array out)
{
    if (!s->job->unordered || out.view->kind == RILL_DISCARD)
        return;
    buffer *b = &s->trial->buffers[s->trial->buffer_count - 1];
    b->unordered = out.items.count;
    b->row = s->job->segments.kind ? s->problem->k : 0;
}

static void *stage_output(staging *s, array out)
{
    if (!out.items.type)
        return NULL;
    const size_t capacity = cut_to_capacity(s, &out);
    const size_t n = job_counts_output(s->job) ? capacity : out.items.count;
    const site at = { s->trial, out.name, true, n, capacity, s->want->origin, s->want->skipped };
    void *device = lay_out(&at, out.view, out.items, out.binding);
    allow_any_order(s, out);
    return device;
}

static bool is_plain(array a)
{
    return a.items.type && a.view->kind == RILL_ARRAY && !a.view->stored;
}

static void stage_pair(staging *s, array in, array out, const void **from, void **to)
{
    const primitive kind = s->job->primitive;
    const bool allowed =
        kind == TRANSFORM || kind == SCAN || kind == SELECT || kind == UNIQUE || kind == SORT;
    if (!s->problem->in_place || !allowed || !is_plain(in) || !is_plain(out) ||
        in.items.type->size != out.items.type->size) {
        *from = stage_input(s, in, s->capacity);
        *to = stage_output(s, out);
        return;
    }
    cut_to_capacity(s, &out);
    const column before = padded(in.items, s->capacity);
    const column after = column_of(out.items.type, s->capacity, before.items);
    for (size_t i = 0; i < out.items.count; i++)
        if (!s->want->skipped || !s->want->skipped[i])
            memcpy(item(after, i), item(out.items, i), after.type->size);
    *from = *to = trial_update(s->trial, out.name, before, after);
    allow_any_order(s, out);
}

static i64 *stage_indices(const staging *s)
{
    const answer *want = s->want;
    if (!want->indices.type)
        return trial_output(s->trial, "index_out", NUMBERS(i64, want->index));
    i64 *device = trial_output(s->trial, "index_out", padded(want->indices, full_capacity(s)));
    return device ? device + want->origin : NULL;
}

static void stage_scalars(const staging *s, rill_args *args)
{
    const answer *want = s->want;
    trial *t = s->trial;
    const problem *p = s->problem;
    if (p->device_count)
        args->live_count = trial_input(t, "live_count", NUMBERS(u64, p->count + p->excess_count));
    if (p->other.device_count)
        args->other_live_count = trial_input(t, "other_live_count",
                                             NUMBERS(u64, p->other.count + p->other.excess_count));
    const bool counts_top = s->job->primitive == TOP_K && !s->job->segments.kind;
    if ((job_counts_output(s->job) || counts_top) && !p->no_counts) {
        const size_t count = (s->job->key ? want->keys : want->values).count;
        args->count_out = trial_output(t, "count_out", NUMBERS(u64, count));
    }
    if (s->job->partition && !p->no_counts)
        args->rejected_count_out =
            trial_output(t, "rejected_count_out", NUMBERS(u64, want->rejected.count));
    if (p->total)
        args->total_out = trial_output(t, "total_out", want->total);
    if (job_finds_index(s->job))
        args->index_out = stage_indices(s);
    if (p->own_flag)
        t->own_flag = s->overflow;
    else
        args->overflow = trial_update(t, "overflow", NUMBERS(u32, CALLERS_BIT),
                                      NUMBERS(u32, CALLERS_BIT | s->overflow));
}

rill_args stage(trial *t, const job *j, const problem *p)
{
    answer want = reference(j, p);
    staging s = { t,
                  j,
                  p,
                  &want,
                  p->count + p->dead_items,
                  p->other.count + p->other.dead_items,
                  p->excess_count || p->other.excess_count ? RILL_COUNT_CUT : 0 };
    s.overflow |= segment_overflow(j, p);
    rill_bindings *bindings = scoped_bytes(sizeof *bindings);
    rill_args args = { .count = p->axes ? 0 : s.capacity,
                       .other_count = s.other_capacity,
                       .segment_length = p->segment_length,
                       .k = p->k,
                       .bits = p->bits,
                       .range = p->range,
                       .axes = p->axes,
                       .out_capacity = p->out_capacity,
                       .rejected_capacity = p->rejected_capacity,
                       .initial = p->initial,
                       .state = p->state };
    if (job_finds_index(j) && p->no_counts && j->views.values_out.kind == RILL_ARRAY)
        want.values.type = NULL;

    t->misaligned = p->misaligned;
    stage_pair(&s, ARRAY(keys, p->keys, 0), ARRAY(keys_out, want.keys, p->out_capacity), &args.keys,
               &args.keys_out);
    stage_pair(&s, ARRAY(values, p->values, 0), ARRAY(values_out, want.values, p->out_capacity),
               &args.values, &args.values_out);
    args.flags = stage_input(&s, ARRAY(flags, p->flags, 0), s.capacity);
    // Offsets and edges have one item more than their count.
    args.other_keys = stage_input(&s, ARRAY(other_keys, p->other.keys, 0),
                                  p->other.keys.count + p->other.dead_items);
    args.other_values = stage_input(&s, ARRAY(other_values, p->other.values, 0), s.other_capacity);
    if (j->partition)
        args.rejected_out =
            stage_output(&s, ARRAY(rejected_out, want.rejected, p->rejected_capacity));
    stage_scalars(&s, &args);

    static const rill_bindings none;
    if (memcmp(bindings, &none, sizeof none) != 0)
        args.views = bindings;
    return args;
}
