// Merging against CUB, and searching against Thrust.
#include "groups/groups.h"
#include "groups/sort_cases.h"

static void summarise(const Rows &rows)
{
    const auto is_merge = [](const Row &row) { return row.case_name.starts_with("merge"); };
    const Rows merges = rows_where(rows_with_peer(rows), is_merge);
    const Rows small = rows_where(merges, [](const Row &row) { return row.n <= 1U << 20; });
    print_least("merge, least speed over CUB", merges, &Row::speedup);
    print_least("merge up to 2^20, least speed over CUB", small, &Row::speedup);
    print_mean_speedup("merge up to 2^20, geometric mean", small);
    for (const char *name : { "merge_u32", "merge_u32_u32" })
        print_least("percent of the floor's speed", largest_rows(rows, name),
                    &Row::percent_of_floor);

    const Rows searches = rows_where(rows_with_peer(rows), std::not_fn(is_merge));
    print_least("search, least speed over Thrust", searches, &Row::speedup);
    print_mean_speedup("search, geometric mean", searches);
    print_scratch(rows);
}

static Case merge_case(const char *name, const rill_type *value)
{
    return make_case(name, posing(pose_merge<u32>, Balance::even, value != nullptr),
                     rill_merge_create, { .key = RILL_U32, .value = value });
}

static Case search_case(const char *name, bool sorted)
{
    Case c =
        make_case(name, posing(pose_lower_bound<u32>, Balance::even, sorted), rill_search_create,
                  { .key = RILL_U32, .index = RILL_U32, .sorted_needles = sorted });
    c.work = "lower_bound_u32";
    return c;
}

Group merge_group()
{
    Group group = graph_group("merge", summarise);
    group.cases = {
        merge_case("merge_u32", nullptr),
        merge_case("merge_u32_u32", RILL_U32),
        search_case("lower_bound_u32_random", false),
        search_case("lower_bound_u32_sorted", true),
    };
    return group;
}
