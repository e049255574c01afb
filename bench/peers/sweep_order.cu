// CUB's and Thrust's side of the sweep's sorts, merges, searches and top-k.
#include "peers/inputs.cuh"
#include "peers/top_k.cuh"
#include "problems/record.h"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/functional>
#include <thrust/binary_search.h>
#include <thrust/system/cuda/execution_policy.h>

namespace THRUST_CUB_WRAPPED_NAMESPACE
{

using Before = cuda::std::less<>;

template <class K>
CUB_PEER(sort_keys, K, u32, DeviceRadixSort::SortKeys, a.keys, a.keys_out, job.count, 0,
         8 * sizeof(K));
template <class K, class V>
CUB_PEER(sort_pairs, K, V, DeviceRadixSort::SortPairs, a.keys, a.keys_out, a.values, a.values_out,
         job.count, 0, 8 * sizeof(K));
CUB_PEER(sort_falling, float, u32, DeviceRadixSort::SortKeysDescending, a.keys, a.keys_out,
         job.count, 0, 32);
template <class K>
CUB_PEER(sort_compared, Item<K>, u32, DeviceMergeSort::StableSortKeysCopy, Input<K>::at(a.keys),
         a.keys_out, job.count, Before{});
template <class K>
CUB_PEER(merge_keys, Item<K>, u32, DeviceMerge::MergeKeys, Input<K>::at(a.keys), job.count,
         a.other_keys, job.other_count, a.keys_out, Before{});

// A radix sort takes only arrays, so this stores the mapped keys in the scratch first.
template <class T, auto sort>
cudaError_t after_mapping(void *scratch, size_t &size, const Job &job, cudaStream_t stream)
{
    const size_t key_bytes = (job.count * sizeof(T) + 255) / 256 * 256;
    if (scratch == nullptr) {
        const cudaError_t sized = sort(nullptr, size, job, stream);
        size += key_bytes;
        return sized;
    }
    const cudaError_t stored = cub::DeviceTransform::Transform(
        static_cast<const T *>(job.keys), static_cast<T *>(scratch), job.count,
        cuda::proclaim_copyable_arguments(Mapped<T>{}), stream);
    if (stored != cudaSuccess)
        return stored;
    Job plain = job;
    plain.keys = scratch;
    size_t rest = size - key_bytes;
    return sort(static_cast<char *>(scratch) + key_bytes, rest, plain, stream);
}

template <class Needle>
cudaError_t lower_bounds(void *scratch, size_t &size, const Job &job, cudaStream_t stream)
{
    if (scratch == nullptr) {
        size = 1;
        return cudaSuccess;
    }
    const Arrays<Item<Needle>, u32> a(job);
    const auto needles = Input<Needle>::at(a.other_keys);
    thrust::lower_bound(thrust::cuda::par_nosync.on(stream), a.keys, a.keys + job.count, needles,
                        needles + job.other_count, a.values_out);
    return cudaSuccess; // Thrust throws its errors.
}

#if HAS_TOP_K
cudaError_t top_k_mapped(void *scratch, size_t &size, const Job &job, cudaStream_t stream)
{
    const Arrays<float, u32> a(job);
    return cub::DeviceTopK::MaxKeys(scratch, size, Input<Mapped<float>>::at(a.keys), a.keys_out,
                                    job.count, job.k, top_k_terms(stream));
}
#endif

std::vector<Peer> sweep_order_peers()
{
    const std::string name = "CUB " + cccl_version();
    const std::string thrust_name = "Thrust " + cccl_version();
    std::vector<Peer> peers = {
        { "sort_keys/u8", name, sort_keys<u8> },
        { "sort_keys/f64", name, sort_keys<double> },
        { "sort_keys/u32_mapped", name, after_mapping<u32, sort_keys<u32>> },
        { "sort_pairs/u16_struct32", name, sort_pairs<u16, Struct<32>> },
        { "comparator/struct64", name, sort_compared<Struct<64>> },
        { "comparator/f32_mapped", name, sort_compared<Mapped<float>> },
        { "merge/struct16", name, merge_keys<Record> },
        { "merge/u32_mapped", name, merge_keys<Mapped<u32>> },
        { "search/struct16", thrust_name, lower_bounds<Record> },
        { "search/f32_mapped", thrust_name, lower_bounds<Mapped<float>> },
        // Sorting everything is quicker for few keys, and needs no CCCL 3.2.
        { "top_k", name + " sort", sort_falling },
        { "top_k_unsorted", name + " sort", sort_falling },
        { "top_k/f32_mapped", name + " sort", after_mapping<float, sort_falling> },
    };
#if HAS_TOP_K
    peers.push_back({ "top_k/f32_mapped", name, top_k_mapped });
#endif
    return peers;
}

} // namespace THRUST_CUB_WRAPPED_NAMESPACE
