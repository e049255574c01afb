// Sorting by the keys' own order, against CUB's radix sort.
#include "groups/groups.h"
#include "groups/sort_cases.h"

static void summarise(const Rows &rows)
{
    summarise_sorts(rows);
    print_least("uniform u32 keys at 2^28, speed over CUB",
                largest_rows(rows_with_peer(rows), "u32_uniform"), &Row::speedup);
    print_least("uniform u64 keys at 2^28, speed over CUB",
                largest_rows(rows_with_peer(rows), "u64_uniform"), &Row::speedup);
}

// The distributions that suit any type, and one more.
static std::vector<Distribution> common_and(Distribution own)
{
    using enum Distribution;
    return { uniform, few, zipf, sorted, reversed, nearly_sorted, own };
}

Group sort_group()
{
    Group group = graph_group("sort", summarise);
    for (const rill_type *value : { static_cast<const rill_type *>(nullptr), RILL_U32 }) {
        add_sort_cases(group, pose_sort<u32>, { RILL_U32, value }, common_and(Distribution::small));
        add_sort_cases(group, pose_sort<float>, { RILL_F32, value },
                       common_and(Distribution::normal));
        add_sort_cases(group, pose_sort<u64>, { RILL_U64, value }, common_and(Distribution::small));
    }
    return group;
}
