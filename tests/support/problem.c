#include "problem.h"
#include "axes.h"
#include "bins.h"
#include "layout.h"
#include "lengths.h"
#include "order.h"

#include <math.h>
#include <string.h>

// Out of 1000: from every item, through less than one a tile, to none.
static u64 random_density(u64 *seed)
{
    static const u64 densities[] = { 1000, 950, 500, 500, 100, 100, 3, 0 };
    return densities[random_below(seed, sizeof densities / sizeof densities[0])];
}

// A struct key keeps a middle byte of its own, which shows whether a run's first key is reported.
static void make_runs(column keys, u64 *seed)
{
    const u64 heads = random_density(seed);
    const size_t size = keys.type->size;
    const bool marked = !is_number(keys.type);
    for (size_t i = 1; i < keys.count; i++) {
        if (random_below(seed, 1000) < heads)
            continue;
        memcpy(item(keys, i), item(keys, i - 1), size);
        if (marked)
            ((u8 *)item(keys, i))[size / 2] = (u8)i;
    }
}

static void zero_some(column c, u64 *seed)
{
    const u64 kept = random_density(seed);
    for (size_t i = 0; i < c.count; i++)
        if (random_below(seed, 1000) >= kept)
            memset(item(c, i), 0, c.type->size);
}

// Otherwise a long product is soon zero or infinite, whatever was multiplied.
static void make_factors(column c)
{
    for (size_t i = 0; i < c.count; i++) {
        if (is_float(c.type))
            number_set(c.type, item(c, i), 1 + number_get(c.type, item(c, i)) / 4096);
        else
            *(u8 *)item(c, i) |= 1;
    }
}

static const void *random_initial(const job *j, u64 *seed)
{
    return random_column(job_accumulator(j), 1, seed).items;
}

static column fitted(const rill_view *view, column items)
{
    fit_to_view(view, items);
    return items;
}

// Most land among the offsets that are asked for, and some on either side.
static void bring_near(column keys, size_t end)
{
    const i64 margin = (i64)end / 8 + 1;
    for (size_t i = 0; i < keys.count; i++) {
        const u64 place = ordered_form(keys.type, item(keys, i)) % (end + 2 * (u64)margin);
        number_set(keys.type, item(keys, i), (i64)place - margin);
    }
}

problem ordering_problem(const job *j, size_t count, size_t other_count, distribution d, u64 seed)
{
    const rill_views *views = &j->views;
    problem p = { .count = count, .other.count = job_has_other_input(j) ? other_count : 0 };
    const column all = draw_keys(j, count + p.other.count, d, &seed);
    p.keys = fitted(&views->keys, column_of(j->key, count, all.items));
    if (j->value)
        p.values = fitted(&views->values, random_column(j->value, count, &seed));
    if (!job_has_other_input(j))
        return p;
    if (j->primitive == OFFSETS && d != EXTREMES)
        bring_near(p.keys, other_count);
    p.keys = sorted(j, p.keys);
    if (j->primitive == OFFSETS)
        return p;

    column others = column_of(j->key, other_count, item(all, count));
    for (size_t i = 0; d == UNIFORM && count && i < other_count; i += 2) // Or none would tie.
        memcpy(item(others, i), item(p.keys, random_below(&seed, count)), j->key->size);
    others = fitted(&views->other_keys, converted(others, j->other_key ? j->other_key : j->key));
    p.other.keys = j->primitive == MERGE || j->sorted_needles ? sorted(j, others) : others;
    if (j->value) {
        const rill_type *type = j->other_value ? j->other_value : j->value;
        p.other.values = fitted(&views->other_values, random_column(type, other_count, &seed));
    }
    return p;
}

static problem draw_items(const job *j, size_t count, u64 seed)
{
    if (job_orders(j)) {
        const size_t other_counts[] = { 0, 1, count / 9, count / 2, count, count + 77 };
        const size_t other_count =
            other_counts[random_below(&seed, sizeof other_counts / sizeof other_counts[0])];
        // No extremes, since the job may convert its keys, and a converted NaN's bits are not
        // fixed.
        const distribution d = (distribution)random_below(&seed, EXTREMES);
        return ordering_problem(j, count, other_count, d, seed);
    }
    problem p = { .count = count };
    if (j->key) {
        p.keys = random_column(j->key, count, &seed);
        make_runs(p.keys, &seed);
        fit_to_view(&j->views.keys, p.keys);
    }
    if (j->value) {
        p.values = random_column(j->value, count, &seed);
        if (j->primitive == SELECT && !j->flag && !j->keep)
            zero_some(p.values, &seed);
        if (j->combine && !strcmp(j->combine, RILL_PRODUCT))
            make_factors(p.values);
        fit_to_view(&j->views.values, p.values);
    }
    if (j->flag) {
        p.flags = random_column(j->flag, count, &seed);
        zero_some(p.flags, &seed);
        fit_to_view(&j->views.flags, p.flags);
    }
    if (!find_builtin(j->combine) && (j->primitive == REDUCE || j->exclusive))
        p.initial = random_initial(j, &seed);
    return p;
}

static bool one_in(u64 *seed, u64 chances)
{
    return random_below(seed, chances) == 0;
}

// As likely to be below 10 as from 10 to 100.
static u64 of_any_size(u64 *seed, u64 most)
{
    return (u64)pow((double)most + 1, (double)random_below(seed, 1000) / 1000);
}

problem plain_problem(const job *j, size_t count, u64 seed)
{
    u64 shape = seed * 31 + count;
    const spread lengths = (spread)random_below(&shape, SPREADS);
    if (j->primitive == EXPAND)
        return expand_problem(j, draw_lengths(lengths, count, &shape), seed);
    if (j->primitive == AXIS_REDUCE) {
        rill_axes *axes = draw_extents(count, &shape);
        if (!one_in(&shape, 3))
            draw_strides(j, axes, &shape);
        return axis_problem(j, axes, seed);
    }
    if (j->primitive == HISTOGRAM) {
        const size_t bins = of_any_size(&shape, 100000);
        const rill_interval range = draw_range(j, &shape);
        return binning_problem(j, count, bins, range, (skew)random_below(&shape, SKEWS), seed);
    }
    problem p = draw_items(j, count, seed);
    if (j->segments.kind) {
        const disorder worst = j->primitive == REDUCE ? OVERLAPPING : OUTSIDE;
        draw_segments(j, &p, lengths, (disorder)random_below(&shape, worst + 1), seed);
    }
    if (j->primitive == TOP_K) {
        const u64 most = 2 * (j->segments.kind ? p.segment_length : count) + 2;
        p.k = of_any_size(&shape, j->max_k && j->max_k < most ? j->max_k : most);
    }
    return p;
}

problem random_problem(const job *j, size_t count, u64 seed)
{
    problem p = plain_problem(j, count, seed);
    seed = ~seed;
    if (job_combines(j) && !job_finds_index(j) && one_in(&seed, 2))
        p.initial = random_initial(j, &seed);
    if (job_has_total(j) && (p.initial || find_builtin(j->combine)))
        p.total = one_in(&seed, 2);
    p.device_count = one_in(&seed, 3) && job_has_count(j);
    if (p.device_count)
        p.dead_items = random_below(&seed, count + 100);
    p.no_counts = one_in(&seed, 8);
    p.own_flag = one_in(&seed, 2);
    p.in_place = one_in(&seed, 4);
    p.misaligned = one_in(&seed, 3);
    p.other.device_count = (job_has_other_input(j) || j->segments.kind) && one_in(&seed, 3);
    if (p.other.device_count)
        p.other.dead_items = random_below(&seed, p.other.count + 100);
    return p;
}
