#include "harness/timer.h"

#include "harness/cache_flush.h"

#include <algorithm>

const char *path_name(Path path)
{
    return path == Path::graph ? "graph" : path == Path::stream ? "stream" : "device";
}

double median(std::vector<double> samples)
{
    std::sort(samples.begin(), samples.end());
    return samples.at(samples.size() / 2);
}

Effort effort_for(std::uint64_t items, bool slow)
{
    const bool small = items <= 1U << 22;
    if (slow)
        return { static_cast<int>(std::clamp<std::uint64_t>((1U << 26) / items, 1, 20)),
                 small ? 11 : 5 };
    return { static_cast<int>(std::clamp<std::uint64_t>((1U << 30) / items, 2, 20)),
             small ? 41 : 7 };
}

using Event = Owned<cudaEvent_t, cudaEventDestroy>;

static Event make_event()
{
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "creating an event");
    return Event(event);
}

static void record(const Event &event)
{
    check(cudaEventRecord(event.get(), stream()), "recording an event");
}

static double us_between(const Event &start, const Event &end)
{
    float ms = 0;
    check(cudaEventSynchronize(end.get()), "waiting for the timed calls");
    check(cudaEventElapsedTime(&ms, start.get(), end.get()), "reading an event");
    return ms * 1000.0;
}

double time_once_us(const std::function<void()> &call)
{
    const Event start = make_event(), end = make_event();
    record(start);
    call();
    record(end);
    return us_between(start, end);
}

Batch::Batch(std::function<void()> launch, Path path, Effort effort, bool cold)
    : call(std::move(launch)), calls(effort.calls), samples(effort.samples), cold(cold)
{
    if (cold) {
        calls = std::min(calls, 8); // A flush takes far longer than a small call.
        queue_cache_flush();
    }
    call(); // CUB loads its kernels on first use, which should not happen in a capture.
    if (path == Path::graph)
        graph = capture([this] { issue_calls(); });
}

void Batch::issue_calls() const
{
    for (int i = 0; i < calls; i++) {
        if (cold)
            queue_cache_flush();
        call();
    }
}

Graph capture(const std::function<void()> &work, unsigned long long instantiation_flags)
{
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal), "beginning a capture");
    std::exception_ptr failure;
    try {
        work();
    } catch (...) {
        failure = std::current_exception(); // The capture must end first.
    }
    cudaGraph_t captured = nullptr;
    const cudaError_t ended = cudaStreamEndCapture(stream(), &captured);
    const Owned<cudaGraph_t, cudaGraphDestroy> owner(captured);
    if (failure)
        std::rethrow_exception(failure);
    check(ended, "ending a capture");

    cudaGraphExec_t instance = nullptr;
    check(cudaGraphInstantiate(&instance, captured, instantiation_flags), "instantiating a graph");
    return Graph(instance);
}

void launch_graph(const Graph &graph)
{
    check(cudaGraphLaunch(graph.get(), stream()), "launching a graph");
}

void Batch::run() const
{
    if (graph)
        launch_graph(graph);
    else
        issue_calls();
}

double Batch::median_us() const
{
    std::vector<Event> marks(samples + 1);
    std::generate(marks.begin(), marks.end(), make_event);

    // Nothing waits between batches, and the first is not timed. So a sample is the host's time
    // where the host is the slower, and otherwise the GPU's with no launch latency in it.
    for (const Event &mark : marks) {
        run();
        record(mark);
    }

    std::vector<double> times;
    for (size_t i = 1; i < marks.size(); i++)
        times.push_back(us_between(marks[i - 1], marks[i]) / calls);
    return median(times);
}

double Batch::time_us() const
{
    const double us = median_us();
    if (!cold)
        return us;
    const Batch flushes(queue_cache_flush, graph ? Path::graph : Path::stream, { calls, samples });
    const double least_us = 0.5; // No launch takes less, so only noise could give it.
    return std::max(us - flushes.median_us(), least_us);
}
