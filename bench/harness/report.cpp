#include "harness/report.h"

#include "harness/text.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <map>
#include <set>

double Row::speedup() const
{
    return peer_us / rill_us;
}

double Row::percent_of_floor() const
{
    return 100 * floor_us / rill_us;
}

void write_csv_header(std::FILE *csv)
{
    std::fputs("group,case,n,path,rill_us,peer,peer_us,floor_us\n", csv);
}

void write_csv_row(std::FILE *csv, const std::string &group, const Row &row)
{
    const auto field = [](double us) { return us > 0 ? fixed(us, 2) : ""; };
    std::fprintf(csv, "%s,%s,%" PRIu64 ",%s,%s,%s,%s,%s\n", group.c_str(), row.case_name.c_str(),
                 row.n, row.path.c_str(), field(row.rill_us).c_str(), row.peer.c_str(),
                 field(row.peer_us).c_str(), field(row.floor_us).c_str());
    std::fflush(csv); // A run that is cut short keeps its rows.
}

static std::string cell(const Row &row)
{
    const std::string time = time_name(row.rill_us);
    if (row.peer_us > 0)
        return time + " " + fixed(row.speedup(), 2) + "x";
    return row.floor_us > 0 ? time + " " + fixed(row.percent_of_floor(), 0) + "%" : time;
}

static void print_by_size(const Rows &rows)
{
    if (rows.empty())
        return;
    std::set<std::uint64_t> sizes;
    std::map<std::string, std::map<std::uint64_t, std::string>> lines;
    for (const Row &row : rows) {
        sizes.insert(row.n);
        lines[row.path + " " + row.case_name][row.n] = cell(row);
    }

    std::fprintf(stderr, "%-28s", "rill's us, x peer or % floor");
    for (const std::uint64_t n : sizes)
        std::fprintf(stderr, " %12s", n > 0 ? size_name(n).c_str() : "");
    for (auto &[name, cells] : lines) {
        std::fprintf(stderr, "\n%-28s", name.c_str());
        for (const std::uint64_t n : sizes)
            std::fprintf(stderr, " %12s", cells[n].c_str());
    }
    std::fputs("\n", stderr);
}

static void print_by_shape(const Rows &rows)
{
    if (rows.empty())
        return;
    std::fprintf(stderr, "%-48s %9s %9s %10s\n", "", "rill's us", "of floor", "over peer");
    for (const Row &row : rows) {
        std::fprintf(stderr, "%-48s %9s %9s", row.case_name.c_str(), time_name(row.rill_us).c_str(),
                     row.floor_us > 0 ? (fixed(row.percent_of_floor(), 0) + "%").c_str() : "");
        if (row.peer_us > 0)
            std::fprintf(stderr, " %9.2fx  %s", row.speedup(), row.peer.c_str());
        std::fputs("\n", stderr);
    }
}

void print_table(const Rows &rows)
{
    print_by_size(rows_where(rows, std::not_fn(&Row::shaped)));
    print_by_shape(rows_where(rows, &Row::shaped));
}

Rows rows_where(const Rows &rows, const std::function<bool(const Row &)> &test)
{
    Rows kept;
    std::copy_if(rows.begin(), rows.end(), std::back_inserter(kept), test);
    return kept;
}

Rows rows_with_peer(const Rows &rows)
{
    return rows_where(rows, [](const Row &row) { return row.peer_us > 0; });
}

Rows largest_rows(const Rows &rows, const std::string &case_name)
{
    return rows_where(
        rows, [&](const Row &row) { return row.case_name == case_name && row.n == 1U << 28; });
}

void print_measure(const std::string &title, double value, const std::string &note)
{
    std::fprintf(stderr, "%-58s %6.2f  (%s)\n", title.c_str(), value, note.c_str());
}

static void print_extreme(const std::string &title, const Rows &rows, const Measure &measure,
                          double sign)
{
    const auto row = std::max_element(rows.begin(), rows.end(), [&](const Row &a, const Row &b) {
        return sign * measure(a) < sign * measure(b);
    });
    if (row != rows.end())
        print_measure(title, measure(*row),
                      row->case_name + " " + size_name(row->n) + " " + row->path);
}

void print_least(const std::string &title, const Rows &rows, const Measure &measure)
{
    print_extreme(title, rows, measure, -1);
}

void print_greatest(const std::string &title, const Rows &rows, const Measure &measure)
{
    print_extreme(title, rows, measure, 1);
}

void print_mean_speedup(const std::string &title, const Rows &rows)
{
    if (rows.empty())
        return;
    double log_sum = 0;
    for (const Row &row : rows)
        log_sum += std::log(row.speedup());
    print_measure(title, std::exp(log_sum / static_cast<double>(rows.size())),
                  std::to_string(rows.size()) + " rows");
}

void print_workspace(const Rows &rows)
{
    print_greatest("most scratch and state, over the input + 1 MiB", rows, [](const Row &row) {
        return static_cast<double>(row.workspace_bytes) /
               (static_cast<double>(row.input_bytes) + 0x1p20);
    });
}
