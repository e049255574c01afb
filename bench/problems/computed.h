// Turns an array of a posed problem into a computed input that gives the same items.
#ifndef BENCH_PROBLEMS_COMPUTED_H
#define BENCH_PROBLEMS_COMPUTED_H

#include "problems/problem.h"

// Replaces the array by one of the items' negatives. For u32 and float.
template <class T> void store_negated(Problem &p, const void *Job::*array);

#endif
