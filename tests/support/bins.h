// Samples and bins to test with, and the serial model of a histogram.
#ifndef TESTS_BINS_H
#define TESTS_BINS_H

#include "reference.h"

// Where samples fall.
typedef enum skew {
    ANYWHERE, // Some are outside the bins.
    ON_EDGES, // Or as near to one, on either side, as their type can be.
    IN_ONE_BIN,
    ZIPF,
    AT_LIMITS, // The keys of the distribution EXTREMES.
    SKEWS,
} skew;

// Given edges lie within `range`, and some repeat. Float weights are such that sums are exact.
problem binning_problem(const job *j, size_t count, size_t bins, rill_interval range, skew where,
                        u64 seed);

// One that the job's samples can mostly cover.
rill_interval draw_range(const job *j, u64 *seed);

answer count_in_bins(const job *j, const problem *p);

#endif
