// The calls that rill is compared with. Nothing here depends on rill, so that a change to the
// library never rebuilds CUB.
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "problems/job.h"

#include <climits>
#include <cuda_runtime_api.h>
#include <string>
#include <vector>

struct Peer {
    std::string work; // As in Case.
    std::string name;
    // As in CUB, a call without scratch only reports the size needed.
    cudaError_t (*call)(void *scratch, size_t &size, const Job &job, cudaStream_t stream);
    int largest_count = INT_MAX;     // Above this it takes too long to be worth timing.
    int captured_segments = INT_MAX; // With more than this it can only be timed on a stream.
};

// Each peer file is compiled once for each CCCL, into one of these namespaces.
namespace toolkit_cccl
{
std::vector<Peer> prefix_peers();
std::vector<Peer> sort_peers();
std::vector<Peer> launch_peers();
std::vector<Peer> segment_peers();
std::vector<Peer> histogram_peers();
std::vector<Peer> top_k_peers();
} // namespace toolkit_cccl
namespace second_cccl
{
std::vector<Peer> prefix_peers();
std::vector<Peer> sort_peers();
std::vector<Peer> launch_peers();
std::vector<Peer> segment_peers();
std::vector<Peer> histogram_peers();
std::vector<Peer> top_k_peers();
} // namespace second_cccl

#endif
