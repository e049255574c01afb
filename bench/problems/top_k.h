// The problems of the topk group. Keys are floats from 0 to 1, and the largest are wanted.
#ifndef BENCH_PROBLEMS_TOP_K_H
#define BENCH_PROBLEMS_TOP_K_H

#include "problems/problem.h"

enum class Keys {
    uniform,
    ascending,
    equal,
};

inline const char *name_of(Keys kind)
{
    static const char *const names[] = { "uniform", "ascending", "equal" };
    return names[static_cast<int>(kind)];
}

// Keys alone. Only rill's output is ever required to be `sorted`.
void pose_top_k(Problem &p, Keys kind, u64 k, bool sorted);

// Uniform keys. The output is sorted, and has i64 indices.
void pose_top_k_of_rows(Problem &p, u64 row_length, u64 k);

#endif
