#include "groups/sort_cases.h"

void add_sort_cases(Group &group, void (*pose)(Problem &, Distribution, bool),
                    const rill_sort_desc &desc, const std::vector<Distribution> &distributions)
{
    const bool pairs = desc.value != nullptr;
    const std::string types = desc.key->name + std::string(pairs ? "_u32" : "");
    for (const Distribution distribution : distributions) {
        Case c = make_case(
            types + "_" + name_of(distribution), [=](Problem &p) { pose(p, distribution, pairs); },
            rill_sort_create, desc);
        c.work = group.name + "_" + types;
        group.cases.push_back(c);
    }
}

void summarise_sorts(const Rows &rows)
{
    const Rows paired = rows_with_peer(rows);
    print_least("least speed over CUB", paired, &Row::speedup);
    print_mean_speedup("geometric mean, uniform keys", rows_where(paired, [](const Row &row) {
                           return row.case_name.ends_with("_uniform");
                       }));
    print_mean_speedup("geometric mean, all keys", paired);
    print_scratch(rows);
}

void print_scratch(const Rows &rows)
{
    print_greatest("most scratch and state, over 115% of the input + 1 MiB", rows,
                   [](const Row &row) {
                       return static_cast<double>(row.workspace_bytes) /
                              (1.15 * static_cast<double>(row.input_bytes) + 0x1p20);
                   });
}
