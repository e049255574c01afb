// Sorting by a comparator in source, against CUB's merge sort.
#include "groups/groups.h"
#include "groups/sort_cases.h"

// The order is behind a call, so that rill cannot take it for the built-in one.
static rill_sort_desc by_function(const rill_type *key, const rill_type *value, const char *source)
{
    return { .key = key, .value = value, .less = "before(a, b)", .options = { .source = source } };
}

Group comparator_group()
{
    using enum Distribution;
    const std::vector<Distribution> distributions = { uniform, few, zipf, nearly_sorted };
    Group group = graph_group("comparator", summarise_sorts);
    add_sort_cases(
        group, pose_sort<u32>,
        by_function(RILL_U32, nullptr, "static bool before(u32 a, u32 b) { return a < b; }"),
        distributions);
    add_sort_cases(
        group, pose_sort<u64>,
        by_function(RILL_U64, RILL_U32, "static bool before(u64 a, u64 b) { return a < b; }"),
        distributions);
    add_sort_cases(group, pose_sort<Record>, { .key = &record_type, .less = record_less },
                   distributions);
    return group;
}
