// What each primitive must give, by plain serial loops.
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "problem.h"

// Outputs as the operation sees them, before their views and at any capacity.
typedef struct answer {
    column keys, values, rejected, total;
    i64 index;
} answer;

answer reference(const job *j, const problem *p);

#endif
