// Calls that have a kernel start their work as a device graph. Each is itself a graph, since the
// work has ended only when its parent's graph has. Wait for a call before destroying it.
#ifndef BENCH_LAUNCH_FROM_KERNEL_H
#define BENCH_LAUNCH_FROM_KERNEL_H

#include "harness/operation.h"

using Call = std::function<void()>;
using DeviceGraph = Owned<rill_device_graph *, rill_device_graph_destroy>;

// The kernel passes rill all the arguments.
Call from_kernel(const Operation &op, const Problem &problem);

// The kernel launches what `work` queues, with its arguments fixed by the host.
Call from_kernel(const Call &work);

#endif
