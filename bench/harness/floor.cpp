#include "harness/floor.h"

#include "harness/attempt.h"
#include "harness/empty_kernel.h"
#include "harness/trial.h"
#include "launch/from_kernel.h"
#include "problems/prefix.h"

#include <algorithm>
#include <cstdio>
#include <map>

Case copy_case()
{
    return make_case("copy_u32", pose_copy, rill_transform_create, { .value = RILL_U32 });
}

static double traffic(const Problem &problem)
{
    return static_cast<double>(problem.input_bytes + problem.output_bytes);
}

static double best_copy_bytes_per_us()
{
    double best = 0;
    attempt("copy speed", [&] {
        const u64 count = u64{ 1 } << 28; // Far more than the L2 cache holds.
        const Case copy = copy_case();
        const Operation op(copy);
        const Problem problem = pose(copy, { count, count });
        for (const Path path : { Path::graph, Path::stream }) {
            const Trial trial{ copy, problem, path };
            for (const auto &timing : { trial.time_best_peer(op), trial.time_rill(op) })
                best = std::max(best, timing ? traffic(problem) / timing->us : 0);
        }
    });
    std::fprintf(stderr, "best copy: %.3f TB/s\n", best / 1e6);
    return best;
}

static double empty_launch_us(Path path, bool cold)
{
    double best = 0;
    for (const bool overlap : { false, true }) {
        attempt("empty launch", [&] {
            const Call launch = empty_launch(overlap);
            const Call call = path == Path::device ? from_kernel(launch) : launch;
            const double us = Batch(call, path, effort_for(1), cold).time_us();
            best = best > 0 ? std::min(best, us) : us;
        });
    }
    std::fprintf(stderr, "empty launch, %s%s: %.2f us\n", path_name(path), cold ? ", cold" : "",
                 best);
    return best;
}

double floor_us(const Problem &problem, Path path, bool cold)
{
    static const double bytes_per_us = best_copy_bytes_per_us();
    static std::map<std::pair<Path, bool>, double> launch_us;
    if (!launch_us.contains({ path, cold }))
        launch_us[{ path, cold }] = empty_launch_us(path, cold);
    return std::max(launch_us[{ path, cold }],
                    bytes_per_us > 0 ? traffic(problem) / bytes_per_us : 0);
}
