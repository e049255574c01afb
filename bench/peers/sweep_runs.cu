// CUB's side of the sweep's selections, and of its work on runs of keys.
#include "peers/inputs.cuh"

#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace THRUST_CUB_WRAPPED_NAMESPACE
{

struct LeadIsOdd {
    template <class T> __device__ bool operator()(const T &x) const
    {
        return lead(x) & 1;
    }
};

template <class K, class V>
CUB_PEER(sums_by_key, Item<K>, V, DeviceScan::InclusiveSumByKey, Input<K>::at(a.keys), a.values,
         a.values_out, job.count, cuda::std::equal_to<>{});
template <class V>
CUB_PEER(sums_by_segment, u32, V, DeviceScan::InclusiveSumByKey,
         static_cast<const u32 *>(job.peer_array), a.values, a.values_out, job.count,
         cuda::std::equal_to<>{});
template <class V>
CUB_PEER(keep_odd, u32, Item<V>, DeviceSelect::If, Input<V>::at(a.values), a.values_out,
         job.count_out, job.count, LeadIsOdd{});
template <class V>
CUB_PEER(split_odd, u32, Item<V>, DevicePartition::If, Input<V>::at(a.values), a.values_out,
         job.count_out, job.count, LeadIsOdd{});
template <class K>
CUB_PEER(run_heads, Item<K>, u32, DeviceSelect::Unique, Input<K>::at(a.keys), a.keys_out,
         job.count_out, job.count);
template <class K, class V>
CUB_PEER(run_sums, Item<K>, V, DeviceReduce::ReduceByKey, Input<K>::at(a.keys), a.keys_out,
         a.values, a.values_out, job.count_out, cuda::std::plus<>{}, job.count);
template <class K>
CUB_PEER(run_lengths, Item<K>, u32, DeviceRunLengthEncode::Encode, Input<K>::at(a.keys), a.keys_out,
         a.values_out, job.count_out, job.count);

std::vector<Peer> sweep_run_peers()
{
    const std::string name = "CUB " + cccl_version();
    return {
        { "scan_by_key/u32_f64_sum", name, sums_by_key<u32, double> },
        { "scan_by_key/u32_u16_sum_mapped", name, sums_by_key<Mapped<u32>, u16> },
        { "segmented_scan/f64_sum", name + " by key", sums_by_segment<double> },
        { "select/u8_odd", name, keep_odd<u8> },
        { "select/struct64_odd", name, keep_odd<Struct<64>> },
        { "select/u32_odd_mapped", name, keep_odd<Mapped<u32>> },
        { "partition/struct12_odd", name, split_odd<Struct<12>> },
        { "partition/u64_odd", name, split_odd<u64> },
        { "unique/struct32", name, run_heads<Struct<32>> },
        { "unique/u32_mapped", name, run_heads<Mapped<u32>> },
        { "reduce_by_key/u64_struct12_add", name, run_sums<u64, Struct<12>> },
        { "reduce_by_key/u32_f64_sum_mapped", name, run_sums<Mapped<u32>, double> },
        { "run_length/u8", name, run_lengths<u8> },
        { "run_length/u64", name, run_lengths<u64> },
    };
}

} // namespace THRUST_CUB_WRAPPED_NAMESPACE
