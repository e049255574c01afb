#include "problems/computed.h"
#include "problems/loops.cuh"

template <class T> void store_negated(Problem &p, const void *Job::*array)
{
    const T *const items = static_cast<const T *>(p.job.*array);
    T *const negated = p.array<T>();
    for_each(p.extent.count, [=] __device__(u64 i) { negated[i] = -items[i]; });
    p.job.*array = negated;
}

template void store_negated<u32>(Problem &, const void *Job::*);
template void store_negated<float>(Problem &, const void *Job::*);
