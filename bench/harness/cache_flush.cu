#include "harness/cache_flush.h"
#include "harness/gpu.h"

constexpr unsigned threads = 512;

// Reading leaves no dirty lines for the next kernel to write back. The store never happens, but
// keeps the load.
__global__ void read_zeros(uint4 *zeros)
{
    const uint4 found = zeros[blockIdx.x * threads + threadIdx.x];
    if ((found.x | found.y | found.z | found.w) != 0)
        zeros[0] = found;
}

struct Ballast {
    uint4 *zeros;
    unsigned blocks;
};

static Ballast make_ballast()
{
    int cache_bytes = 0;
    check(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0), "sizing the L2 cache");
    // The cache does not evict strictly the oldest line, so its own size would not do.
    const unsigned blocks = 3 * (cache_bytes / (threads * sizeof(uint4)) + 1);
    const size_t size = blocks * (threads * sizeof(uint4));
    void *const zeros = allocate(size).release(); // It must not outlive CUDA, so it is left.
    check(cudaMemsetAsync(zeros, 0, size, stream()), "clearing an array");
    return { static_cast<uint4 *>(zeros), blocks };
}

void queue_cache_flush()
{
    static const Ballast ballast = make_ballast();
    const cudaLaunchConfig_t config = { ballast.blocks, threads, 0, stream() };
    check(cudaLaunchKernelEx(&config, read_zeros, ballast.zeros), "flushing the L2 cache");
}
