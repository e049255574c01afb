// Histograms of even and skewed samples, against CUB.
#include "problems/histogram.h"

#include "groups/groups.h"
#include "harness/drivers.h"

static void summarise(const Rows &rows)
{
    const Rows paired = rows_with_peer(rows);
    print_least("least speed over CUB", paired, &Row::speedup);
    print_mean_speedup(
        "geometric mean, 256 u8 and 4096 f32 bins", rows_where(paired, [](const Row &row) {
            return row.case_name.starts_with("u8_256") || row.case_name.starts_with("f32_4096");
        }));
    print_mean_speedup("geometric mean, all cases", paired);
    for (const Skew skew : { Skew::uniform, Skew::one_bin, Skew::zipf }) {
        print_least("4096 float bins at 2^28, speed over CUB",
                    largest_rows(paired, std::string("f32_4096_") + name_of(skew)), &Row::speedup);
    }
    print_least("at 2^28, least percent of the floor's speed",
                rows_where(rows, [](const Row &row) { return row.n == 1U << 28; }),
                &Row::percent_of_floor);
    print_workspace(rows);
}

// Adds a case for each skew, named like f32_4096_zipf.
template <class Sample>
static void add_even_cases(Group &group, const rill_type *key, u32 bins,
                           const std::vector<Skew> &skews)
{
    const std::string type = key->name;
    const Case base = make_case("histogram_" + type, {}, rill_histogram_create,
                                { .key = key, .output = RILL_U32 });
    const std::string stem = type + "_" + std::to_string(bins) + "_";
    for (const Skew skew : skews) {
        group.cases.push_back(variant(base, stem + name_of(skew),
                                      [=](Problem &p) { pose_even_bins<Sample>(p, bins, skew); }));
    }
}

Group histogram_group()
{
    using enum Skew;
    Group group = graph_group("histogram", summarise);
    add_even_cases<u8>(group, RILL_U8, 256, { uniform, one_bin, zipf });
    add_even_cases<float>(group, RILL_F32, 4096, { uniform, one_bin, zipf });
    add_even_cases<u32>(group, RILL_U32, 1U << 20, { uniform, zipf });

    const Case edges = make_case("histogram_edges", {}, rill_histogram_create,
                                 { .key = RILL_F32, .edge = RILL_F32, .output = RILL_U32 });
    group.cases.push_back(
        variant(edges, "f32_256_edges", [](Problem &p) { pose_given_edges(p, 256); }));
    return group;
}
