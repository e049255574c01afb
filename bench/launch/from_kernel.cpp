#include "launch/from_kernel.h"

#include "harness/timer.h"
#include "launch/parents.h"

// What a call keeps alive.
struct Family {
    std::vector<Buffer> arguments;
    DeviceGraph rill_child;
    Graph fixed_child, parent;

    // A copy that the parent can read, of what rill_args has in host memory.
    const void *on_device(const void *item, size_t size)
    {
        if (item == nullptr)
            return nullptr;
        arguments.push_back(allocate(size));
        transfer(arguments.back().get(), item, size);
        return arguments.back().get();
    }
};

Call from_kernel(const Operation &op, const Problem &problem)
{
    const auto family = std::make_shared<Family>();
    rill_args args = launch_args(problem);
    const rill_capacity capacity = {
        .count = args.count, .other_count = args.other_count, .k = args.k, .axes = args.axes
    };
    rill_device_graph *child = nullptr;
    call_rill(rill_device_graph_of_op, op.get(), &capacity, &child);
    family->rill_child.reset(child);

    args.axes = nullptr;
    args.initial = family->on_device(args.initial, problem.initial.size());
    args.range =
        static_cast<const rill_interval *>(family->on_device(args.range, sizeof *args.range));
    family->parent = capture([&] { queue_graph_parent(rill_device_graph_launcher(child), args); });
    return [family] { launch_graph(family->parent); };
}

Call from_kernel(const Call &work)
{
    const auto family = std::make_shared<Family>();
    work(); // Loads its kernels, which should not happen in a capture.
    family->fixed_child = capture(work, cudaGraphInstantiateFlagDeviceLaunch);
    check(cudaGraphUpload(family->fixed_child.get(), stream()), "uploading a graph");
    family->parent = capture([&] { queue_graph_parent(family->fixed_child.get()); });
    return [family] { launch_graph(family->parent); };
}
