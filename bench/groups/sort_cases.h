// What the sort, comparator and merge groups share.
#ifndef BENCH_SORT_CASES_H
#define BENCH_SORT_CASES_H

#include "harness/drivers.h"
#include "problems/sort.h"

inline constexpr rill_type record_type = {
    "struct16",
    sizeof(Record),
    alignof(Record),
    "typedef struct { u64 first; u32 second, position; } struct16;",
};
inline constexpr char record_less[] =
    "a.first < b.first || (a.first == b.first && a.second < b.second)";

// Adds a case for each distribution, named like u64_u32_zipf.
void add_sort_cases(Group &group, void (*pose)(Problem &, Distribution, bool),
                    const rill_sort_desc &desc, const std::vector<Distribution> &distributions);

// The least speed over the peer, the geometric means and the most scratch.
void summarise_sorts(const Rows &rows);

void print_scratch(const Rows &rows);

#endif
