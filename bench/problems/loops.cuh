// Plain loops on the GPU, for making inputs and reference answers. They share no code with rill or
// CUB, and aim to be evidently right rather than fast.
#ifndef BENCH_LOOPS_CUH
#define BENCH_LOOPS_CUH

#include "harness/gpu.h"
#include "problems/job.h"

#include <cmath>

template <class Body> __global__ void each_index(u64 count, Body body)
{
    const u64 i = u64{ blockIdx.x } * blockDim.x + threadIdx.x;
    if (i < count)
        body(i);
}

template <class Body> void for_each(u64 count, Body body)
{
    cudaLaunchConfig_t config{};
    config.blockDim = 128;
    config.gridDim = count / config.blockDim.x + 1;
    config.stream = stream();
    check(cudaLaunchKernelEx(&config, each_index<Body>, count, body), "launching a loop");
}

template <class T> void clear(T *items, u64 count)
{
    check(cudaMemsetAsync(items, 0, count * sizeof(T), stream()), "clearing an array");
}

// The last of `count` rising bounds that is at most `x`, or 0.
template <class T> __device__ u32 last_at_most(const T *bounds, u32 count, T x)
{
    u32 low = 0;
    for (u32 high = count; high - low > 1;) {
        const u32 middle = (low + high) / 2;
        (bounds[middle] <= x ? low : high) = middle;
    }
    return low;
}

// The least index that passes `test`, or `count`.
template <class Test> u64 find_first(u64 count, Test test)
{
    const Buffer buffer = allocate(sizeof(u64));
    auto *const first = static_cast<unsigned long long *>(buffer.get());
    transfer(first, &count, sizeof count);
    for_each(count, [=] __device__(u64 i) {
        if (test(i) && i < *first)
            atomicMin(first, i);
    });
    return fetch(first);
}

// Calls visit(i, before, after) with the running total of item(0), item(1) and so on, and returns
// the last. `Total` adds with +, starting from zeros. A thread walks each of about sqrt(count)
// parts.
template <class Total, class Item, class Visit> Total fold(u64 count, Item item, Visit visit)
{
    const u64 length = static_cast<u64>(std::sqrt(count)) | 1; // Odd strides spread over the cache.
    const u64 parts = (count + length - 1) / length;
    const Buffer buffer = allocate((parts + 1) * sizeof(Total));
    Total *const totals = static_cast<Total *>(buffer.get());

    for_each(parts, [=] __device__(u64 part) {
        Total total{};
        for (u64 i = part * length; i < (part + 1) * length && i < count; i++)
            total = total + item(i);
        totals[part + 1] = total;
    });
    for_each(1, [=] __device__(u64) {
        totals[0] = Total{};
        for (u64 part = 0; part < parts; part++)
            totals[part + 1] = totals[part] + totals[part + 1];
    });
    for_each(parts, [=] __device__(u64 part) {
        Total before = totals[part];
        for (u64 i = part * length; i < (part + 1) * length && i < count; i++) {
            const Total after = before + item(i);
            visit(i, before, after);
            before = after;
        }
    });
    return fetch(totals + parts);
}

template <class Total> struct NoVisit {
    __device__ void operator()(u64, Total, Total) const
    {
    }
};

#endif
