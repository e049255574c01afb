// Measurements, as CSV and as tables for people.
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

// A time of zero was not measured.
struct Row {
    std::string case_name;
    std::uint64_t n;
    std::string path;
    double rill_us;
    std::string peer;
    double peer_us;
    double floor_us;
    std::uint64_t input_bytes, workspace_bytes; // The latter is rill's scratch and state.
    bool shaped;                                // The case has just this size.
    double padded_us, read_back_us;             // Of a program's two peers.
    std::uint64_t peer_workspace_bytes;         // Of the padded one.

    [[nodiscard]] double speedup() const;
    [[nodiscard]] double percent_of_floor() const; // Of its speed.
};

using Rows = std::vector<Row>;

void write_csv_header(std::FILE *csv);
void write_csv_row(std::FILE *csv, const std::string &group, const Row &row);

// The rest print to standard error, and print nothing for no rows.

// A line for each case and path, and a column for each size. Shaped cases follow in a list.
void print_table(const Rows &rows);

Rows rows_where(const Rows &rows, const std::function<bool(const Row &)> &test);
Rows rows_with_peer(const Rows &rows);

// A case's rows at 2^28 items.
Rows largest_rows(const Rows &rows, const std::string &case_name);

// Prints the least `measure`, or the greatest, with the row that has it.
using Measure = std::function<double(const Row &)>;
void print_least(const std::string &title, const Rows &rows, const Measure &measure);
void print_greatest(const std::string &title, const Rows &rows, const Measure &measure);

// `note` goes in brackets after the value.
void print_measure(const std::string &title, double value, const std::string &note);

void print_mean_speedup(const std::string &title, const Rows &rows);

void print_workspace(const Rows &rows);

#endif
