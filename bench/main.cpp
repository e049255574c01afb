// rill-bench: picks the groups that the command line asks for, and runs them.
#include "groups/groups.h"
#include "harness/attempt.h"
#include "harness/drivers.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>

// Refuses a filter's word that matches nothing, since it is likely a slip.
static void require_match(const std::vector<Group> &groups, const Options &filter,
                          const std::string &what)
{
    for (const Group &group : groups) {
        for (const Case &c : group.cases) {
            for (const std::string &path : group.paths) {
                if (filter.wants_group(group.name) && filter.wants_case(c.name) &&
                    filter.wants_path(c.is_drawn() ? c.path : path))
                    return;
            }
        }
    }
    throw std::invalid_argument("nothing matches " + what);
}

static std::vector<Group> chosen_groups(const Options &options)
{
    std::vector<Group> groups = { prefix_group(),       live_group(),      sort_group(),
                                  comparator_group(),   merge_group(),     axis_group(),
                                  segments_group(),     histogram_group(), topk_group(),
                                  create_group(),       launch_group(),    pipeline_group(),
                                  sweep_group(options), growth_group() };
    for (const std::string &word : options.groups)
        require_match(groups, { .groups = { word } }, "--group " + word);
    for (const std::string &word : options.cases)
        require_match(groups, { .cases = { word } }, "--case " + word);
    for (const std::string &word : options.paths)
        require_match(groups, { .paths = { word } }, "--path " + word);
    require_match(groups, options, "all the filters together");

    for (Group &group : groups) {
        std::erase_if(group.cases, [&](const Case &c) {
            return !options.wants_case(c.name) || (c.is_drawn() && !options.wants_path(c.path));
        });
        // These two work on single operations.
        if (options.once || !options.policies.empty())
            std::erase_if(group.cases, [](const Case &c) { return !c.create; });
        std::erase_if(group.paths, [&](const std::string &p) { return !options.wants_path(p); });
        if (!options.sizes.empty() && !group.sizes.empty())
            group.sizes = options.sizes;
        group.with_peers = options.with_peers;
        group.with_steps = options.with_steps;
    }
    std::erase_if(groups, [&](const Group &group) {
        return !options.wants_group(group.name) || group.cases.empty() || group.paths.empty();
    });
    return groups;
}

static void print_device()
{
    const rill_env env = { .stream = stream() };
    rill_facts facts;
    rill_error err;
    if (rill_env_facts(&env, &facts, &err) != RILL_OK)
        throw std::runtime_error(err.message);
    std::fprintf(stderr, "%s, %u multiprocessors\n", facts.name, facts.multiprocessors);
}

static void measure(const std::vector<Group> &groups, const std::string &output)
{
    if (!output.empty() && std::freopen(output.c_str(), "w", stdout) == nullptr)
        throw std::runtime_error("cannot write " + output + ": " + std::strerror(errno));
    write_csv_header(stdout);

    for (const Group &group : groups) {
        Rows rows;
        group.measure(group, [&](const Row &row) {
            write_csv_row(stdout, group.name, row);
            rows.push_back(row);
        });
        std::fprintf(stderr, "\n== %s\n", group.name.c_str());
        group.tabulate(rows);
        if (group.summarise)
            group.summarise(rows);
    }
    if (std::ferror(stdout))
        throw std::runtime_error("could not write all of the CSV");
}

static void run(const Options &options)
{
    const std::vector<Group> groups = chosen_groups(options);
    print_device();
    if (options.once) {
        std::for_each(groups.begin(), groups.end(), launch_once);
        return;
    }

    watch_for_hangs(); // Not above, where a profiler may take minutes over one launch.
    if (options.policies.empty()) {
        measure(groups, options.output);
        return;
    }
    for (const Group &group : groups)
        sweep_policies(group, options.policies);
}

int main(int argc, char **argv)
{
    try {
        const Options options = parse_options({ argv + 1, argv + argc });
        if (options.help)
            std::fputs(usage, stdout);
        else
            run(options);
    } catch (const std::invalid_argument &failure) {
        std::fprintf(stderr, "rill-bench: %s; see --help\n", failure.what());
        return 2;
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "rill-bench: %s\n", failure.what());
        return 1;
    } catch (const GpuLost &) {
        std::fputs("rill-bench: stopping, as CUDA cannot be used after that failure\n", stderr);
    }
    if (failure_count() > 0)
        std::fprintf(stderr, "rill-bench: %d failed\n", failure_count());
    return failure_count() > 0 ? 1 : 0;
}
