// What each primitive must give, by plain serial loops.
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "problem.h"

// Outputs as the operation sees them, before their views and at any capacity.
typedef struct answer {
    column keys, values, rejected, total;
    i64 index;
    column indices;      // In place of `index`, with segments or axes.
    const bool *skipped; // The keys and values that are not written. NULL for none.
    size_t origin;       // As in a problem.
} answer;

answer reference(const job *j, const problem *p);

// What a sort gives that takes its items from these u64 positions.
answer in_order(const job *j, const problem *p, column positions);

#endif
