// The problems of the sort, comparator and merge groups. Values are u32.
#ifndef BENCH_PROBLEMS_SORT_H
#define BENCH_PROBLEMS_SORT_H

#include "problems/problem.h"
#include "problems/record.h"

// Keys span all of an integer type, and [0, 1) as floats, except in the last two.
enum class Distribution {
    uniform,
    few,  // 16 values.
    zipf, // 2^20 values, the kth about as frequent as 1 / k.
    sorted,
    reversed,
    nearly_sorted, // 1% of the keys are uniform instead.
    small,         // Integers below 2^20.
    normal,        // Floats.
};

// For u32, u64, float and Record.
template <class Key> void pose_sort(Problem &p, Distribution distribution, bool pairs);

// Uniform u32 keys, of which those with the same item of `segments` are sorted together.
void pose_sort_within(Problem &p, const u32 *segments, bool pairs);

// Each input has half the items.
void pose_merge(Problem &p, bool pairs);

// As many needles as keys.
void pose_lower_bound(Problem &p, bool sorted_needles);

#endif
