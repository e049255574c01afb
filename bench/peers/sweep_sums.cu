// CUB's side of the sweep's transforms, reductions, scans and histograms.
#include "peers/inputs.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/functional>

#define HAS_EQUAL_SEGMENTS (CUB_VERSION >= 300200)

namespace THRUST_CUB_WRAPPED_NAMESPACE
{

// CUB is tuned for these two, and knows them by their types.
using Plus = cuda::std::plus<>;
using Maximum = cuda::maximum<>;

template <class T> struct Twice {
    __device__ T operator()(const T &x) const
    {
        return x + x;
    }
};

struct RowStart {
    int length;

    __host__ __device__ int operator()(int row) const
    {
        return row * length;
    }
};

static auto row_starts(const Job &job)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                           RowStart{ job.segment_length });
}

template <class V>
CUB_PEER(doubled, u32, Item<V>, DeviceTransform::Transform, Input<V>::at(a.values), a.values_out,
         job.count, cuda::proclaim_copyable_arguments(Twice<Item<V>>{}));
template <class V, class Op>
CUB_PEER(reduce, u32, Item<V>, DeviceReduce::Reduce, Input<V>::at(a.values), a.values_out,
         job.count, Op{}, Item<V>{});
template <class V>
CUB_PEER(argmin, u32, Item<V>, DeviceReduce::ArgMin, Input<V>::at(a.values), a.values_out,
         job.index_out, job.count);
template <class V, class Op>
CUB_PEER(scan, u32, Item<V>, DeviceScan::InclusiveScan, Input<V>::at(a.values), a.values_out, Op{},
         job.count);
template <class V>
CUB_PEER(segment_sums, u32, Item<V>, DeviceSegmentedReduce::Reduce, Input<V>::at(a.values),
         a.values_out, job.other_count, static_cast<const int *>(job.other_keys),
         static_cast<const int *>(job.other_keys) + 1, Plus{}, Item<V>{});
template <class V>
CUB_PEER(row_sums, u32, Item<V>, DeviceSegmentedReduce::Sum, Input<V>::at(a.values), a.values_out,
         job.other_count, row_starts(job), row_starts(job) + 1);
#if HAS_EQUAL_SEGMENTS
template <class V>
CUB_PEER(equal_row_sums, u32, Item<V>, DeviceSegmentedReduce::Reduce, Input<V>::at(a.values),
         a.values_out, job.other_count, job.segment_length, Plus{}, Item<V>{});
#endif
CUB_PEER(histogram_mapped, float, u32, DeviceHistogram::HistogramEven,
         Input<Mapped<float>>::at(a.keys), a.values_out, job.other_count + 1, 0.0F, 1.0F,
         job.count);

std::vector<Peer> sweep_sum_peers()
{
    const std::string name = "CUB " + cccl_version();
    std::vector<Peer> peers = {
        { "transform/u8_doubled", name, doubled<u8> },
        { "transform/struct32_doubled", name, doubled<Struct<32>> },
        { "transform/u64_doubled_generated", name, doubled<Generated<u64>> },
        { "reduce/u8_max", name, reduce<u8, Maximum> },
        { "reduce/f64_sum", name, reduce<double, Plus> },
        { "reduce/struct64_add", name, reduce<Struct<64>, Plus> },
        { "reduce/u32_xor_generated", name, reduce<Generated<u32>, Xor> },
        { "arg/u16_min", name, argmin<u16> },
        { "arg/u32_min_mapped", name, argmin<Mapped<u32>> },
        { "scan/u16_max", name, scan<u16, Maximum> },
        { "scan/struct12_shear", name, scan<Struct<12>, Shear> },
        { "scan/struct64_add", name, scan<Struct<64>, Plus> },
        { "scan/u32_sum_generated", name, scan<Generated<u32>, Plus> },
        { "segmented_reduce/struct32_add", name, segment_sums<Struct<32>> },
        { "segmented_reduce/u32_sum_mapped", name, segment_sums<Mapped<u32>> },
        { "axis/f32_sum", name, row_sums<float> },
        { "axis/f32_sum_mapped", name, row_sums<Mapped<float>> },
        { "histogram/f32_even_mapped", name, histogram_mapped },
    };
#if HAS_EQUAL_SEGMENTS
    peers.push_back({ "axis/f32_sum", name + " equal segments", equal_row_sums<float> });
    peers.push_back(
        { "axis/f32_sum_mapped", name + " equal segments", equal_row_sums<Mapped<float>> });
#endif
    return peers;
}

} // namespace THRUST_CUB_WRAPPED_NAMESPACE
