#include "harness/trial.h"

#include "harness/attempt.h"
#include "harness/text.h"
#include "launch/from_kernel.h"
#include "launch/parents.h"
#include "peers/sweep.h"

#include <algorithm>
#include <cstdio>

static cudaError_t memcpy_u32(void *scratch, size_t &size, const Job &job, cudaStream_t on)
{
    if (scratch == nullptr) {
        size = 1;
        return cudaSuccess;
    }
    return cudaMemcpyAsync(job.values_out, job.values, job.count * sizeof(u32),
                           cudaMemcpyDeviceToDevice, on);
}

static std::vector<Peer> joined(std::initializer_list<std::vector<Peer>> lists)
{
    std::vector<Peer> peers;
    for (const std::vector<Peer> &list : lists)
        peers.insert(peers.end(), list.begin(), list.end());
    return peers;
}

static std::vector<Peer> fixed_peers()
{
    return joined({
        toolkit_cccl::prefix_peers(),
        toolkit_cccl::sort_peers(),
        toolkit_cccl::launch_peers(),
        toolkit_cccl::segment_peers(),
        toolkit_cccl::histogram_peers(),
        toolkit_cccl::top_k_peers(),
#ifdef HAVE_SECOND_CCCL
        second_cccl::prefix_peers(),
        second_cccl::sort_peers(),
        second_cccl::launch_peers(),
        second_cccl::segment_peers(),
        second_cccl::histogram_peers(),
        second_cccl::top_k_peers(),
#endif
        { { "copy_u32", "cudaMemcpyAsync", memcpy_u32 } },
    });
}

static std::vector<Peer> sweep_peers()
{
    return joined({
        fixed_peers(),
        toolkit_cccl::sweep_sum_peers(),
        toolkit_cccl::sweep_run_peers(),
        toolkit_cccl::sweep_order_peers(),
#ifdef HAVE_SECOND_CCCL
        second_cccl::sweep_sum_peers(),
        second_cccl::sweep_run_peers(),
        second_cccl::sweep_order_peers(),
#endif
    });
}

// A first call also loads kernels and, in rill, takes scratch. So it counts only for a peer that
// has all but stopped.
static double probe_us(const Call &call, Side side)
{
    const double first_us = time_once_us(call);
    if (side == Side::peer && first_us > 500000)
        return first_us;
    return Batch(call, Path::stream, { 1, 1 }).time_us();
}

// Cuts the effort down for calls that take `us`, so that a batch takes about `batch_us` at most.
static Effort bounded(Effort effort, double us, double batch_us)
{
    if (us <= 200)
        return effort;
    return { std::clamp(static_cast<int>(batch_us / us), 1, effort.calls), us > 5000 ? 3 : 5 };
}

// A launch that a kernel is refused would pass for a quick one.
static double time_unrefused(const Batch &batch)
{
    const u32 before = count_refused_graphs();
    const double us = batch.time_us();
    if (count_refused_graphs() != before)
        throw std::runtime_error("a launch from a kernel was refused");
    return us;
}

// The answer that is checked comes from the very batch that is timed.
static std::optional<Timing> time_checked(const Trial &trial, const std::string &name, Side side,
                                          const std::function<Call()> &prepare)
{
    const Problem &problem = trial.problem;
    const std::string label = trial.subject.name + " " + size_name(problem.extent.capacity) +
                              (problem.live_count ? " live " : " ") + path_name(trial.path) + ", " +
                              name;
    std::optional<Timing> timing;
    attempt(label, [&] {
        Call call = prepare();
        Effort effort = effort_for(problem.extent.count, problem.slow);
        const bool drawn = trial.subject.is_drawn();
        if (drawn)
            effort.samples = std::min(effort.samples, 11);
        if (drawn || (side == Side::peer && problem.erratic_peers)) {
            problem.poison();
            const double us = probe_us(call, side);
            // Launching is then too small a part for the path to matter.
            if (us > (drawn ? 50000 : 5000)) {
                problem.verify(side);
                timing = Timing{ name, us };
                return;
            }
            effort = bounded(effort, us, drawn ? 2000 : 5000);
        }
        if (side == Side::peer && trial.path == Path::device)
            call = from_kernel(call);
        const Batch batch(call, trial.path, effort, trial.subject.cold);
        problem.poison();
        batch.run();
        problem.verify(side);
        timing =
            Timing{ name, trial.path == Path::device ? time_unrefused(batch) : batch.time_us() };
    });
    return timing;
}

static std::optional<Timing> time_peer(const Trial &trial, const Peer &peer)
{
    const Job &job = trial.problem.job;
    if (job.count > peer.largest_count && !trial.subject.is_drawn()) {
        std::fprintf(stderr, "%s %s: %s is left out, being too slow above %s\n",
                     trial.subject.name.c_str(), size_name(job.count).c_str(), peer.name.c_str(),
                     size_name(peer.largest_count).c_str());
        return std::nullopt;
    }

    const bool uncaptured = trial.path != Path::stream && job.other_count > peer.captured_segments;
    const Trial own{ trial.subject, trial.problem, uncaptured ? Path::stream : trial.path };
    size_t size = 0;
    Buffer scratch;
    return time_checked(own, peer.name + (uncaptured ? " on a stream" : ""), Side::peer, [&] {
        check(peer.call(nullptr, size, job, stream()), "sizing scratch");
        scratch = allocate(size);
        return Call([&] { check(peer.call(scratch.get(), size, job, stream()), "launching"); });
    });
}

std::optional<Timing> Trial::time_call(const std::string &name, const Call &call) const
{
    return time_checked(*this, name, Side::rill, [&] { return call; });
}

std::optional<Timing> Trial::time_rill(const Operation &op, const std::string &name) const
{
    const rill_args args = launch_args(problem);
    if (path == Path::device)
        return time_checked(*this, name, Side::rill, [&] { return from_kernel(op, problem); });
    return time_call(name, [&] { op.launch(args); });
}

std::optional<Timing> Trial::time_best_peer(const Operation &op) const
{
    if (subject.work == exact_size_work) {
        rill_args exact = launch_args(problem);
        exact.count = problem.extent.count;
        exact.live_count = nullptr;
        return time_call(exact_size_work, [&] { op.launch(exact); });
    }

    static const std::vector<Peer> fixed = fixed_peers(), drawn = sweep_peers();
    std::optional<Timing> best;
    for (const Peer &peer : subject.is_drawn() ? drawn : fixed) {
        if (peer.work != subject.work)
            continue;
        const std::optional<Timing> timing = time_peer(*this, peer);
        if (timing && (!best || timing->us < best->us))
            best = timing;
    }
    return best;
}
