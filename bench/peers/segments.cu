// CUB's side of the segments cases, but for the scan, which is in prefix.cu.
#include "peers/calls.cuh"

#include <algorithm>
#include <cub/device/device_copy.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/thread/thread_search.cuh>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

namespace THRUST_CUB_WRAPPED_NAMESPACE
{

static const int *offsets(const Job &job)
{
    return static_cast<const int *>(job.other_keys);
}

#define SEGMENTS job.other_count, offsets(job), offsets(job) + 1

CUB_PEER(segmented_sum, u32, float, DeviceSegmentedReduce::Sum, a.values, a.values_out, SEGMENTS);
CUB_PEER(segmented_sort, u32, u32, DeviceSegmentedSort::StableSortKeys, a.keys, a.keys_out,
         job.count, SEGMENTS);
CUB_PEER(segmented_sort_pairs, u32, u32, DeviceSegmentedSort::StableSortPairs, a.keys, a.keys_out,
         a.values, a.values_out, job.count, SEGMENTS);
CUB_PEER(segmented_radix_sort, u32, u32, DeviceSegmentedRadixSort::SortKeys, a.keys, a.keys_out,
         job.count, SEGMENTS, 0, 32);
CUB_PEER(segmented_radix_sort_pairs, u32, u32, DeviceSegmentedRadixSort::SortPairs, a.keys,
         a.keys_out, a.values, a.values_out, job.count, SEGMENTS, 0, 32);

// CUB has no expand, but there are two ways to build one. The first is a single kernel, in which
// each output searches the offsets.
struct Search {
    const int *offsets;
    int segment_count;
    u32 *segments, *ranks;

    __device__ void operator()(int i) const
    {
        const int segment = cub::UpperBound(offsets, segment_count, i) - 1;
        const int rank = i - offsets[segment];
        segments[i] = segment;
        ranks[i] = rank;
    }
};

cudaError_t expand_by_search(void *scratch, size_t &size, const Job &job, cudaStream_t stream)
{
    const Arrays<u32, u32> a(job);
    const Search search{ offsets(job), job.other_count, a.keys_out, a.values_out };
    return cub::DeviceFor::Bulk(scratch, size, job.out_capacity, search, stream);
}

// The second is a batch of copies, which is how CUB's manual decodes runs.
struct Source {
    __host__ __device__ auto operator()(u32 segment) const
    {
        return thrust::make_zip_iterator(thrust::constant_iterator<u32>(segment),
                                         thrust::counting_iterator<u32>(0));
    }
};

struct Destination {
    u32 *segments, *ranks;

    __host__ __device__ auto operator()(int offset) const
    {
        return thrust::make_zip_iterator(segments + offset, ranks + offset);
    }
};

struct Length {
    const int *offsets;

    __host__ __device__ u32 operator()(u32 segment) const
    {
        return offsets[segment + 1] - offsets[segment];
    }
};

cudaError_t expand_by_copies(void *scratch, size_t &size, const Job &job, cudaStream_t stream)
{
    const Arrays<u32, u32> a(job);
    const thrust::counting_iterator<u32> segments(0);
    return cub::DeviceCopy::Batched(
        scratch, size, thrust::make_transform_iterator(segments, Source{}),
        thrust::make_transform_iterator(offsets(job), Destination{ a.keys_out, a.values_out }),
        thrust::make_transform_iterator(segments, Length{ offsets(job) }), job.other_count, stream);
}

// Scans the lengths into offsets first. The two steps use the same scratch in turn.
template <auto expand>
cudaError_t from_lengths(void *scratch, size_t &size, const Job &job, cudaStream_t stream)
{
    size_t scan_size = size;
    const cudaError_t scanned =
        cub::DeviceScan::InclusiveSum(scratch, scan_size, static_cast<const u32 *>(job.values),
                                      job.peer_array + 1, job.count, stream);
    if (scanned != cudaSuccess)
        return scanned;

    Job with_offsets = job;
    with_offsets.other_keys = job.peer_array;
    with_offsets.other_count = job.count;
    const cudaError_t expanded = expand(scratch, size, with_offsets, stream);
    size = std::max(size, scan_size);
    return expanded;
}

std::vector<Peer> segment_peers()
{
    const std::string name = "CUB " + cccl_version();
    const int largest_sort = 1 << 24;
    const int captured = 500; // Above this, DeviceSegmentedSort reads counts back to the host.
    return {
        { "segmented_sum", name, segmented_sum },
        { "segmented_sort", name, segmented_sort, largest_sort, captured },
        { "segmented_sort", name + " radix", segmented_radix_sort, largest_sort },
        { "segmented_sort_pairs", name, segmented_sort_pairs, largest_sort, captured },
        { "segmented_sort_pairs", name + " radix", segmented_radix_sort_pairs, largest_sort },
        { "expand_offsets", name + " search", expand_by_search },
        { "expand_offsets", name + " batched copy", expand_by_copies },
        { "expand_lengths", name + " search", from_lengths<expand_by_search> },
        { "expand_lengths", name + " batched copy", from_lengths<expand_by_copies> },
    };
}

} // namespace THRUST_CUB_WRAPPED_NAMESPACE
