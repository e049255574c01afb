// Cases drawn at random from a menu, to find the gaps that the fixed groups do not cover.
#include "groups/groups.h"
#include "groups/sweep_menu.h"
#include "harness/drivers.h"
#include "harness/text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <random>
#include <sstream>

// Drawing

// Its numbers are the same with any C++ library, which the standard distributions' are not.
class Dice
{
  public:
    Dice(u32 seed, u32 draw) : seeds{ seed, draw }, bits(seeds)
    {
    }

    template <class T> T pick(const std::vector<T> &choices)
    {
        return choices[bits() % choices.size()];
    }

    bool toss()
    {
        return bits() % 2 == 1;
    }

    // Log-uniform from 1 to below `limit`, and no power of two above 2.
    u64 size(u64 limit)
    {
        const double share = static_cast<double>(bits() >> 32) * 0x1p-32;
        const auto n = static_cast<u64>(std::pow(static_cast<double>(limit), share));
        return n > 2 && std::has_single_bit(n) ? n - 1 : n;
    }

  private:
    std::seed_seq seeds;
    std::mt19937_64 bits;
};

static const u64 most_items = 1U << 28;
static const u64 most_input_bytes = 1U << 31;

// A `live_percent` of 0 leaves the count on the host.
static Pose arranged(const Pose &pose, bool misaligned, u32 live_percent)
{
    return [=](Problem &p) {
        p.misaligned = misaligned;
        if (live_percent > 0) {
            p.extent.count = std::max<u64>(p.extent.capacity * live_percent / 100, 1);
            p.job.count = static_cast<int>(p.extent.count);
        }
        pose(p);
        if (live_percent > 0)
            p.live_count = p.scalar<u64>(p.job.count);
    };
}

// The fields of a draw's name, between slashes.
enum Field {
    NUMBER,
    PRIMITIVE,
    TYPES,
    VARIATION,
    INPUT,
    COUNT,
    CACHE,
};

static Case draw(const std::vector<std::vector<Entry>> &menu, u32 seed, u32 number,
                 const std::vector<std::string> &paths)
{
    Dice dice(seed, number);
    const Entry entry = dice.pick(dice.pick(menu));
    const Variation variation = dice.pick(entry.variations);
    const bool misaligned = dice.toss() && !entry.is_computed;
    const u32 live_percent =
        dice.toss() && entry.takes_live_count ? dice.pick<u32>({ 100, 90, 50, 10 }) : 0;
    const bool cold = dice.toss();

    const std::string name =
        (number < 10    ? "00"
         : number < 100 ? "0"
                        : "") +
        std::to_string(number) + "/" + entry.name + "/" + variation.name +
        (entry.is_computed ? "/computed"
         : misaligned      ? "/misaligned"
                           : "/plain") +
        (live_percent > 0 ? "/live_" + std::to_string(live_percent) : "/host_count") +
        (cold ? "/cold" : "/warm");
    Case c = variant(entry.base, name, arranged(variation.pose, misaligned, live_percent));
    c.operation = entry.name;
    c.size = dice.size(std::min(most_items, most_input_bytes / entry.item_bytes));
    c.path = dice.pick(paths);
    c.cold = cold;
    return c;
}

// Reporting

static bool meets_goal(const Row &row)
{
    return row.speedup() >= 2 || row.rill_us <= 1.1 * row.floor_us;
}

// Rows with no peer come first, by their share of the floor's speed.
static void print_worst_first(const Rows &rows)
{
    Rows sorted = rows;
    std::sort(sorted.begin(), sorted.end(), [](const Row &a, const Row &b) {
        return std::pair(a.speedup(), a.percent_of_floor()) <
               std::pair(b.speedup(), b.percent_of_floor());
    });
    std::fprintf(stderr, "%9s %8s %9s %9s %-6s  %s\n", "over peer", "of floor", "rill's us", "n",
                 "path", "draw, peer");
    for (const Row &row : sorted) {
        std::fprintf(stderr, "%9s %7.0f%% %9s %9s %-6s  %s  %s\n",
                     row.peer_us > 0 ? (fixed(row.speedup(), 2) + "x").c_str() : "",
                     row.percent_of_floor(), time_name(row.rill_us).c_str(),
                     size_name(row.n).c_str(), row.path.c_str(), row.case_name.c_str(),
                     row.peer.c_str());
    }
}

static std::string field_of(const Row &row, Field field)
{
    std::istringstream name(row.case_name);
    std::string text;
    for (int i = 0; i <= field; i++)
        std::getline(name, text, '/');
    return text;
}

static std::string size_band(const Row &row)
{
    const int first = std::min(static_cast<int>(std::bit_width(row.n) - 1) / 4 * 4, 24);
    return (first < 10 ? "2^ " : "2^") + std::to_string(first) + " up";
}

static void print_means_by(const std::string &title, const Rows &rows,
                           const std::function<std::string(const Row &)> &class_of)
{
    std::map<std::string, Rows> classes;
    for (const Row &row : rows)
        classes[title + " " + class_of(row)].push_back(row);
    for (const auto &[name, members] : classes)
        print_mean_speedup(name, members);
}

static void print_share(const std::string &title, const Rows &rows,
                        const std::function<bool(const Row &)> &test)
{
    const size_t count = rows_where(rows, test).size();
    print_measure("percent of the draws " + title,
                  100 * static_cast<double>(count) / static_cast<double>(rows.size()),
                  std::to_string(count) + " of " + std::to_string(rows.size()));
}

static void summarise(const Rows &rows)
{
    const Rows paired = rows_with_peer(rows);
    if (paired.empty())
        return;
    const auto by = [](Field field) {
        return [=](const Row &row) { return field_of(row, field); };
    };
    std::fputs("geometric means of the speed over the peer:\n", stderr);
    print_means_by("  primitive", paired, by(PRIMITIVE));
    print_means_by("  size", paired, size_band);
    print_means_by("  path", paired, &Row::path);
    print_means_by("  input", paired, by(INPUT));
    print_means_by("  count", paired, by(COUNT));
    print_means_by("  cache", paired, by(CACHE));
    print_mean_speedup("  all draws", paired);

    print_least("least speed over the peer", paired, &Row::speedup);
    print_share("below 0.9x", paired, [](const Row &row) { return row.speedup() < 0.9; });
    print_share("below 1x", paired, [](const Row &row) { return row.speedup() < 1; });
    print_share("at 2x or within 10% of the floor", rows, meets_goal);
    if (paired.size() < rows.size())
        print_share("with no peer", rows, [](const Row &row) { return row.peer_us == 0; });
}

Group sweep_group(const Options &options)
{
    Group group = graph_group("sweep", summarise);
    group.paths = { "graph", "stream", "device" };
    group.tabulate = print_worst_first;
    const auto menu = sweep_menu();
    for (u32 number = 0; number < options.draws; number++) {
        group.cases.push_back(draw(menu, options.seed, number, group.paths));
        if (!options.sizes.empty())
            group.cases.back().size = 0; // It takes the group's.
    }
    return group;
}
