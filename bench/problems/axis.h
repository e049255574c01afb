// The problem of the axis group.
#ifndef BENCH_PROBLEMS_AXIS_H
#define BENCH_PROBLEMS_AXIS_H

#include "problems/problem.h"

// Sums a dense array of floats in [0, 1). The problem's size must be its number of items.
void pose_axis_sum(Problem &p, const rill_axes &axes);

// Sums rows of `length`, after cutting the problem's size down to whole rows.
void pose_row_sums(Problem &p, u32 length);

#endif
