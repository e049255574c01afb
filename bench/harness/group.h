// A group is a family of measurements with a summary of its own.
#ifndef BENCH_GROUP_H
#define BENCH_GROUP_H

#include "harness/operation.h"
#include "harness/report.h"

using RowSink = std::function<void(const Row &)>;

inline std::vector<u64> standard_sizes()
{
    return { 1U << 10, 1U << 14, 1U << 17, 1U << 20, 1U << 24, 1U << 28 };
}

// The command line's filters cut `cases`, `sizes` and `paths` down before a group is measured.
struct Group {
    std::string name;
    std::vector<Case> cases;
    std::vector<u64> sizes; // Empty if the group launches nothing.
    std::vector<std::string> paths;
    unsigned live_percent = 100;
    void (*measure)(const Group &, const RowSink &);
    void (*summarise)(const Rows &); // May be null.
    void (*tabulate)(const Rows &) = print_table;
    bool with_peers = true;
    bool with_steps = false;

    [[nodiscard]] Case case_named(const std::string &wanted) const
    {
        for (const Case &c : cases) {
            if (c.name == wanted)
                return c;
        }
        throw std::logic_error("the group " + name + " has no case " + wanted);
    }
};

#endif
