// Random numbers that any thread can compute from a position.
#ifndef BENCH_RANDOM_CUH
#define BENCH_RANDOM_CUH

#include "problems/items.h"

enum Sequence {
    VALUES,
    HEADS,
    FLAGS,
    KEYS,
    OTHER_KEYS,
};

// SplitMix64's output for a position in a sequence.
inline __device__ u64 random_bits(Sequence sequence, u64 i)
{
    u64 x = ((static_cast<u64>(sequence) << 48) + i + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

// In (0, 1).
inline __device__ double fraction(u64 bits)
{
    return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52;
}

// A multiple of 2^-24 in [0, 1), so that doubles hold sums of up to 2^29 of them exactly.
inline __device__ float random_float(u64 i)
{
    return static_cast<float>(random_bits(VALUES, i) >> 40) * 0x1p-24F;
}

// A float as above, or else random bits.
template <class T> __device__ T random_item(u64 i)
{
    if constexpr (std::is_class_v<T>) {
        T item;
        for (int w = 0; w < T::words; w++)
            item.word[w] = random_bits(VALUES, i * T::words + w);
        return item;
    } else {
        return std::is_integral_v<T> ? T(random_bits(VALUES, i)) : T(random_float(i));
    }
}

// What the reference adds items of a type in.
template <class T> using Exact = std::conditional_t<std::is_floating_point_v<T>, double, T>;

#endif
