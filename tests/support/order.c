#include "order.h"

#include <stdlib.h>

static u64 bits_below(u32 end)
{
    return end < 64 ? (UINT64_C(1) << end) - 1 : UINT64_MAX;
}

order order_of(const job *j, column keys, const rill_bit_range *bits)
{
    if (j->less)
        return (order){ j, keys, NULL };
    const u64 mask = bits ? bits_below(bits->end) & ~bits_below(bits->first) : UINT64_MAX;
    u64 *forms = zero_column(RILL_U64, keys.count).items;
    for (size_t i = 0; i < keys.count; i++) {
        const void *key = item(keys, i);
        forms[i] = mask & (j->bits ? j->serial.bits(key) : ordered_form(keys.type, key));
    }
    return (order){ j, keys, forms };
}

bool goes_before(const order *o, size_t a, size_t b)
{
    const size_t low = o->job->descending ? b : a, high = o->job->descending ? a : b;
    if (o->forms)
        return o->forms[low] < o->forms[high];
    return o->job->serial.less(o->keys.type, item(o->keys, low), item(o->keys, high));
}

static int compare_positions(const void *left, const void *right, void *o)
{
    const u64 a = *(const u64 *)left, b = *(const u64 *)right;
    if (goes_before(o, a, b))
        return -1;
    return goes_before(o, b, a) ? 1 : (a > b) - (a < b);
}

column stable_positions(order o)
{
    const column positions = zero_column(RILL_U64, o.keys.count);
    for (size_t i = 0; i < positions.count; i++)
        *(u64 *)item(positions, i) = i;
    qsort_r(positions.items, positions.count, sizeof(u64), compare_positions, &o);
    return positions;
}

column sorted(const job *j, column keys)
{
    return gathered(keys, stable_positions(order_of(j, converted(keys, job_key_output(j)), NULL)));
}
