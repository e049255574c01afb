// How the time for an item changes when an input that already exceeds the L2 cache grows tenfold.
#include "groups/groups.h"
#include "harness/drivers.h"

static double us_per_item(const Row &row)
{
    return row.rill_us / static_cast<double>(row.n);
}

static void summarise(const Rows &rows)
{
    for (size_t i = 1; i < rows.size(); i++) {
        if (rows[i].case_name == rows[i - 1].case_name)
            print_measure("time per item, over that at the size before",
                          us_per_item(rows[i]) / us_per_item(rows[i - 1]), rows[i].case_name);
    }
}

static void measure_alone(const Group &group, const RowSink &sink)
{
    Group alone = group;
    alone.with_peers = false;
    compare_with_peers(alone, sink);
}

Group growth_group()
{
    Group group = graph_group("growth", summarise);
    group.sizes = { 1U << 24, 10U << 24 };
    group.measure = measure_alone;
    const auto add = [&](const Group &from, const std::vector<std::string> &names) {
        for (const std::string &name : names) {
            group.cases.push_back(from.case_named(name));
            group.cases.back().name = from.name + "/" + name;
        }
    };
    add(prefix_group(), { "transform_f32", "reduce_f32", "scan_u32", "scan_by_key_u32_f32",
                          "select_half_u32", "unique_u32", "reduce_by_key_u32_f32" });
    add(sort_group(), { "u32_uniform", "u32_zipf", "u64_u32_uniform" });
    add(comparator_group(), { "u32_uniform", "struct16_uniform" });
    add(merge_group(), { "merge_u32", "lower_bound_u32_random", "lower_bound_u32_sorted" });
    add(segments_group(),
        { "sum_pareto", "scan_16", "sort_1000", "sort_few", "expand_lengths_pareto" });
    add(histogram_group(), { "f32_4096_uniform" });
    add(topk_group(), { "top_64_uniform" });
    return group;
}
