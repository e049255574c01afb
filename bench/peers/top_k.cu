// CUB's side of the top-k of a whole input, which it has from version 3.2.
#include "peers/calls.cuh"

#define HAS_TOP_K (CUB_VERSION >= 300200)

#if HAS_TOP_K
#include <cub/device/device_topk.cuh>
#endif

namespace THRUST_CUB_WRAPPED_NAMESPACE
{

#if HAS_TOP_K
// CUB offers only unsorted output, with ties broken anyhow.
cudaError_t top_k(void *scratch, size_t &size, const Job &job, cudaStream_t stream)
{
    const Arrays<float, u32> a(job);
    const auto terms = cuda::execution::require(cuda::execution::determinism::not_guaranteed,
                                                cuda::execution::output_ordering::unsorted);
    const auto env = cuda::std::execution::env{ cuda::stream_ref{ stream }, terms };
    return cub::DeviceTopK::MaxKeys(scratch, size, a.keys, a.keys_out, job.count, job.k, env);
}
#endif

std::vector<Peer> top_k_peers()
{
    [[maybe_unused]] const std::string name = "CUB " + cccl_version();
#if HAS_TOP_K
    return { { "top_k", name, top_k }, { "top_k_unsorted", name, top_k } };
#else
    return {};
#endif
}

} // namespace THRUST_CUB_WRAPPED_NAMESPACE
