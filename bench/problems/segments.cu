#include "problems/loops.cuh"
#include "problems/random.cuh"
#include "problems/segments.h"
#include "problems/sort.h"

// Inputs

// The length of segment `s` of an input of `count` items.
struct LengthOf {
    Lengths lengths;
    u64 count;
    u64 longest; // Of falling lengths.

    __device__ u64 operator()(u64 s) const
    {
        const double u = fraction(random_bits(HEADS, s));
        const auto with_mean = [=](double mean) { return 1 + u64(u * fmax(2 * mean - 1, 0.0)); };
        switch (lengths) {
        case Lengths::mean_16:
            return with_mean(16);
        case Lengths::mean_100:
            return with_mean(100);
        case Lengths::mean_1000:
            return with_mean(1000);
        case Lengths::few:
            return with_mean(count / 4.0);
        case Lengths::pareto:
            return u64(fmax(fmin(1 / u, count / 8.0), 1.0));
        case Lengths::pareto_falling:
            return u64(fmax(longest / (s + 1.0), 1.0));
        default:
            return 1;
        }
    }
};

// Sorted Pareto lengths are near m, m / 2, m / 3 and so on, which add up to about m ln m.
static u64 longest_falling(u64 count)
{
    double m = count;
    for (int i = 0; i < 8; i++)
        m = count / std::log(m + 2);
    return static_cast<u64>(m);
}

struct Segments {
    const u32 *offsets;
    u32 count;
};

// Lays lengths end to end, and cuts the one that reaches the end of the input.
Segments make_segments(Problem &p, Lengths lengths)
{
    const u64 n = p.extent.count;
    u32 *const offsets = p.array<u32>(n + 2) + (p.misaligned ? 1 : 0);
    u32 *const count = p.array<u32>(1);
    fold<u64>(n, LengthOf{ lengths, n, longest_falling(n) },
              [=] __device__(u64 s, u64 before, u64 after) {
                  if (before < n)
                      offsets[s] = before;
                  if (before < n && after >= n) {
                      offsets[s + 1] = n;
                      *count = s + 1;
                  }
              });
    p.erratic_peers = true;
    return { offsets, fetch(count) };
}

Segments give_offsets(Problem &p, Lengths lengths)
{
    const Segments segments = make_segments(p, lengths);
    p.job.other_keys = segments.offsets;
    p.job.other_count = static_cast<int>(segments.count);
    p.input_bytes += (segments.count + u64{ 1 }) * sizeof(u32);
    return segments;
}

// Answers

u32 *segment_of_each(Problem &p, Segments segments)
{
    u32 *const numbers = p.array<u32>();
    for_each(p.extent.count, [=] __device__(u64 i) {
        numbers[i] = last_at_most<u32>(segments.offsets, segments.count, i);
    });
    return numbers;
}

// Gives the problem its values, and returns the sum before each and the total. These are exact, so
// the difference of two is too.
template <class T> const Exact<T> *running_sums(Problem &p)
{
    using Sum = Exact<T>;
    T *const values = p.input<T>();
    for_each(p.extent.count, [=] __device__(u64 i) { values[i] = random_item<T>(i); });
    p.job.values = values;

    Sum *const sums = p.array<Sum>(p.extent.count + 1);
    clear(sums, 1);
    fold<Sum>(
        p.extent.count, [=] __device__(u64 i) -> Sum { return values[i]; },
        [=] __device__(u64 i, Sum, Sum after) { sums[i + 1] = after; });
    return sums;
}

void expect_expansion(Problem &p, Segments segments)
{
    const u64 n = p.extent.count;
    const u32 *const numbers = segment_of_each(p, segments);
    u32 *const ranks = p.array<u32>();
    for_each(n, [=] __device__(u64 i) { ranks[i] = i - segments.offsets[numbers[i]]; });
    p.job.keys_out = p.expect("keys_out", p.array<u32>(), numbers, n);
    p.job.values_out = p.expect("values_out", p.array<u32>(), ranks, n);
    p.job.count_out = p.expect("count_out", p.array<u64>(1), p.scalar(n), 1, Side::rill);
    p.job.out_capacity = static_cast<int>(n);
}

// Problems

template <class T> void pose_segmented_sum(Problem &p, Lengths lengths)
{
    const Segments segments = give_offsets(p, lengths);
    const Exact<T> *const sums = running_sums<T>(p);
    Exact<T> *const want = p.array<Exact<T>>(segments.count);
    for_each(segments.count, [=] __device__(u64 s) {
        want[s] = sums[segments.offsets[s + 1]] - sums[segments.offsets[s]];
    });
    p.job.values_out = p.expect("values_out", p.array<T>(segments.count), want, segments.count);
}

template <class T> void pose_segmented_scan(Problem &p, Lengths lengths)
{
    const Segments segments = give_offsets(p, lengths);
    const Exact<T> *const sums = running_sums<T>(p);
    u32 *const numbers = segment_of_each(p, segments);
    Exact<T> *const want = p.array<Exact<T>>();
    for_each(p.extent.count,
             [=] __device__(u64 i) { want[i] = sums[i + 1] - sums[segments.offsets[numbers[i]]]; });
    p.job.values_out = p.expect("values_out", p.array<T>(), want, p.extent.count);
    p.job.peer_array = numbers;
}

template void pose_segmented_sum<u32>(Problem &, Lengths);
template void pose_segmented_sum<float>(Problem &, Lengths);
template void pose_segmented_sum<Struct<32>>(Problem &, Lengths);
template void pose_segmented_scan<float>(Problem &, Lengths);
template void pose_segmented_scan<double>(Problem &, Lengths);

void pose_segmented_sort(Problem &p, Lengths lengths)
{
    pose_sort_within(p, segment_of_each(p, give_offsets(p, lengths)), false);
}

void pose_segmented_sort_pairs(Problem &p, Lengths lengths)
{
    pose_sort_within(p, segment_of_each(p, give_offsets(p, lengths)), true);
}

void pose_expand_offsets(Problem &p, Lengths lengths)
{
    expect_expansion(p, give_offsets(p, lengths));
    p.job.count = 0;
}

void pose_expand_lengths(Problem &p, Lengths lengths)
{
    const Segments segments = make_segments(p, lengths);
    u32 *const values = p.input<u32>(segments.count);
    for_each(segments.count,
             [=] __device__(u64 s) { values[s] = segments.offsets[s + 1] - segments.offsets[s]; });
    p.job.values = values;
    p.job.count = static_cast<int>(segments.count);
    expect_expansion(p, segments);

    p.job.peer_array = p.array<u32>(segments.count + 1);
    clear(p.job.peer_array, segments.count + 1);
}
