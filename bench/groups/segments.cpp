// Segmented sums, scans and sorts, and expansion, against CUB.
#include "problems/segments.h"

#include "groups/groups.h"
#include "groups/sort_cases.h"

#include <algorithm>

// The cases that the headline mean covers.
static bool is_core(const Row &row)
{
    static const char *const core[] = { "sum_16",  "sum_1000",  "sum_pareto",  "sum_few",
                                        "sort_16", "sort_1000", "sort_pareto", "sort_few" };
    return std::find(std::begin(core), std::end(core), row.case_name) != std::end(core);
}

static void summarise(const Rows &rows)
{
    const Rows paired = rows_with_peer(rows);
    print_least("least speed over CUB", paired, &Row::speedup);
    print_mean_speedup("geometric mean, core cases", rows_where(paired, is_core));
    print_mean_speedup("geometric mean, all cases", paired);

    const Rows largest_sums = rows_where(
        rows, [](const Row &row) { return row.case_name.starts_with("sum") && row.n == 1U << 28; });
    print_least("sums at 2^28, least percent of the floor's speed", largest_sums,
                &Row::percent_of_floor);

    const auto is_sort = [](const Row &row) { return row.case_name.starts_with("sort"); };
    print_scratch(rows_where(rows, is_sort));
    print_workspace(rows_where(rows, std::not_fn(is_sort)));
}

Group segments_group()
{
    Group group = graph_group("segments", summarise);
    const auto add = [&](const std::string &stem, const Case &base,
                         void (*pose)(Problem &, Lengths), const std::vector<Lengths> &all) {
        for (const Lengths lengths : all) {
            group.cases.push_back(variant(base, stem + "_" + name_of(lengths),
                                          [=](Problem &p) { pose(p, lengths); }));
        }
    };

    using enum Lengths;
    const rill_segments csr = { RILL_OFFSETS, RILL_I32 };
    add("sum",
        make_case("segmented_sum", {}, rill_reduce_create, { .value = RILL_F32, .segments = csr }),
        pose_segmented_sum<float>,
        { one, mean_16, mean_100, mean_1000, few, pareto, pareto_falling });
    add("scan",
        make_case("segmented_scan", {}, rill_scan_create, { .value = RILL_F32, .segments = csr }),
        pose_segmented_scan<float>, { mean_16, few });
    add("sort",
        make_case("segmented_sort", {}, rill_sort_create, { .key = RILL_U32, .segments = csr }),
        pose_segmented_sort, { mean_16, mean_1000, few, pareto });
    add("sort_pairs",
        make_case("segmented_sort_pairs", {}, rill_sort_create,
                  { .key = RILL_U32, .value = RILL_U32, .segments = csr }),
        pose_segmented_sort_pairs, { mean_1000 });
    add("expand_offsets",
        make_case("expand_offsets", {}, rill_expand_create,
                  { .offset = RILL_I32, .index = RILL_U32 }),
        pose_expand_offsets, { pareto });
    add("expand_lengths",
        make_case("expand_lengths", {}, rill_expand_create,
                  { .length = RILL_U32, .index = RILL_U32 }),
        pose_expand_lengths, { pareto });
    return group;
}
