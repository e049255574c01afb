#include "problem.h"
#include "layout.h"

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

problem plain_problem(const job *j, size_t count, u64 seed)
{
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

problem random_problem(const job *j, size_t count, u64 seed)
{
    problem p = plain_problem(j, count, seed);
    seed = ~seed;
    if (job_combines(j) && !job_finds_index(j) && one_in(&seed, 2))
        p.initial = random_initial(j, &seed);
    if (j->primitive == SCAN && !j->key && (p.initial || find_builtin(j->combine)))
        p.total = one_in(&seed, 2);
    p.device_count = one_in(&seed, 3);
    if (p.device_count)
        p.dead_items = random_below(&seed, count + 100);
    p.no_counts = one_in(&seed, 8);
    p.own_flag = one_in(&seed, 2);
    p.in_place = one_in(&seed, 4);
    p.misaligned = one_in(&seed, 3);
    return p;
}
