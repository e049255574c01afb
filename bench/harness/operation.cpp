#include "harness/operation.h"

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <thread>

Case variant(const Case &base, const std::string &name, const Pose &pose)
{
    return { name, base.work, pose, base.create, base.name };
}

Problem pose(const Case &c, Extent extent)
{
    Problem problem(extent);
    c.pose(problem);
    return problem;
}

Operation::Operation(const Case &c, const rill_policy &policy)
{
    rill_op *made = nullptr;
    rill_error err;
    status = c.create(policy, &made, &err);
    op.reset(made, rill_op_destroy);
    if (status != RILL_OK)
        message = err.message;
}

bool Operation::refused() const
{
    return status == RILL_INVALID_ARGUMENT || status == RILL_LIMIT_EXCEEDED;
}

rill_op *Operation::get() const
{
    if (!op)
        throw std::runtime_error(message);
    return op.get();
}

void Operation::launch(const rill_args &args) const
{
    call_rill(rill_launch, get(), &args);
}

rill_plan_info Operation::plan(const rill_args &args) const
{
    rill_plan_info info;
    call_rill(rill_op_plan, get(), &args, &info);
    return info;
}

// The first case that has the same operation as case `c`.
static size_t first_alike(const std::vector<Case> &cases, size_t c)
{
    for (size_t i = 0; i < c; i++) {
        if (!cases[c].operation.empty() && cases[i].operation == cases[c].operation)
            return i;
    }
    return c;
}

std::vector<std::vector<Operation>> create_all(const std::vector<Case> &cases,
                                               const std::vector<rill_policy> &policies)
{
    std::vector<std::vector<Operation>> made(cases.size());
    for (std::vector<Operation> &row : made)
        row.resize(policies.size());

    std::atomic<size_t> next = 0;
    std::vector<std::thread> workers(std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
    for (std::thread &worker : workers) {
        worker = std::thread([&] {
            for (size_t i = next++; i < cases.size() * policies.size(); i = next++) {
                const size_t c = i / policies.size();
                const size_t p = i % policies.size();
                if (first_alike(cases, c) == c)
                    made[c][p] = Operation(cases[c], policies[p]);
            }
        });
    }
    for (std::thread &worker : workers)
        worker.join();
    for (size_t c = 0; c < cases.size(); c++)
        made[c] = made[first_alike(cases, c)];
    return made;
}

rill_args launch_args(const Problem &problem)
{
    const Job &job = problem.job;
    const u64 spare = problem.extent.capacity - problem.extent.count;
    const bool shaped = problem.axes.has_value(); // Then only the peers take counts.
    return {
        .count = job.count + spare,
        .live_count = problem.live_count,
        .keys = job.keys,
        .values = job.values,
        .flags = job.flags,
        .other_count = shaped ? 0 : static_cast<u64>(job.other_count),
        .other_keys = job.other_keys,
        .other_values = job.other_values,
        .segment_length = shaped ? 0 : static_cast<u64>(job.segment_length),
        .k = static_cast<u64>(job.k),
        .keys_out = job.keys_out,
        .values_out = job.values_out,
        .rejected_out = job.rejected_out,
        .out_capacity = static_cast<u64>(job.out_capacity),
        .count_out = job.count_out,
        .index_out = job.index_out,
        .initial = problem.initial.empty() ? nullptr : problem.initial.data(),
        .range = problem.range ? &*problem.range : nullptr,
        .axes = problem.axes ? &*problem.axes : nullptr,
    };
}
