// CUB's side of the histogram cases. The ranges are those of problems/histogram.h.
#include "peers/calls.cuh"

#include <cub/device/device_histogram.cuh>

namespace THRUST_CUB_WRAPPED_NAMESPACE
{

CUB_PEER(histogram_u8, u8, u32, DeviceHistogram::HistogramEven, a.keys, a.values_out,
         job.other_count + 1, 0, job.other_count, job.count);
CUB_PEER(histogram_u32, u32, u32, DeviceHistogram::HistogramEven, a.keys, a.values_out,
         job.other_count + 1, 0U, static_cast<u32>(job.other_count), job.count);
CUB_PEER(histogram_f32, float, u32, DeviceHistogram::HistogramEven, a.keys, a.values_out,
         job.other_count + 1, 0.0F, 1.0F, job.count);
CUB_PEER(histogram_edges, float, u32, DeviceHistogram::HistogramRange, a.keys, a.values_out,
         job.other_count + 1, a.other_keys, job.count);

std::vector<Peer> histogram_peers()
{
    const std::string name = "CUB " + cccl_version();
    return {
        { "histogram_u8", name, histogram_u8 },
        { "histogram_u32", name, histogram_u32 },
        { "histogram_f32", name, histogram_f32 },
        { "histogram_edges", name, histogram_edges },
    };
}

} // namespace THRUST_CUB_WRAPPED_NAMESPACE
