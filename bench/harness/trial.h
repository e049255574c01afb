// Checks and then times one way of solving a problem. A failure is reported and gives no time.
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "harness/operation.h"
#include "harness/timer.h"

#include <optional>

struct Timing {
    std::string name;
    double us;
};

struct Trial {
    const Case &subject;
    const Problem &problem;
    Path path;

    [[nodiscard]] std::optional<Timing> time_rill(const Operation &op,
                                                  const std::string &name = "rill") const;

    // Any other way of having rill solve it.
    [[nodiscard]] std::optional<Timing> time_call(const std::string &name,
                                                  const std::function<void()> &call) const;

    // The fastest peer. For `exact_size_work` that is `op`.
    [[nodiscard]] std::optional<Timing> time_best_peer(const Operation &op) const;
};

#endif
