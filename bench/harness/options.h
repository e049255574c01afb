// The command line.
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <rill/policy.h>
#include <string>
#include <vector>

struct NamedPolicy {
    std::string name;
    rill_policy policy;
};

// An empty filter lets everything through.
struct Options {
    std::vector<std::string> groups, cases, paths;
    std::vector<uint64_t> sizes;
    std::vector<NamedPolicy> policies;
    std::string output;
    uint32_t seed = 0;
    uint32_t draws = 300;
    bool with_peers = true;
    bool with_steps = false;
    bool once = false;
    bool help = false;

    [[nodiscard]] bool wants_group(const std::string &name) const;
    [[nodiscard]] bool wants_case(const std::string &name) const;
    [[nodiscard]] bool wants_path(const std::string &name) const;
};

extern const char usage[];

// Throws std::invalid_argument.
Options parse_options(const std::vector<std::string> &words);

#endif
