// The serial model of a job's order of keys.
#ifndef TESTS_ORDER_H
#define TESTS_ORDER_H

#include "column.h"
#include "job.h"

typedef struct order {
    const job *job;
    column keys;
    const u64 *forms; // The compared bits of each key. NULL if the job has a `less`.
} order;

// NULL `bits` means all.
order order_of(const job *j, column keys, const rill_bit_range *bits);

// Whether the key at `a` goes strictly before the one at `b`.
bool goes_before(const order *o, size_t a, size_t b);

// The u64 input position of each key of a stable sort.
column stable_positions(order o);

// `keys` in the order that they have once they are converted to the job's output type.
column sorted(const job *j, column keys);

#endif
