#include "harness/gpu.h"
#include "launch/parents.h"

#include <rill/device.h>

__device__ u32 refusals;

template <class Arguments>
__global__ void graph_parent(rill_launcher *launcher, const __grid_constant__ Arguments arguments)
{
    if (rill_launch_graph(launcher, arguments) != RILL_OK)
        refusals++;
}

void queue_graph_parent(rill_launcher *launcher, const rill_args &arguments)
{
    graph_parent<<<1, 1, 0, stream()>>>(launcher, arguments);
}

void queue_graph_parent(rill_launcher *launcher, const ChainArguments &arguments)
{
    graph_parent<<<1, 1, 0, stream()>>>(launcher, arguments);
}

__global__ void fixed_graph_parent(cudaGraphExec_t child)
{
    if (cudaGraphLaunch(child, cudaStreamGraphFireAndForget) != cudaSuccess)
        refusals++;
}

void queue_graph_parent(cudaGraphExec_t child)
{
    fixed_graph_parent<<<1, 1, 0, stream()>>>(child);
}

u32 count_refused_graphs()
{
    void *address = nullptr;
    check(cudaGetSymbolAddress(&address, refusals), "finding a counter");
    return fetch(static_cast<const u32 *>(address));
}
