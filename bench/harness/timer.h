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
};

const char *path_name(Path path);

double median(std::vector<double> samples);

// Calls of one launch, back to back on one path: 20 of them, or fewer for large inputs.
class Batch
{
  public:
    Batch(std::function<void()> launch, Path path, std::uint64_t items);

    void run() const;

    // The median over several batches of the time for one call.
    [[nodiscard]] double time_us() const;

  private:
    void capture();
    void issue_calls() const;

    std::function<void()> call;
    int calls;
    int samples;
    Owned<cudaGraphExec_t, cudaGraphExecDestroy> graph;
};

#endif
