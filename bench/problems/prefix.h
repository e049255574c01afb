// The problems of the prefix group, and the sweep's forms of them. Integers and structs are random
// bits, and floats are uniform in [0, 1).
#ifndef BENCH_PROBLEMS_PREFIX_H
#define BENCH_PROBLEMS_PREFIX_H

#include "problems/items.h"
#include "problems/problem.h"

void pose_copy(Problem &p);
void pose_affine(Problem &p);
template <class T> void pose_doubled(Problem &p);
template <class T, class Op = Add> void pose_reduce(Problem &p);
template <class T> void pose_extreme(Problem &p, bool least);
template <class T, class Op = Add> void pose_scan(Problem &p, bool exclusive);

// About `percent` of the items are kept.
template <class T> void pose_select_odd(Problem &p, u32 percent);
void pose_select_flagged(Problem &p, u32 percent);
template <class T> void pose_partition_odd(Problem &p, u32 percent);

// Keys come in runs of mean length `run`.
template <class Key, class T> void pose_scan_by_key(Problem &p, u32 run);
template <class Key> void pose_unique(Problem &p, u32 run);
void pose_unique_by_key(Problem &p, u32 run);
template <class Key, class T> void pose_reduce_by_key(Problem &p, u32 run);
template <class Key> void pose_run_length(Problem &p, u32 run);

#endif
