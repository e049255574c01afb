#include "harness/drivers.h"

#include "harness/attempt.h"
#include "harness/floor.h"
#include "harness/python.h"
#include "harness/text.h"
#include "harness/trial.h"

#include <algorithm>

// A case's operations: the tuned one, then one for each override.
using Operations = std::vector<Operation>;

static void for_each_problem(
    const Group &group, const std::vector<NamedPolicy> &overrides,
    const std::function<void(const Case &, const Problem &, const Operations &)> &visit)
{
    std::vector<rill_policy> policies(1);
    for (const NamedPolicy &named : overrides)
        policies.push_back(named.policy);
    const std::vector<Operations> operations = create_all(group.cases, policies);

    for (size_t i = 0; i < group.cases.size(); i++) {
        const Case &c = group.cases[i];
        if (!attempt(c.name + ", create", [&] { static_cast<void>(operations[i][0].get()); }))
            continue;
        for (const u64 n : c.size > 0 ? std::vector{ c.size } : group.sizes) {
            const Extent extent = { n, std::max<u64>(n * group.live_percent / 100, 1) };
            attempt(c.name + " " + size_name(n), [&] { visit(c, pose(c, extent), operations[i]); });
        }
    }
}

static void for_each_trial(const Group &group, const std::vector<NamedPolicy> &overrides,
                           const std::function<void(const Trial &, const Operations &)> &visit)
{
    for_each_problem(group, overrides, [&](const Case &c, const Problem &problem, const auto &ops) {
        for (const Path path : { Path::graph, Path::stream, Path::device }) {
            if (c.is_drawn()
                    ? c.path == path_name(path)
                    : std::count(group.paths.begin(), group.paths.end(), path_name(path)) > 0)
                visit({ c, problem, path }, ops);
        }
    });
}

// Gives the best time of a group's peers, wherever they run.
class Rivals
{
  public:
    explicit Rivals(const Group &group)
        : wanted(group.with_peers), in_python(wanted ? time_in_python(group.cases) : Timings{})
    {
    }

    [[nodiscard]] std::optional<Timing> best(const Trial &trial, const Operation &op) const
    {
        if (const auto found = in_python.find(trial.subject.request); found != in_python.end())
            return found->second;
        return wanted ? trial.time_best_peer(op) : std::nullopt;
    }

  private:
    bool wanted;
    Timings in_python;
};

void compare_with_peers(const Group &group, const RowSink &sink)
{
    const Rivals rivals(group);
    for_each_trial(group, {}, [&](const Trial &trial, const Operations &ops) {
        const Problem &problem = trial.problem;
        const double floor = floor_us(problem, trial.path, trial.subject.cold);
        const Timing peer = rivals.best(trial, ops[0]).value_or(Timing{});
        const std::optional<Timing> rill = trial.time_rill(ops[0]);
        if (!rill)
            return;
        const rill_plan_info plan = ops[0].plan(launch_args(problem));
        sink({ trial.subject.name, problem.extent.capacity, path_name(trial.path), rill->us,
               peer.name, peer.us, floor, problem.input_bytes,
               plan.scratch_bytes + plan.state_bytes, trial.subject.size > 0 });
    });
}

Group graph_group(const std::string &name, void (*summarise)(const Rows &))
{
    return {
        .name = name,
        .sizes = standard_sizes(),
        .paths = { "graph" },
        .measure = compare_with_peers,
        .summarise = summarise,
    };
}

static void print_sweep_line(const std::string &title, const std::vector<std::string> &cells,
                             const std::vector<std::string> &headings)
{
    std::printf("%-36s", title.c_str());
    for (size_t i = 0; i < cells.size(); i++)
        std::printf(" %*s", std::max(static_cast<int>(headings[i].size()), 6), cells[i].c_str());
    std::printf("\n");
    std::fflush(stdout);
}

void sweep_policies(const Group &group, const std::vector<NamedPolicy> &policies)
{
    const Rivals rivals(group);
    std::vector<std::string> headings = { "peer", "tuned" };
    for (const NamedPolicy &named : policies)
        headings.push_back(named.name);
    print_sweep_line("us (* best, - refused, ! failed)", headings, headings);

    for_each_trial(group, policies, [&](const Trial &trial, const Operations &ops) {
        const std::optional<Timing> peer = rivals.best(trial, ops[0]);
        std::vector<std::string> cells = { peer ? time_name(peer->us) : "-" };
        size_t best = 0;
        double best_us = 0;
        for (const Operation &op : ops) {
            const size_t column = cells.size();
            const auto timing = op.refused() ? std::nullopt : trial.time_rill(op, headings[column]);
            cells.push_back(timing ? time_name(timing->us) : op.refused() ? "-" : "!");
            if (timing && (best == 0 || timing->us < best_us)) {
                best = column;
                best_us = timing->us;
            }
        }
        if (best != 0)
            cells[best].insert(0, "*");
        print_sweep_line(trial.subject.name + " " + size_name(trial.problem.extent.capacity) + " " +
                             path_name(trial.path),
                         cells, headings);
    });
}

void launch_once(const Group &group)
{
    for_each_problem(group, {}, [](const Case &c, const Problem &problem, const Operations &ops) {
        const rill_args args = launch_args(problem);
        std::printf("%s %s\n%s\n", c.name.c_str(), size_name(problem.extent.capacity).c_str(),
                    ops[0].plan(args).text);
        problem.poison();
        ops[0].launch(args);
        problem.verify(Side::rill);
    });
}
