// Keys to sort, merge and search.
#ifndef TESTS_KEYS_H
#define TESTS_KEYS_H

#include "column.h"
#include "job.h"

typedef enum distribution {
    UNIFORM,
    FEW_DISTINCT,
    SORTED,
    REVERSED,
    ALL_EQUAL,
    EXTREMES, // Limits, zeros, subnormals, infinities and NaNs of both signs, among random bits.
    DISTRIBUTIONS,
} distribution;

// Of the job's key type. Repeated struct keys differ in a middle byte, which shows their order.
column draw_keys(const job *j, size_t count, distribution d, u64 *seed);

#endif
