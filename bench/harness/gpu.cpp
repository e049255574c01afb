#include "harness/gpu.h"

#include <cstdint>
#include <stdexcept>
#include <string>

void check(cudaError_t status, const char *doing)
{
    if (status != cudaSuccess)
        throw std::runtime_error(std::string(doing) + ": " + cudaGetErrorString(status));
}

static cudaStream_t start_cuda()
{
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "the benchmark needs a GPU");

    // Each problem takes its arrays afresh, which is quick only if the pool keeps its memory.
    cudaMemPool_t pool = nullptr;
    std::uint64_t keep = UINT64_MAX;
    check(cudaDeviceGetDefaultMemPool(&pool, 0), "finding the memory pool");
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep),
          "setting the pool");
    return made;
}

cudaStream_t stream()
{
    static cudaStream_t only = start_cuda();
    return only;
}

void release(void *block)
{
    cudaFreeAsync(block, stream());
}

Buffer allocate(size_t size)
{
    void *block = nullptr;
    check(cudaMallocAsync(&block, size > 0 ? size : 1, stream()), "allocating");
    return Buffer(block);
}

void transfer(void *to, const void *from, size_t size)
{
    check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream()), "copying");
    check(cudaStreamSynchronize(stream()), "waiting for the GPU");
}
