// rill's side of a case.
#ifndef BENCH_OPERATION_H
#define BENCH_OPERATION_H

#include "problems/problem.h"

#include <rill/rill.h>
#include <stdexcept>
#include <string>

// Makes a call that takes a rill_error last, and throws its message.
template <class Function, class... Arguments>
void call_rill(Function function, Arguments... arguments)
{
    rill_error err;
    if (function(arguments..., &err) != RILL_OK)
        throw std::runtime_error(err.message);
}

struct Case {
    std::string name;
    std::string work; // Finds the peers. Cases that differ only in their inputs share it.
    Pose pose;
    std::function<rill_status(const rill_policy &, rill_op **, rill_error *)> create;
    std::string operation; // If set, cases that have the same one are created only once.
    u64 size = 0;          // Set if the case has a shape of its own, in place of the group's sizes.
    std::string request;   // Set if its peers are in peers/arrays.py, which gives the syntax.

    // The sweep's draws have a path of their own. They are timed briefly, beside every peer however
    // slow.
    std::string path;
    bool cold = false; // The L2 cache is flushed before each call.

    [[nodiscard]] bool is_drawn() const
    {
        return !path.empty();
    }
};

// The work of a case whose peer is its own operation, launched with the exact count.
inline constexpr char exact_size_work[] = "rill exact size";

template <class Desc>
Case make_case(const std::string &name, const Pose &pose,
               rill_status (*create)(const Desc *, const rill_env *, rill_op **, rill_error *),
               const Desc &desc, rill_determinism level = RILL_RUN_TO_RUN)
{
    return { name, name, pose, [=](const rill_policy &policy, rill_op **out, rill_error *err) {
                Desc overridden = desc;
                overridden.options.policy = policy;
                const rill_env env = { .stream = stream(), .determinism = level };
                return create(&overridden, &env, out, err);
            } };
}

// A case that differs from `base` only in its problem, and so shares its operation and its peers.
Case variant(const Case &base, const std::string &name, const Pose &pose);

Problem pose(const Case &c, Extent extent);

// The outcome of a create. If that failed, using it throws rill's message.
class Operation
{
  public:
    Operation() = default;
    explicit Operation(const Case &c, const rill_policy &policy = {});

    // Whether rill found the request impossible, as opposed to failing at it.
    [[nodiscard]] bool refused() const;

    [[nodiscard]] rill_op *get() const;
    void launch(const rill_args &args) const;
    [[nodiscard]] rill_plan_info plan(const rill_args &args) const;

  private:
    std::shared_ptr<rill_op> op;
    rill_status status = RILL_OK;
    std::string message;
};

// For each case, its operation under each policy. Compiles on all cores.
std::vector<std::vector<Operation>> create_all(const std::vector<Case> &cases,
                                               const std::vector<rill_policy> &policies);

// The launch that solves a problem, which points into it.
rill_args launch_args(const Problem &problem);

#endif
