#include "bins.h"
#include "layout.h"
#include "scope.h"

#include <math.h>
#include <string.h>

__extension__ typedef unsigned __int128 u128;

static long double edge_at(const problem *p, size_t b)
{
    if (!p->range)
        return number_get(p->other.keys.type, item(p->other.keys, b));
    const double low = p->range->low, high = p->range->high;
    const double edge = low + (double)b * ((high - low) / (double)p->other.count);
    return b == p->other.count || high < edge ? high : edge;
}

// The number of bins for a sample that is in none.
static size_t bin_of(const problem *p, long double x)
{
    const size_t bins = p->other.count;
    if (!(x >= edge_at(p, 0) && x < edge_at(p, bins)))
        return bins;
    if (p->range && !is_float(p->keys.type)) {
        const long double low = p->range->low;
        return (size_t)((u128)(x - low) * bins / (u128)(p->range->high - low));
    }
    size_t first = 0;
    for (size_t end = bins; end - first > 1;) {
        const size_t middle = (first + end) / 2;
        *(edge_at(p, middle) <= x ? &first : &end) = middle;
    }
    return first;
}

answer count_in_bins(const job *j, const problem *p)
{
    const rill_type *wide = !j->value             ? RILL_U64
                            : is_float(j->value)  ? RILL_F64
                            : is_signed(j->value) ? RILL_I64
                                                  : RILL_U64;
    const column weights = j->value ? converted(p->values, wide) : repeated(wide, 1, 1);
    combine_fn *add = find_builtin(RILL_SUM)->combine;
    column sums = zero_column(wide, p->other.count + 1);
    for (size_t i = 0; i < p->count; i++) {
        void *sum = item(sums, bin_of(p, number_get(j->key, item(p->keys, i))));
        add(wide, sum, sum, item(weights, j->value ? i : 0));
    }
    sums.count--;
    return (answer){ .values = converted(sums, job_output(j)) };
}

static long double fraction(u64 *seed)
{
    return ldexpl(random_below(seed, UINT64_MAX), -64);
}

rill_interval draw_range(const job *j, u64 *seed)
{
    if (is_float(j->key)) {
        const double low = (double)(20 * fraction(seed) - 15);
        return (rill_interval){ low, low + (double)(30 * fraction(seed)) + 0.01 };
    }
    const int bits = 1 + (int)random_below(seed, 8 * j->key->size - 1);
    const double width = ceil((double)ldexpl(fraction(seed), bits));
    const double low = floor(width * (double)fraction(seed)) * (is_signed(j->key) ? -1 : 1);
    return (rill_interval){ low, low + width };
}

static column draw_edges(const job *j, size_t bins, rill_interval range, u64 *seed)
{
    const column edges = zero_column(j->other_key, bins + 1);
    long double along = 0;
    for (size_t b = 0; b <= bins; b++) {
        number_set(edges.type, item(edges, b),
                   range.low + along * along * ((long double)range.high - range.low));
        if (random_below(seed, 8))
            along = (b + fraction(seed)) / bins;
    }
    fit_to_view(&j->views.edges, edges);
    return edges;
}

static void draw_sample(const problem *p, rill_interval range, skew where, void *to, u64 *seed)
{
    const rill_type *type = p->keys.type;
    const long double width = (long double)range.high - range.low;
    const size_t bins = p->other.count;
    if (where != ON_EDGES) {
        const long double along = where == ANYWHERE ? 1.2L * fraction(seed) - 0.1L
                                  : where == ZIPF   ? powl(bins + 1, fraction(seed) - 1)
                                                    : 0.37L;
        number_set(type, to, range.low + along * width);
        return;
    }
    const size_t b = random_below(seed, bins + 1);
    const bool exact = p->range && !is_float(type);
    number_set(type, to, exact ? range.low + width * b / bins : edge_at(p, b));
    u64 bits = 0;
    memcpy(&bits, to, type->size);
    bits += random_below(seed, 3) - 1;
    memcpy(to, &bits, type->size);
}

static column draw_weights(const job *j, size_t count, u64 *seed)
{
    const column weights = random_column(j->value, count, seed);
    for (size_t i = 0; is_float(j->value) && i < count; i++)
        number_set(j->value, item(weights, i), ((int)random_below(seed, 8) - 3) / 4.0L);
    fit_to_view(&j->views.values, weights);
    return weights;
}

problem binning_problem(const job *j, size_t count, size_t bins, rill_interval range, skew where,
                        u64 seed)
{
    problem p = { .count = count, .other.count = bins };
    if (j->other_key)
        p.other.keys = draw_edges(j, bins, range, &seed);
    else
        p.range = memcpy(scoped_bytes(sizeof range), &range, sizeof range);
    p.keys = where == AT_LIMITS ? draw_keys(j, count, EXTREMES, &seed) : zero_column(j->key, count);
    for (size_t i = 0; where != AT_LIMITS && i < count; i++)
        draw_sample(&p, range, where, item(p.keys, i), &seed);
    fit_to_view(&j->views.keys, p.keys);
    if (j->value)
        p.values = draw_weights(j, count, &seed);
    return p;
}
