#include "reference.h"
#include "axes.h"
#include "bins.h"
#include "canonical.h"
#include "order.h"
#include "scope.h"
#include "segments.h"

#include <math.h>
#include <string.h>

static void append(column *to, column from, size_t i)
{
    memcpy(item(*to, to->count++), item(from, i), from.type->size);
}

static column room_for(column c)
{
    column empty = zero_column(c.type, c.count);
    empty.count = 0;
    return empty;
}

static bool equal_numbers(const rill_type *type, const void *a, const void *b)
{
    const long double x = number_get(type, a), y = number_get(type, b);
    return x == y || (isnan(x) && isnan(y));
}

// One entry for each key and a last, true one for the end.
static const bool *find_heads(const job *j, column keys)
{
    bool *heads = scoped_bytes(keys.count + 1);
    heads[0] = heads[keys.count] = true;
    for (size_t i = 1; i < keys.count; i++) {
        const void *a = item(keys, i - 1), *b = item(keys, i);
        heads[i] = !(j->equal ? j->serial.equal : equal_numbers)(keys.type, a, b);
    }
    return heads;
}

static column pick(column c, const bool *chosen)
{
    column picked = room_for(c);
    for (size_t i = 0; i < c.count; i++)
        if (chosen[i])
            append(&picked, c, i);
    return picked;
}

static folding folding_of(const job *j, const problem *p)
{
    const rill_type *type = job_accumulator(j);
    const builtin *op = find_builtin(j->combine);
    folding f = { .items = converted(p->values, type),
                  .combine = op ? op->combine : j->serial.combine,
                  .initial = p->initial,
                  .heads = j->key ? find_heads(j, p->keys) : NULL };
    if (j->segments.kind)
        f.heads = segment_heads(j, p);
    if (op && !f.initial) {
        void *identity = zero_column(type, 1).items;
        builtin_identity(op, type, identity);
        f.initial = identity;
    }
    return f;
}

static answer transform(const job *j, const problem *p)
{
    if (!j->map)
        return (answer){ .values = converted(p->values, job_output(j)) };
    const column out = zero_column(job_output(j), p->count);
    for (size_t i = 0; i < p->count; i++)
        j->serial.map(item(out, i), item(p->values, i), i);
    return (answer){ .values = out };
}

// Unlike equality of keys, this tells the zeros apart.
static bool same_extreme(const rill_type *type, const void *a, const void *b)
{
    return !memcmp(a, b, type->size) || (isnan(number_get(type, a)) && isnan(number_get(type, b)));
}

static answer reduce(const job *j, const problem *p)
{
    if (j->segments.kind)
        return reduce_segments(j, p);
    const folding f = folding_of(j, p);
    const column result = canonical_reduce(&f);
    answer a = { .values = converted(result, job_output(j)), .index = -1 };
    for (size_t i = 0; job_finds_index(j) && a.index < 0 && i < p->count; i++)
        if (same_extreme(result.type, item(f.items, i), result.items))
            a.index = (i64)i;
    return a;
}

static answer scan(const job *j, const problem *p)
{
    const folding f = folding_of(j, p);
    const prefixes all = canonical_scan(&f);
    return (answer){ .values =
                         converted(j->exclusive ? all.exclusive : all.inclusive, job_output(j)),
                     .total = converted(all.total, job_output(j)),
                     .skipped = j->segments.kind ? segment_gaps(j, p) : NULL };
}

static answer select_items(const job *j, const problem *p)
{
    const column tested = j->flag ? p->flags : p->values;
    answer a = { .values = room_for(p->values), .rejected = room_for(p->values) };
    for (size_t i = 0; i < p->count; i++) {
        const void *x = item(tested, i);
        const bool kept =
            j->keep ? j->serial.keep(tested.type, x, i) : number_get(tested.type, x) != 0;
        append(kept ? &a.values : &a.rejected, p->values, i);
    }
    return a;
}

static column run_lengths(const bool *heads, size_t count)
{
    column lengths = zero_column(RILL_U64, count);
    lengths.count = 0;
    for (size_t i = 0; i < count; i++) {
        lengths.count += heads[i];
        ++*(u64 *)item(lengths, lengths.count - 1);
    }
    return lengths;
}

static answer runs(const job *j, const problem *p)
{
    const bool *heads = find_heads(j, p->keys);
    answer a = { .keys = pick(p->keys, heads) };
    if (j->primitive == REDUCE_BY_KEY) {
        const folding f = folding_of(j, p);
        a.values = converted(pick(canonical_scan(&f).inclusive, heads + 1), job_output(j));
    } else if (j->primitive == RUN_LENGTH) {
        a.values = converted(run_lengths(heads, p->count), job_output(j));
    } else if (j->value) {
        a.values = pick(p->values, heads);
    }
    return a;
}

answer in_order(const job *j, const problem *p, column positions)
{
    if (j->index)
        return (answer){ .values = converted(positions, j->index) };
    answer a = { .keys = gathered(p->keys, positions) };
    if (j->value)
        a.values = gathered(p->values, positions);
    return a;
}

static answer sort(const job *j, const problem *p)
{
    if (j->segments.kind)
        return sort_segments(j, p);
    return in_order(j, p, stable_positions(order_of(j, p->keys, p->bits)));
}

static answer top_k(const job *j, const problem *p)
{
    if (j->segments.kind)
        return top_of_rows(j, p);
    column positions = stable_positions(order_of(j, p->keys, NULL));
    if (positions.count > p->k)
        positions.count = p->k;
    answer a = in_order(j, p, positions);
    a.keys = gathered(p->keys, positions);
    return a;
}

static column both_as(const rill_type *type, column first, column second)
{
    return joined(converted(first, type), converted(second, type));
}

// A stable sort of one input after the other takes from the first on ties.
static answer merge(const job *j, const problem *p)
{
    problem both = { .keys = both_as(job_key_output(j), p->keys, p->other.keys) };
    if (j->value)
        both.values = both_as(job_output(j), p->values, p->other.values);
    return sort(j, &both);
}

static answer search(const job *j, const problem *p)
{
    const order o = order_of(j, joined(p->keys, p->other.keys), NULL);
    const column found = zero_column(job_output(j), p->other.count);
    for (size_t i = 0; i < found.count; i++) {
        const size_t needle = p->count + i;
        size_t low = 0, high = p->count;
        while (low < high) {
            const size_t key = (low + high) / 2;
            if (j->upper ? !goes_before(&o, needle, key) : goes_before(&o, key, needle))
                low = key + 1;
            else
                high = key;
        }
        number_set(found.type, item(found, i), low);
    }
    return (answer){ .values = found };
}

static answer offsets(const job *j, const problem *p)
{
    const column found = zero_column(job_output(j), p->other.count + 1);
    for (size_t k = 0, below = 0; k < found.count; k++) {
        while (below < p->count && number_get(j->key, item(p->keys, below)) < k)
            below++;
        number_set(found.type, item(found, k), below);
    }
    return (answer){ .values = found };
}

answer reference(const job *j, const problem *p)
{
    static answer (*const loops[])(const job *, const problem *) = {
        [TRANSFORM] = transform,
        [REDUCE] = reduce,
        [SCAN] = scan,
        [SELECT] = select_items,
        [UNIQUE] = runs,
        [REDUCE_BY_KEY] = runs,
        [RUN_LENGTH] = runs,
        [SORT] = sort,
        [MERGE] = merge,
        [SEARCH] = search,
        [OFFSETS] = offsets,
        [AXIS_REDUCE] = reduce_axes,
        [EXPAND] = expand_segments,
        [HISTOGRAM] = count_in_bins,
        [TOP_K] = top_k,
    };
    return loops[j->primitive](j, p);
}
