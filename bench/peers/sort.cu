// CUB's and Thrust's side of the sort, comparator and merge cases. As with rill, the input is kept.
#include "peers/calls.cuh"
#include "problems/record.h"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <thrust/binary_search.h>
#include <thrust/system/cuda/execution_policy.h>

namespace THRUST_CUB_WRAPPED_NAMESPACE
{

struct Less {
    template <class Key> __device__ bool operator()(const Key &a, const Key &b) const
    {
        return a < b;
    }
};

template <class Key>
CUB_PEER(radix_sort, Key, u32, DeviceRadixSort::SortKeys, a.keys, a.keys_out, job.count, 0,
         8 * sizeof(Key));
template <class Key>
CUB_PEER(radix_sort_pairs, Key, u32, DeviceRadixSort::SortPairs, a.keys, a.keys_out, a.values,
         a.values_out, job.count, 0, 8 * sizeof(Key));
template <class Key>
CUB_PEER(merge_sort, Key, u32, DeviceMergeSort::StableSortKeysCopy, a.keys, a.keys_out, job.count,
         Less{});

// There is no StableSortPairsCopy, but this runs the stable sort's kernels.
CUB_PEER(merge_sort_pairs, u64, u32, DeviceMergeSort::SortPairsCopy, a.keys, a.values, a.keys_out,
         a.values_out, job.count, Less{});
CUB_PEER(merge, u32, u32, DeviceMerge::MergeKeys, a.keys, job.count, a.other_keys, job.other_count,
         a.keys_out, Less{});
CUB_PEER(merge_pairs, u32, u32, DeviceMerge::MergePairs, a.keys, a.values, job.count, a.other_keys,
         a.other_values, job.other_count, a.keys_out, a.values_out, Less{});

cudaError_t lower_bound(void *scratch, size_t &size, const Job &job, cudaStream_t stream)
{
    if (scratch == nullptr) {
        size = 1;
        return cudaSuccess;
    }
    const Arrays<u32, u32> a(job);
    thrust::lower_bound(thrust::cuda::par_nosync.on(stream), a.keys, a.keys + job.count,
                        a.other_keys, a.other_keys + job.other_count, a.values_out);
    return cudaSuccess; // Thrust throws its errors.
}

std::vector<Peer> sort_peers()
{
    const std::string name = "CUB " + cccl_version();
    return {
        { "sort_u32", name, radix_sort<u32> },
        { "sort_f32", name, radix_sort<float> },
        { "sort_u64", name, radix_sort<u64> },
        { "sort_u32_u32", name, radix_sort_pairs<u32> },
        { "sort_f32_u32", name, radix_sort_pairs<float> },
        { "sort_u64_u32", name, radix_sort_pairs<u64> },
        { "comparator_u32", name, merge_sort<u32> },
        { "comparator_u64_u32", name, merge_sort_pairs },
        { "comparator_struct16", name, merge_sort<Record> },
        { "merge_u32", name, merge },
        { "merge_u32_u32", name, merge_pairs },
        { "lower_bound_u32", "Thrust " + cccl_version(), lower_bound },
    };
}

} // namespace THRUST_CUB_WRAPPED_NAMESPACE
