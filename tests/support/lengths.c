#include "lengths.h"
#include "layout.h"

static u64 draw_length(spread lengths, size_t number, size_t total, u64 *seed)
{
    switch (lengths) {
    case ALL_ONE:
        return 1;
    case ABOUT_16:
        return random_below(seed, 33);
    case ABOUT_1000:
        return 500 + random_below(seed, 1000);
    case PARETO:
        return (1 << 20) / (1 + random_below(seed, 1 << 20));
    case FEW_HUGE:
        return number % (total / 8 + 2) == 1 ? total / 3 : random_below(seed, 4);
    case BY_LENGTH:
        return number + number * number / 64;
    case NEAR_POWERS:
        return (UINT64_C(1) << random_below(seed, total > 50000 ? 15 : 10)) - 1 +
               random_below(seed, 3);
    default:
        return 0;
    }
}

column draw_lengths(spread lengths, size_t total, u64 *seed)
{
    if (lengths == ALL_EMPTY)
        return zero_column(RILL_U64, total / 4 + 1);
    size_t count = 0;
    u64 rehearsal = *seed;
    for (u64 sum = 0; sum < total; count++)
        sum += draw_length(lengths, count, total, &rehearsal);

    const column drawn = zero_column(RILL_U64, count);
    for (u64 s = 0, left = total; s < count; s++) {
        const u64 length = draw_length(lengths, s, total, seed);
        left -= *(u64 *)item(drawn, s) = length < left ? length : left;
    }
    return drawn;
}

static column bounds_of(column lengths, i64 first)
{
    const column bounds = zero_column(RILL_I64, lengths.count + 1);
    i64 *at = bounds.items;
    at[0] = first;
    for (size_t s = 0; s < lengths.count; s++)
        at[s + 1] = at[s] + *(i64 *)item(lengths, s);
    return bounds;
}

// Unlike wrapping, this keeps segments apart in a type too small for them.
static column saturated(column c, const rill_type *type, const rill_view *view)
{
    const column out = zero_column(type, c.count);
    for (size_t i = 0; i < c.count; i++)
        number_set(type, item(out, i), number_get(c.type, item(c, i)));
    fit_to_view(view, out);
    return out;
}

void set_segments(const job *j, problem *p, column offsets, column ends)
{
    const rill_type *type = j->segments.offset ? j->segments.offset : RILL_U64;
    p->other.count = offsets.count - (j->segments.kind == RILL_OFFSETS);
    p->other.keys = saturated(offsets, type, &j->views.offsets);
    if (j->segments.kind == RILL_BEGINS_AND_ENDS)
        p->other.values = saturated(ends, type, &j->views.ends);
}

static void swap(i64 *a, i64 *b)
{
    const i64 held = *a;
    *a = *b;
    *b = held;
}

static void scatter(i64 *begins, i64 *ends, size_t count, u64 *seed)
{
    for (size_t s = 0; s < count; s++) {
        const u64 choice = random_below(seed, 8), other = random_below(seed, s + 1);
        if (choice == 0)
            swap(&begins[s], &ends[s]);
        else if (choice == 1)
            ends[s] -= (ends[s] - begins[s] + 3) / 4;
        swap(&begins[s], &begins[other]);
        swap(&ends[s], &ends[other]);
    }
}

static void draw_equal_lengths(problem *p, column lengths, disorder how, u64 seed)
{
    if (lengths.count == 0)
        return;
    const u64 length = *(u64 *)item(lengths, random_below(&seed, lengths.count));
    p->segment_length = length;
    p->other.count = length ? p->count / length : lengths.count;
    if (how == SCATTERED)
        p->other.count -= p->other.count / 5;
    else if (how > SCATTERED)
        p->other.count += 2;
}

void draw_segments(const job *j, problem *p, spread lengths, disorder how, u64 seed)
{
    const i64 margins[] = { 0, -(i64)p->count / 9, (i64)p->count / 9 + 1 };
    const i64 margin = margins[how < OUTSIDE ? how : OUTSIDE];
    const column drawn = draw_lengths(lengths, (size_t)((i64)p->count + 2 * margin), &seed);
    if (j->segments.kind == RILL_EQUAL_LENGTHS) {
        draw_equal_lengths(p, drawn, how, seed);
        return;
    }
    const column bounds = bounds_of(drawn, -margin);
    i64 *at = bounds.items;
    if (how >= OUTSIDE && random_below(&seed, 2)) {
        at[0] = INT64_MIN / 4;
        at[drawn.count] = INT64_MAX / 4;
    }
    // Only a few, since each may add most of the input to the work.
    for (int moved = 0; how == OVERLAPPING && moved < 4; moved++)
        at[random_below(&seed, bounds.count)] = (i64)random_below(&seed, p->count + 1);
    if (j->segments.kind == RILL_OFFSETS) {
        set_segments(j, p, bounds, bounds);
        return;
    }
    const column begins = column_of(RILL_I64, drawn.count, at),
                 ends = column_of(RILL_I64, drawn.count, at + 1);
    if (how > TIDY)
        scatter(begins.items, ends.items, drawn.count, &seed);
    set_segments(j, p, begins, ends);
}

problem expand_problem(const job *j, column lengths, u64 seed)
{
    const column bounds = bounds_of(lengths, (i64)random_below(&seed, 9) - 4);
    const i64 total = *(i64 *)item(bounds, lengths.count) - *(i64 *)bounds.items;
    problem p = { .out_capacity = (size_t)total + random_below(&seed, 3) * 41 };
    if (j->segments.kind) {
        set_segments(j, &p, bounds, bounds);
        return p;
    }
    const column given = column_of(RILL_I64, lengths.count, lengths.items);
    for (i64 *length = given.items; length < (i64 *)item(given, given.count); length++)
        if (*length == 0)
            *length = -(i64)random_below(&seed, 3);
    p.count = given.count;
    p.values = saturated(given, j->value, &j->views.values);
    return p;
}
