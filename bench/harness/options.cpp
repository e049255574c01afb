#include "harness/options.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <sstream>
#include <stdexcept>

const char usage[] = R"(usage: rill-bench [OPTION...]

Times rill, its peers and the floor, after checking each answer. Writes CSV to standard output,
and tables and a summary to standard error. Lists are separated by commas.

  --group LIST     prefix, live, sort, comparator, merge, axis, segments, histogram, topk,
                   create, launch, pipeline, sweep, growth
  --case LIST      cases whose names contain one of these; ^ and $ match a name's ends
  --sizes LIST     item counts, where numbers up to 30 are powers of two: 10,20,3000000;
                   cases with a shape in their name keep their own
  --path LIST      graph, stream; for the sweep also device; for the create group cold, disk, memory;
                   for the launch group device_graph, dynamic, pipeline, host
  --peers WHICH    all, or none to time only rill and the floor (not in the launch group)
  --steps          in the pipeline group, also print the time of each of rill's steps
  --seed HEX       picks the sweep's draws; of a commit's hash the first seven digits count
  --draws N        how many cases the sweep draws, 300 by default
  --output FILE    write the CSV to FILE
  --policies LIST  instead of the CSV, print rill's time under each of these overrides, written
                   THREADSxITEMS[pPREFETCH_KIB][mMAX_BLOCKS]: 256x32,128x16p-1,256x8m528
  --once           launch rill once for each case and size and time nothing, for a profiler
  --help

--policies and --once take the prefix group and the graph path unless told otherwise.
With --group sweep, each draw keeps its own path.
Exit status: 0 if all went well, 1 if a case failed, 2 for a bad command line.
)";

using Words = std::vector<std::string>;

static bool allows(const Words &filter, const std::string &name)
{
    return filter.empty() || std::find(filter.begin(), filter.end(), name) != filter.end();
}

bool Options::wants_group(const std::string &name) const
{
    return allows(groups, name);
}

bool Options::wants_path(const std::string &name) const
{
    return allows(paths, name);
}

bool Options::wants_case(const std::string &name) const
{
    const std::string marked = '^' + name + '$';
    return cases.empty() || std::any_of(cases.begin(), cases.end(), [&](const std::string &part) {
               return marked.find(part) != std::string::npos;
           });
}

static Words split(const std::string &list)
{
    Words items;
    std::istringstream text(list + ',');
    for (std::string item; std::getline(text, item, ',');) {
        if (item.empty())
            throw std::invalid_argument("the list '" + list + "' has an empty item");
        items.push_back(item);
    }
    return items;
}

// Takes `prefix` and a number off the front of `text`, if both are there.
template <class T> static bool take(std::string_view &text, std::string_view prefix, T &number)
{
    if (!text.starts_with(prefix))
        return false;
    const auto [end, error] = std::from_chars(text.begin() + prefix.size(), text.end(), number);
    if (error != std::errc())
        return false;
    text.remove_prefix(end - text.begin());
    return true;
}

static uint64_t parse_size(const std::string &word)
{
    std::string_view rest = word;
    uint64_t number = 0;
    if (!take(rest, "", number) || !rest.empty() || number > INT_MAX)
        throw std::invalid_argument("the size '" + word + "' is not a whole number below 2^31");
    return number <= 30 ? uint64_t{ 1 } << number : number;
}

static uint32_t parse_seed(const std::string &word)
{
    if (word.empty() || word.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
        throw std::invalid_argument("the seed '" + word + "' is not hexadecimal digits");
    return static_cast<uint32_t>(std::stoul(word.substr(0, 7), nullptr, 16));
}

static uint32_t parse_draws(const std::string &word)
{
    std::string_view rest = word;
    uint32_t number = 0;
    if (!take(rest, "", number) || !rest.empty() || number < 1 || number > 10000)
        throw std::invalid_argument("--draws is '" + word + "', expected 1 to 10000");
    return number;
}

static NamedPolicy parse_policy(const std::string &word)
{
    rill_policy policy{};
    auto &tiles = policy.tiles;
    std::string_view rest = word;
    const bool shaped = take(rest, "", tiles.threads) && take(rest, "x", tiles.items);
    while (take(rest, "p", tiles.prefetch_kib) || take(rest, "m", tiles.max_blocks)) {
    }
    if (!shaped || !rest.empty())
        throw std::invalid_argument("the policy '" + word + "' is not like 256x16 or 256x8p-1m528");
    return { word, policy };
}

Options parse_options(const Words &words)
{
    Options options;
    for (size_t i = 0; i < words.size(); i++) {
        const std::string &option = words[i];
        const auto value = [&]() -> const std::string & {
            if (++i == words.size())
                throw std::invalid_argument(option + " needs a value");
            return words[i];
        };

        if (option == "--group") {
            options.groups = split(value());
        } else if (option == "--case") {
            options.cases = split(value());
        } else if (option == "--path") {
            options.paths = split(value());
        } else if (option == "--sizes") {
            for (const std::string &word : split(value()))
                options.sizes.push_back(parse_size(word));
        } else if (option == "--policies") {
            for (const std::string &word : split(value()))
                options.policies.push_back(parse_policy(word));
        } else if (option == "--peers") {
            const std::string &which = value();
            if (which != "all" && which != "none")
                throw std::invalid_argument("--peers is '" + which + "', expected all or none");
            options.with_peers = which == "all";
        } else if (option == "--seed") {
            options.seed = parse_seed(value());
        } else if (option == "--draws") {
            options.draws = parse_draws(value());
        } else if (option == "--output") {
            options.output = value();
        } else if (option == "--steps") {
            options.with_steps = true;
        } else if (option == "--once") {
            options.once = true;
        } else if (option == "--help" || option == "-h") {
            options.help = true;
        } else {
            throw std::invalid_argument("unknown option '" + option + "'");
        }
    }

    if (options.once && !options.policies.empty())
        throw std::invalid_argument("--once and --policies exclude each other");
    if (options.once || !options.policies.empty()) {
        if (!options.output.empty())
            throw std::invalid_argument("--once and --policies write no CSV for --output to take");
        if (options.groups.empty())
            options.groups = { "prefix" };
        if (options.paths.empty() && !options.wants_group("sweep"))
            options.paths = { "graph" };
    }
    return options;
}
