// The problems of the histogram group. Counts are u32.
#ifndef BENCH_PROBLEMS_HISTOGRAM_H
#define BENCH_PROBLEMS_HISTOGRAM_H

#include "problems/problem.h"

enum class Skew {
    uniform,
    one_bin,
    zipf, // The kth fullest bin has about 1 / k as many as the fullest.
};

inline const char *name_of(Skew skew)
{
    static const char *const names[] = { "uniform", "one_bin", "zipf" };
    return names[static_cast<int>(skew)];
}

// For u8 and u32 in [0, bins), and float in [0, 1). With a power of two of bins no edge is rounded,
// so rill's rule and CUB's agree.
template <class Sample> void pose_even_bins(Problem &p, u32 bins, Skew skew);

// Uniform floats in [0, 1), and bins that widen steadily.
void pose_given_edges(Problem &p, u32 bins);

#endif
