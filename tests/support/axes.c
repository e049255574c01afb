#include "axes.h"
#include "scope.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t input_count(const job *j)
{
    return j->views.values.kind == RILL_ZIP ? j->views.values.column_count : 1;
}

static bool is_reduced(const rill_axes *axes, u32 axis)
{
    return axes->reduced >> axis & 1;
}

// The output, as an array of its own.
static rill_axes kept_axes(const rill_axes *axes)
{
    rill_axes kept = { .strides = axes->out_strides };
    for (u32 a = 0; a < axes->rank; a++)
        if (!is_reduced(axes, a))
            kept.extents[kept.rank++] = axes->extents[a];
    return kept;
}

static void shuffle(u32 *order, u32 rank, u64 *seed)
{
    for (u32 a = 0; a < rank; a++) {
        const u64 other = random_below(seed, a + 1);
        order[a] = order[other];
        order[other] = a;
    }
}

rill_axes *draw_extents(size_t count, u64 *seed)
{
    rill_axes *axes = scoped_bytes(sizeof *axes);
    axes->rank = (count != 1) + (u32)random_below(seed, 5);
    axes->reduced = (u32)random_below(seed, 1U << axes->rank);
    u32 order[RILL_MAX_AXES] = { 0 };
    shuffle(order, axes->rank, seed);
    u64 left = count ? count : 30;
    for (u32 a = 0; a + 1 < axes->rank; a++) {
        u64 extent = (u64)pow((double)left, (double)random_below(seed, 70) / 100);
        while (random_below(seed, 2) && extent % 4 && extent > 4) // For loads of vectors.
            extent--;
        axes->extents[order[a]] = extent;
        left /= extent;
    }
    if (axes->rank > 0)
        axes->extents[order[axes->rank - 1]] = count ? left : 0;
    return axes;
}

static void draw_layout(const rill_axes *axes, bool output, i64 *strides, u64 *seed)
{
    u32 order[RILL_MAX_AXES] = { 0 };
    shuffle(order, axes->rank, seed);
    i64 next = random_below(seed, 6) ? 1 : 2;
    for (u32 a = 0; a < axes->rank; a++) {
        const u64 extent = axes->extents[order[a]], choice = random_below(seed, 12);
        strides[order[a]] = choice < 2 ? -next : next;
        if (choice == 2 && !output)
            strides[order[a]] = 0;
        else if (choice != 3 || output) // Else the next axis slides over this one.
            next *= (i64)(extent + (extent == 0) + (choice > 8 ? 1 + extent / 5 : 0));
    }
}

void draw_strides(const job *j, rill_axes *axes, u64 *seed)
{
    i64 *strides = scoped_bytes((input_count(j) + 1) * RILL_MAX_AXES * sizeof *strides);
    for (size_t input = 0; input < input_count(j); input++)
        draw_layout(axes, false, strides + input * axes->rank, seed);
    axes->strides = strides;
    if (random_below(seed, 2))
        return;
    const rill_axes kept = kept_axes(axes);
    i64 *out_strides = strides + input_count(j) * RILL_MAX_AXES;
    draw_layout(&kept, true, out_strides, seed);
    axes->out_strides = out_strides;
}

static i64 stride_of(const rill_axes *axes, size_t input, u32 axis)
{
    if (axes->strides)
        return axes->strides[input * axes->rank + axis];
    u64 stride = 1;
    for (u32 a = axis + 1; a < axes->rank; a++)
        stride *= axes->extents[a];
    return (i64)stride;
}

// The positions that any of the inputs reaches, of which 0 is number `origin`.
typedef struct reach {
    size_t origin, length;
} reach;

static reach reach_of(const rill_axes *axes, size_t inputs)
{
    i64 lowest = 0, highest = 0;
    for (size_t input = 0; input < inputs; input++) {
        i64 low = 0, high = 0;
        for (u32 a = 0; a < axes->rank; a++) {
            if (axes->extents[a] == 0)
                return (reach){ 0, 0 };
            const i64 last = (i64)(axes->extents[a] - 1) * stride_of(axes, input, a);
            *(last < 0 ? &low : &high) += last;
        }
        lowest = low < lowest ? low : lowest;
        highest = high > highest ? high : highest;
    }
    return (reach){ (size_t)-lowest, (size_t)(highest - lowest + 1) };
}

problem axis_problem(const job *j, const rill_axes *axes, u64 seed)
{
    const reach memory = reach_of(axes, input_count(j));
    job whole = *j;
    whole.primitive = REDUCE;
    if (j->views.values.map)
        whole.value = j->views.values.stored;
    problem p = plain_problem(&whole, memory.length, seed);
    if (p.initial)
        p.initial = random_column(job_accumulator(j), 1, &seed).items;
    p.axes = axes;
    p.origin = memory.origin;
    return p;
}

// Some of the axes, outermost first.
typedef struct nest {
    u32 depth, axes[RILL_MAX_AXES];
    u64 count;
} nest;

static nest nest_of(const rill_axes *axes, bool reduced)
{
    nest n = { .count = 1 };
    for (u32 a = 0; a < axes->rank; a++) {
        if (is_reduced(axes, a) != reduced)
            continue;
        const i64 length = llabs(stride_of(axes, 0, a));
        u32 at = n.depth++;
        for (; reduced && at > 0 && llabs(stride_of(axes, 0, n.axes[at - 1])) < length; at--)
            n.axes[at] = n.axes[at - 1];
        n.axes[at] = a;
        n.count *= axes->extents[a];
    }
    return n;
}

static i64 position(const rill_axes *axes, size_t input, const nest *n, u64 number)
{
    i64 at = 0;
    for (u32 level = n->depth; level-- > 0;) {
        const u32 a = n->axes[level];
        at += (i64)(number % axes->extents[a]) * stride_of(axes, input, a);
        number /= axes->extents[a];
    }
    return at;
}

static column items_of_output(const job *j, const problem *p, const nest *kept, const nest *reduced,
                              u64 output)
{
    const rill_view *view = &j->views.values;
    const column stored = zero_column(p->values.type, reduced->count);
    const column items = view->map ? zero_column(j->value, stored.count) : stored;
    for (size_t input = input_count(j), end = stored.type->size; input-- > 0;) {
        const size_t size = view->columns ? view->columns[input].type->size : stored.type->size;
        const i64 start = position(p->axes, input, kept, output);
        end -= size;
        for (u64 i = 0; i < stored.count; i++) {
            const i64 at = start + position(p->axes, input, reduced, i);
            const u8 *from = item(p->values, p->origin + (size_t)at);
            memcpy((u8 *)item(stored, i) + end, from + end, size);
            if (view->map && input == 0) // The last to be read.
                j->serial.map(item(items, i), item(stored, i), (u64)at);
        }
    }
    return items;
}

answer reduce_axes(const job *j, const problem *p)
{
    const nest kept = nest_of(p->axes, false), reduced = nest_of(p->axes, true);
    const rill_axes out = kept_axes(p->axes);
    const nest outputs = nest_of(&out, false);
    const reach memory = reach_of(&out, 1);
    bool *skipped = memset(scoped_bytes(memory.length + 1), true, memory.length);
    const answer all = { .values = zero_column(job_output(j), memory.length),
                         .indices = poison_column(RILL_I64, memory.length),
                         .skipped = skipped,
                         .origin = memory.origin };
    job whole = *j;
    whole.primitive = REDUCE;
    for (u64 output = 0; output < kept.count; output++) {
        const scope one_output = scope_open();
        const column items = items_of_output(j, p, &kept, &reduced, output);
        const answer one = reference(
            &whole, &(problem){ .count = items.count, .values = items, .initial = p->initial });
        const size_t at = memory.origin + (size_t)position(&out, 0, &outputs, output);
        memcpy(item(all.values, at), one.values.items, all.values.type->size);
        *(i64 *)item(all.indices, at) = one.index;
        skipped[at] = false;
        scope_close(one_output);
    }
    return all;
}

const char *axes_text(const rill_axes *axes)
{
    const char *in = "", *out = "";
    for (u32 a = 0; a < axes->rank; a++)
        in = scoped_text("%s%s%" PRIu64 "%s by %" PRIi64, in, a ? ", " : "", axes->extents[a],
                         is_reduced(axes, a) ? "*" : "", stride_of(axes, 0, a));
    const rill_axes kept = kept_axes(axes);
    for (u32 a = 0; a < kept.rank; a++)
        out = scoped_text("%s%s%" PRIi64, out, a ? ", " : "", stride_of(&kept, 0, a));
    return scoped_text("[%s] to [%s]", in, out);
}
