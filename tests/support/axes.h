// Arrays of several axes to test with, and the serial model of reducing them.
#ifndef TESTS_AXES_H
#define TESTS_AXES_H

#include "reference.h"

// About `count` items in up to five axes, of which any may be reduced. Dense.
rill_axes *draw_extents(size_t count, u64 *seed);

// Transposes, windows, steps, reversals and on input broadcasts, for each of the job's inputs.
void draw_strides(const job *j, rill_axes *axes, u64 *seed);

// Random items at every position that the strides reach. With a zip, an item has a field for each
// input, which that input reads at a position of its own.
problem axis_problem(const job *j, const rill_axes *axes, u64 seed);

answer reduce_axes(const job *j, const problem *p);

// Such as "[3 by 20, 20* by -1] to [2]", where a star marks a reduced axis.
const char *axes_text(const rill_axes *axes);

#endif
