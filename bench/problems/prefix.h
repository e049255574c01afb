// The problems of the prefix group. Integers are random bits, floats are uniform in [0, 1), and
// keys come in runs of mean length 8.
#ifndef BENCH_PROBLEMS_PREFIX_H
#define BENCH_PROBLEMS_PREFIX_H

#include "problems/problem.h"

void pose_copy(Problem &p);
void pose_affine(Problem &p);
void pose_sum(Problem &p);
void pose_argmax(Problem &p);
template <class Integer> void pose_exclusive_sum(Problem &p);
void pose_inclusive_sum(Problem &p);
void pose_scan_by_key(Problem &p);
void pose_select_odd(Problem &p);
void pose_select_flagged(Problem &p);
void pose_partition_odd(Problem &p);
void pose_unique(Problem &p);
void pose_unique_by_key(Problem &p);
void pose_reduce_by_key(Problem &p);
void pose_run_length(Problem &p);

#endif
