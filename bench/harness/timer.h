// The one way in which rill, its peers and the floor are timed.
#ifndef BENCH_TIMER_H
#define BENCH_TIMER_H

#include "harness/gpu.h"

#include <cstdint>
#include <functional>
#include <vector>

enum class Path {
    graph,
    stream,
    device, // Each call is a graph whose one kernel starts the work: see launch/from_kernel.h.
};

const char *path_name(Path path);

double median(std::vector<double> samples);

// What `work` queues on the stream, as a graph.
using Graph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;
Graph capture(const std::function<void()> &work, unsigned long long instantiation_flags = 0);
void launch_graph(const Graph &graph);

// How many calls make a batch, and how many batches are timed.
struct Effort {
    int calls, samples;
};

// Less for large inputs, and for `slow` work such as sorting.
Effort effort_for(std::uint64_t items, bool slow = false);

// The time of one call on the stream, with its launch.
double time_once_us(const std::function<void()> &call);

// Calls of one launch, back to back on one path. If `cold`, each follows a flush of the L2 cache.
class Batch
{
  public:
    Batch(std::function<void()> launch, Path path, Effort effort, bool cold = false);

    void run() const;

    // The median over several batches of the time for one call, less that of a flush.
    [[nodiscard]] double time_us() const;

  private:
    void issue_calls() const;
    [[nodiscard]] double median_us() const;

    std::function<void()> call;
    int calls;
    int samples;
    bool cold;
    Graph graph;
};

#endif
