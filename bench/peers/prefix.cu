// CUB's side of the prefix cases.
#include "peers/calls.cuh"

#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/functional>

#define HAS_GPU_TO_GPU_REDUCE (CUB_VERSION >= 300200)

#if HAS_GPU_TO_GPU_REDUCE
#include <cuda/__execution/determinism.h>
#include <cuda/__execution/require.h>
#endif

namespace THRUST_CUB_WRAPPED_NAMESPACE
{

struct Same {
    __device__ u32 operator()(u32 x) const
    {
        return x;
    }
};

struct Affine {
    __device__ float operator()(float x) const
    {
        return 2.5F * x + 1.5F;
    }
};

struct Odd {
    __device__ bool operator()(u32 x) const
    {
        return x & 1;
    }
};

// Copyable arguments let DeviceTransform use vector loads and bulk copies.
CUB_PEER(copy, u32, u32, DeviceTransform::Transform, a.values, a.values_out, job.count,
         cuda::proclaim_copyable_arguments(Same{}));
CUB_PEER(affine, u32, float, DeviceTransform::Transform, a.values, a.values_out, job.count,
         cuda::proclaim_copyable_arguments(Affine{}));
CUB_PEER(sum, u32, float, DeviceReduce::Sum, a.values, a.values_out, job.count);
CUB_PEER(argmax, u32, float, DeviceReduce::ArgMax, a.values, a.values_out, job.index_out,
         job.count);
CUB_PEER(scan_u32, u32, u32, DeviceScan::ExclusiveSum, a.values, a.values_out, job.count);
CUB_PEER(scan_u64, u32, u64, DeviceScan::ExclusiveSum, a.values, a.values_out, job.count);
CUB_PEER(scan_f32, u32, float, DeviceScan::InclusiveSum, a.values, a.values_out, job.count);
CUB_PEER(scan_by_key, u32, float, DeviceScan::InclusiveSumByKey, a.keys, a.values, a.values_out,
         job.count, cuda::std::equal_to<>{});
// Here it shares its kernels with the above. Finding each item's segment is not timed.
CUB_PEER(segmented_scan, u32, float, DeviceScan::InclusiveSumByKey,
         static_cast<const u32 *>(job.peer_array), a.values, a.values_out, job.count,
         cuda::std::equal_to<>{});
CUB_PEER(select_odd, u32, u32, DeviceSelect::If, a.values, a.values_out, job.count_out, job.count,
         Odd{});
CUB_PEER(select_flagged, u32, u32, DeviceSelect::Flagged, a.values, a.flags, a.values_out,
         job.count_out, job.count);
CUB_PEER(partition, u32, u32, DevicePartition::If, a.values, a.values_out, job.count_out, job.count,
         Odd{});
CUB_PEER(unique, u32, u32, DeviceSelect::Unique, a.keys, a.keys_out, job.count_out, job.count);
CUB_PEER(unique_by_key, u32, u32, DeviceSelect::UniqueByKey, a.keys, a.values, a.keys_out,
         a.values_out, job.count_out, job.count);
CUB_PEER(reduce_by_key, u32, float, DeviceReduce::ReduceByKey, a.keys, a.keys_out, a.values,
         a.values_out, job.count_out, cuda::std::plus<>{}, job.count);
CUB_PEER(run_length, u32, u32, DeviceRunLengthEncode::Encode, a.keys, a.keys_out, a.values_out,
         job.count_out, job.count);

#if HAS_GPU_TO_GPU_REDUCE
// Lends CUB one block, so that a call that takes an environment allocates nothing.
struct LentBlock {
    void *block;
    size_t size;

    void *allocate_sync(size_t wanted, size_t)
    {
        if (wanted > size)
            throw std::bad_alloc();
        return block;
    }
    void *allocate(cuda::stream_ref, size_t wanted, size_t alignment = 0)
    {
        return allocate_sync(wanted, alignment);
    }
    void deallocate_sync(void *, size_t, size_t)
    {
    }
    void deallocate(cuda::stream_ref, void *, size_t, size_t = 0)
    {
    }
    bool operator==(const LentBlock &) const = default;
};

cudaError_t sum_gpu_to_gpu(void *scratch, size_t &size, const Job &job, cudaStream_t stream)
{
    if (scratch == nullptr) {
        size = size_t{ 16 } << 20; // This overload cannot be asked. It needs 24 bytes a block.
        return cudaSuccess;
    }
    const Arrays<u32, float> a(job);
    using Memory = cuda::std::execution::prop<cuda::mr::get_memory_resource_t, LentBlock>;
    const Memory memory{ {}, { scratch, size } };
    const auto level = cuda::execution::require(cuda::execution::determinism::gpu_to_gpu);
    const auto env = cuda::std::execution::env{ cuda::stream_ref{ stream }, memory, level };
    return cub::DeviceReduce::Sum(a.values, a.values_out, job.count, env);
}
#endif

std::vector<Peer> prefix_peers()
{
    const std::string name = "CUB " + cccl_version();
    std::vector<Peer> peers = {
        { "copy_u32", name, copy },
        { "transform_f32", name, affine },
        { "reduce_f32", name, sum },
        { "argmax_f32", name, argmax },
        { "scan_u32", name, scan_u32 },
        { "scan_u64", name, scan_u64 },
        { "scan_f32", name, scan_f32 },
        { "scan_f32_run_to_run", name + " unrepeatable", scan_f32 },
        { "scan_by_key_u32_f32", name, scan_by_key },
        { "segmented_scan", name + " by key", segmented_scan },
        { "select_half_u32", name, select_odd },
        { "select_flagged_u32", name, select_flagged },
        { "partition_half_u32", name, partition },
        { "unique_u32", name, unique },
        { "unique_by_key_u32_u32", name, unique_by_key },
        { "reduce_by_key_u32_f32", name, reduce_by_key },
        { "run_length_u32", name, run_length },
    };
#if HAS_GPU_TO_GPU_REDUCE
    peers.push_back({ "reduce_f32_gpu_to_gpu", name, sum_gpu_to_gpu });
#endif
    return peers;
}

} // namespace THRUST_CUB_WRAPPED_NAMESPACE
