#include "problems/histogram.h"
#include "problems/loops.cuh"
#include "problems/random.cuh"

__device__ u32 choose_bin(Skew skew, u32 bins, u64 i)
{
    const u64 bits = random_bits(KEYS, i);
    switch (skew) {
    case Skew::one_bin:
        return bins / 3;
    case Skew::zipf: // An odd factor scatters the full bins.
        return static_cast<u32>(exp2(log2(bins + 1.0) * fraction(bits))) * 0x9e3779b1 % bins;
    default:
        return bits % bins;
    }
}

// Counts into many copies of the bins, so that skewed samples do not queue at one address.
template <class BinOf> void expect_counts(Problem &p, u32 bins, BinOf bin_of)
{
    const u64 copies = 64;
    u32 *const counts = p.array<u32>(copies * bins);
    clear(counts, copies * bins);
    for_each(p.extent.count,
             [=] __device__(u64 i) { atomicAdd(&counts[i % copies * bins + bin_of(i)], 1); });
    for_each(bins, [=] __device__(u64 bin) {
        for (u64 copy = 1; copy < copies; copy++)
            counts[bin] += counts[copy * bins + bin];
    });
    p.job.other_count = static_cast<int>(bins);
    p.job.values_out = p.expect("values_out", p.array<u32>(bins), counts, bins);
    p.erratic_peers = true;
}

template <class Sample> struct EvenBin {
    const Sample *samples;
    double width;

    __device__ u32 operator()(u64 i) const
    {
        return static_cast<u32>(samples[i] / width);
    }
};

struct BinByEdges {
    const float *samples, *edges;
    u32 bins;

    __device__ u32 operator()(u64 i) const
    {
        return last_at_most(edges, bins, samples[i]);
    }
};

template <class Sample> void pose_even_bins(Problem &p, u32 bins, Skew skew)
{
    const double width = std::is_integral_v<Sample> ? 1 : 1.0 / bins;
    Sample *const samples = p.input<Sample>();
    for_each(p.extent.count, [=] __device__(u64 i) {
        const double within = random_bits(VALUES, i) % 4096 / 4096.0; // Integers drop this part.
        samples[i] = static_cast<Sample>((choose_bin(skew, bins, i) + within) * width);
    });
    p.job.keys = samples;
    p.range = rill_interval{ 0, bins * width };
    expect_counts(p, bins, EvenBin<Sample>{ samples, width });
}

template void pose_even_bins<u8>(Problem &, u32, Skew);
template void pose_even_bins<u32>(Problem &, u32, Skew);
template void pose_even_bins<float>(Problem &, u32, Skew);

void pose_given_edges(Problem &p, u32 bins)
{
    float *const samples = p.input<float>();
    for_each(p.extent.count, [=] __device__(u64 i) { samples[i] = random_float(i); });
    float *const edges = p.array<float>(bins + 1);
    for_each(bins + 1, [=] __device__(u64 b) { edges[b] = float(b * b) / bins / bins; });
    p.input_bytes += (bins + 1) * sizeof(float);
    p.job.keys = samples;
    p.job.other_keys = edges;
    expect_counts(p, bins, BinByEdges{ samples, edges, bins });
}
