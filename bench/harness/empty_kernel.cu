#include "harness/empty_kernel.h"
#include "harness/gpu.h"

#include <cuda.h>
#include <stdexcept>

__global__ void do_nothing()
{
}

__global__ void only_wait()
{
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
}

std::function<void()> empty_launch(bool overlap)
{
    // The driver's call is a little cheaper than the runtime's.
    void *entry = nullptr;
    check(cudaGetDriverEntryPointByVersion("cuLaunchKernelEx", &entry, 12000, cudaEnableDefault),
          "finding cuLaunchKernelEx");
    if (entry == nullptr)
        throw std::runtime_error("the driver has no cuLaunchKernelEx");
    const auto launch = reinterpret_cast<decltype(&cuLaunchKernelEx)>(entry);

    cudaFunction_t kernel = nullptr;
    check(cudaGetFuncBySymbol(&kernel, reinterpret_cast<void *>(overlap ? only_wait : do_nothing)),
          "loading the empty kernel");

    return
        [=] {
            CUlaunchAttribute attribute{};
            attribute.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
            attribute.value.programmaticStreamSerializationAllowed = 1;
            const CUlaunchConfig config{ 1, 1, 1,        32,         1,
                                         1, 0, stream(), &attribute, overlap ? 1U : 0U };
            if (launch(&config, kernel, nullptr, nullptr) != CUDA_SUCCESS)
                throw std::runtime_error("could not launch the empty kernel");
        };
}
