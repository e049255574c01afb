// The ways of going through a group's cases and sizes.
#ifndef BENCH_DRIVERS_H
#define BENCH_DRIVERS_H

#include "harness/group.h"
#include "harness/options.h"

// Times rill, the best peer and the floor.
void compare_with_peers(const Group &group, const RowSink &sink);

// A group with no cases yet, compared with its peers in a graph at the standard sizes.
Group graph_group(const std::string &name, void (*summarise)(const Rows &));

// Prints the times of the best peer, of rill as tuned, and of rill under each policy.
void sweep_policies(const Group &group, const std::vector<NamedPolicy> &policies);

// Launches rill once, checks the answer and prints the plan.
void launch_once(const Group &group);

#endif
