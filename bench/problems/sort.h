// The problems of the sort, comparator and merge groups.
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

inline const char *name_of(Distribution distribution)
{
    static const char *const names[] = {
        "uniform", "few", "zipf", "sorted", "reversed", "nearly_sorted", "small", "normal",
    };
    return names[static_cast<int>(distribution)];
}

// How the two inputs of a merge or a search compare. They span the same range but in the last.
enum class Balance {
    even,
    short_first,  // It has about a 256th of the items.
    short_second, // Likewise.
    disjoint,     // The second lies wholly above the first.
};

inline const char *name_of(Balance balance)
{
    static const char *const names[] = { "even", "short_first", "short_second", "disjoint" };
    return names[static_cast<int>(balance)];
}

template <class Key, class Value = u32>
void pose_sort(Problem &p, Distribution distribution, bool pairs);

// Uniform u32 keys, of which those with the same item of `segments` are sorted together.
void pose_sort_within(Problem &p, const u32 *segments, bool pairs);

// The problem's size is that of the two inputs together. Values are u32.
template <class Key> void pose_merge(Problem &p, Balance balance, bool pairs);

// The problem's size is that of the longer input. The needles are the second.
template <class Key> void pose_lower_bound(Problem &p, Balance balance, bool sorted_needles);

#endif
