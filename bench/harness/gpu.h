// The benchmark's stream and device memory. Failures are thrown.
#ifndef BENCH_GPU_H
#define BENCH_GPU_H

#include <cuda_runtime_api.h>
#include <memory>
#include <type_traits>

void check(cudaError_t status, const char *doing);

// Owns a handle that `destroy` releases.
template <auto destroy> struct Destroyer {
    template <class T> void operator()(T *handle) const
    {
        destroy(handle);
    }
};
template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<destroy>>;

// The stream that all work goes to. The first call starts CUDA.
cudaStream_t stream();

void release(void *block);
using Buffer = Owned<void *, release>;
Buffer allocate(size_t size);

// Copies between host and device, after all queued work.
void transfer(void *to, const void *from, size_t size);

template <class T> T fetch(const T *item)
{
    T value{};
    transfer(&value, item, sizeof value);
    return value;
}

#endif
