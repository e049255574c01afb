// The peers that only the sweep has. It uses those of peers.h too.
#ifndef BENCH_PEERS_SWEEP_H
#define BENCH_PEERS_SWEEP_H

#include "peers/peers.h"

namespace toolkit_cccl
{
std::vector<Peer> sweep_sum_peers();
std::vector<Peer> sweep_run_peers();
std::vector<Peer> sweep_order_peers();
} // namespace toolkit_cccl
namespace second_cccl
{
std::vector<Peer> sweep_sum_peers();
std::vector<Peer> sweep_run_peers();
std::vector<Peer> sweep_order_peers();
} // namespace second_cccl

#endif
