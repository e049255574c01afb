// How the sweep's peers read an input: from an array of a type, or as one of the computed kinds.
#ifndef BENCH_INPUTS_CUH
#define BENCH_INPUTS_CUH

#include "peers/calls.cuh"
#include "peers/sweep.h"
#include "problems/random.cuh"

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace THRUST_CUB_WRAPPED_NAMESPACE
{

// The array holds each item's negative.
template <class T> struct Mapped {
    __host__ __device__ T operator()(T stored) const
    {
        return -stored;
    }
};

// There is no array.
template <class T> struct Generated {
    __device__ T operator()(u32 i) const
    {
        return random_item<T>(i);
    }
};

template <class T> struct Input {
    using Item = T;

    static const T *at(const T *array)
    {
        return array;
    }
};

template <class T> struct Input<Mapped<T>> {
    using Item = T;

    static auto at(const T *array)
    {
        return thrust::make_transform_iterator(array, Mapped<T>{});
    }
};

template <class T> struct Input<Generated<T>> {
    using Item = T;

    static auto at(const T *)
    {
        return thrust::make_transform_iterator(thrust::counting_iterator<u32>(0), Generated<T>{});
    }
};

template <class Kind> using Item = typename Input<Kind>::Item;

} // namespace THRUST_CUB_WRAPPED_NAMESPACE

#endif
