// The struct items and the operators that the sweep's problems and peers share.
#ifndef BENCH_ITEMS_H
#define BENCH_ITEMS_H

#include "problems/job.h"

#include <cuda_runtime_api.h>
#include <type_traits>

using u16 = std::uint16_t;
using i32 = std::int32_t;

// Adds and subtracts word by word, and is ordered by its first two words.
template <int size> struct Struct {
    static constexpr int words = size / 4;
    u32 word[words];

    __host__ __device__ Struct operator+(Struct other) const
    {
        for (int w = 0; w < words; w++)
            other.word[w] += word[w];
        return other;
    }

    __host__ __device__ Struct operator-(Struct other) const
    {
        for (int w = 0; w < words; w++)
            other.word[w] = word[w] - other.word[w];
        return other;
    }

    __host__ __device__ bool operator==(const Struct &other) const
    {
        u32 differences = 0;
        for (int w = 0; w < words; w++)
            differences |= word[w] ^ other.word[w];
        return differences == 0;
    }

    __host__ __device__ bool operator<(const Struct &other) const
    {
        return word[0] < other.word[0] || (word[0] == other.word[0] && word[1] < other.word[1]);
    }
};

// A number itself, or a struct's first word.
template <class T> __host__ __device__ auto &lead(T &item)
{
    if constexpr (std::is_class_v<T>)
        return item.word[0];
    else
        return item;
}

// Zero is the identity of each operator, for items that are not negative.

struct Add {
    template <class T> __host__ __device__ T operator()(const T &a, const T &b) const
    {
        return a + b;
    }
};

struct Larger {
    template <class T> __host__ __device__ T operator()(const T &a, const T &b) const
    {
        return a < b ? b : a;
    }
};

struct Xor {
    template <class T> __host__ __device__ T operator()(const T &a, const T &b) const
    {
        return a ^ b;
    }
};

// The product of 3 x 3 triangular matrices with a unit diagonal, which does not commute.
struct Shear {
    __host__ __device__ Struct<12> operator()(const Struct<12> &a, const Struct<12> &b) const
    {
        Struct<12> product = a + b;
        product.word[2] += a.word[0] * b.word[1];
        return product;
    }
};

#endif
