#include "harness/trial.h"

#include "harness/attempt.h"
#include "harness/text.h"
#include "peers/peers.h"

#include <algorithm>
#include <cstdio>

using Call = std::function<void()>;

static cudaError_t memcpy_u32(void *scratch, size_t &size, const Job &job, cudaStream_t on)
{
    if (scratch == nullptr) {
        size = 1;
        return cudaSuccess;
    }
    return cudaMemcpyAsync(job.values_out, job.values, job.count * sizeof(u32),
                           cudaMemcpyDeviceToDevice, on);
}

static std::vector<Peer> all_peers()
{
    const auto lists = {
        toolkit_cccl::prefix_peers(),    toolkit_cccl::sort_peers(),
        toolkit_cccl::launch_peers(),    toolkit_cccl::segment_peers(),
        toolkit_cccl::histogram_peers(), toolkit_cccl::top_k_peers(),
#ifdef HAVE_SECOND_CCCL
        second_cccl::prefix_peers(),     second_cccl::sort_peers(),
        second_cccl::launch_peers(),     second_cccl::segment_peers(),
        second_cccl::histogram_peers(),  second_cccl::top_k_peers(),
#endif
    };
    std::vector<Peer> peers;
    for (const std::vector<Peer> &list : lists)
        peers.insert(peers.end(), list.begin(), list.end());
    peers.push_back({ "copy_u32", "cudaMemcpyAsync", memcpy_u32 });
    return peers;
}

// The answer that is checked comes from the very batch that is timed.
static std::optional<Timing> time_checked(const Trial &trial, const std::string &name, Side side,
                                          const Call &call)
{
    const Problem &problem = trial.problem;
    const std::string label = trial.subject.name + " " + size_name(problem.extent.capacity) +
                              (problem.live_count ? " live " : " ") + path_name(trial.path) + ", " +
                              name;
    std::optional<Timing> timing;
    attempt(label, [&] {
        Effort effort = effort_for(problem.extent.count, problem.slow);
        if (side == Side::peer && problem.erratic_peers) {
            problem.poison();
            const double us = Batch(call, Path::stream, { 1, 1 }).time_us();
            if (us > 5000) { // Launching is then too small a part for the path to matter.
                problem.verify(side);
                timing = Timing{ name, us };
                return;
            }
            if (us > 200)
                effort = { std::min(effort.calls, static_cast<int>(5000 / us)), 5 };
        }
        const Batch batch(call, trial.path, effort);
        problem.poison();
        batch.run();
        problem.verify(side);
        timing = Timing{ name, batch.time_us() };
    });
    return timing;
}

static std::optional<Timing> time_peer(const Trial &trial, const Peer &peer)
{
    const Job &job = trial.problem.job;
    if (job.count > peer.largest_count) {
        std::fprintf(stderr, "%s %s: %s is left out, being too slow above %s\n",
                     trial.subject.name.c_str(), size_name(job.count).c_str(), peer.name.c_str(),
                     size_name(peer.largest_count).c_str());
        return std::nullopt;
    }

    const bool uncaptured = trial.path == Path::graph && job.other_count > peer.captured_segments;
    const Trial own{ trial.subject, trial.problem, uncaptured ? Path::stream : trial.path };
    size_t size = 0;
    Buffer scratch;
    return time_checked(own, peer.name + (uncaptured ? " on a stream" : ""), Side::peer, [&] {
        if (!scratch) { // A batch's first call is neither captured nor timed.
            check(peer.call(nullptr, size, job, stream()), "sizing scratch");
            scratch = allocate(size);
        }
        check(peer.call(scratch.get(), size, job, stream()), "launching");
    });
}

std::optional<Timing> Trial::time_call(const std::string &name, const Call &call) const
{
    return time_checked(*this, name, Side::rill, call);
}

std::optional<Timing> Trial::time_rill(const Operation &op, const std::string &name) const
{
    const rill_args args = launch_args(problem);
    return time_checked(*this, name, Side::rill, [&] { op.launch(args); });
}

std::optional<Timing> Trial::time_best_peer(const Operation &op) const
{
    if (problem.live_count) {
        rill_args exact = launch_args(problem);
        exact.count = problem.extent.count;
        exact.live_count = nullptr;
        return time_checked(*this, "rill exact size", Side::rill, [&] { op.launch(exact); });
    }

    static const std::vector<Peer> peers = all_peers();
    std::optional<Timing> best;
    for (const Peer &peer : peers) {
        if (peer.work != subject.work)
            continue;
        const std::optional<Timing> timing = time_peer(*this, peer);
        if (timing && (!best || timing->us < best->us))
            best = timing;
    }
    return best;
}
