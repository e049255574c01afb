// Segments to test with.
#ifndef TESTS_LENGTHS_H
#define TESTS_LENGTHS_H

#include "problem.h"

// How the lengths of segments are distributed.
typedef enum spread {
    ALL_EMPTY,
    ALL_ONE,
    ABOUT_16,
    ABOUT_1000,
    PARETO,
    FEW_HUGE,    // Among many of up to three items.
    BY_LENGTH,   // Each is longer than the one before.
    NEAR_POWERS, // Within one of a power of two.
    SPREADS,
} spread;

// Each includes the ones before, as far as the kind of segments can express them.
typedef enum disorder {
    TIDY,        // End to end over all the items.
    SCATTERED,   // With gaps, in any order, and some ending before they begin.
    OUTSIDE,     // With bounds on either side of the input.
    OVERLAPPING, // Which for offsets means that some decrease.
} disorder;

// u64 lengths that sum to `total`, unless all are empty.
column draw_lengths(spread lengths, size_t total, u64 *seed);

// Gives `p` segments of the job's kind, over its live items.
void draw_segments(const job *j, problem *p, spread lengths, disorder how, u64 seed);

// The same with given bounds, which are converted. Only RILL_BEGINS_AND_ENDS reads `ends`.
void set_segments(const job *j, problem *p, column offsets, column ends);

// An expand of segments with these u64 lengths, with room for all of its output.
problem expand_problem(const job *j, column lengths, u64 seed);

#endif
