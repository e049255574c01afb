// The struct that the comparator group sorts.
#ifndef BENCH_RECORD_H
#define BENCH_RECORD_H

#include "problems/job.h"

#include <cuda_runtime_api.h>

struct Record {
    u64 first;
    u32 second;
    u32 position; // In the input. Not compared, so that it shows whether a sort is stable.

    __host__ __device__ bool operator<(const Record &other) const
    {
        return first < other.first || (first == other.first && second < other.second);
    }
};

#endif
