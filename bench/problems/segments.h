// The problems of the segments group. Offsets are i32, and the segments cover the input.
#ifndef BENCH_PROBLEMS_SEGMENTS_H
#define BENCH_PROBLEMS_SEGMENTS_H

#include "problems/problem.h"

// Lengths with a mean are uniform from 1 to twice that, less one.
enum class Lengths {
    one,
    mean_16,
    mean_100,
    mean_1000,
    few,            // The mean is a quarter of the input.
    pareto,         // One in x is at least x, up to an eighth of the input.
    pareto_falling, // The same, with the longest first.
};

inline const char *name_of(Lengths lengths)
{
    static const char *const names[] = {
        "1", "16", "100", "1000", "few", "pareto", "pareto_falling"
    };
    return names[static_cast<int>(lengths)];
}

template <class T> void pose_segmented_sum(Problem &p, Lengths lengths);
template <class T> void pose_segmented_scan(Problem &p, Lengths lengths);
void pose_segmented_sort(Problem &p, Lengths lengths);
void pose_segmented_sort_pairs(Problem &p, Lengths lengths);

// The problem's size is that of the output, which is a u32 segment and rank for each item.
void pose_expand_offsets(Problem &p, Lengths lengths);
void pose_expand_lengths(Problem &p, Lengths lengths);

#endif
