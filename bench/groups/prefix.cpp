// Transforms, reductions, scans, selections and runs, against CUB.
#include "problems/prefix.h"

#include "groups/groups.h"
#include "harness/drivers.h"
#include "harness/floor.h"

#include <algorithm>

static const char odd[] = "x & 1";
static const u32 half = 50; // Percent.
static const u32 run = 8;   // The mean length.

// The cases that the headline means cover.
static std::vector<Case> core_cases()
{
    return {
        copy_case(),
        make_case("reduce_f32", pose_reduce<float>, rill_reduce_create, { .value = RILL_F32 }),
        make_case("argmax_f32", posing(pose_extreme<float>, false), rill_reduce_create,
                  { .value = RILL_F32, .combine = RILL_ARG_MAX }),
        make_case("scan_u32", posing(pose_scan<u32>, true), rill_scan_create,
                  { .value = RILL_U32, .exclusive = true }),
        make_case("scan_f32", posing(pose_scan<float>, false), rill_scan_create,
                  { .value = RILL_F32 }),
        make_case("scan_u64", posing(pose_scan<u64>, true), rill_scan_create,
                  { .value = RILL_U64, .exclusive = true }),
        make_case("scan_by_key_u32_f32", posing(pose_scan_by_key<u32, float>, run),
                  rill_scan_create, { .value = RILL_F32, .key = RILL_U32 }),
        make_case("select_half_u32", posing(pose_select_odd<u32>, half), rill_select_create,
                  { .value = RILL_U32, .keep = odd }),
        make_case("unique_by_key_u32_u32", posing(pose_unique_by_key, run), rill_unique_create,
                  { .key = RILL_U32, .value = RILL_U32 }),
        make_case("reduce_by_key_u32_f32", posing(pose_reduce_by_key<u32, float>, run),
                  rill_reduce_by_key_create, { .key = RILL_U32, .value = RILL_F32 }),
        make_case("run_length_u32", posing(pose_run_length<u32>, run), rill_run_length_create,
                  { .key = RILL_U32, .length = RILL_U32 }),
        make_case("reduce_f32_gpu_to_gpu", pose_reduce<float>, rill_reduce_create,
                  { .value = RILL_F32 }, RILL_GPU_TO_GPU),
        make_case("scan_f32_run_to_run", posing(pose_scan<float>, false), rill_scan_create,
                  { .value = RILL_F32 }),
    };
}

static std::vector<Case> all_cases()
{
    std::vector<Case> cases = core_cases();
    cases.insert(
        cases.end(),
        {
            make_case("transform_f32", pose_affine, rill_transform_create,
                      { .value = RILL_F32, .map = "2.5f * x + 1.5f" }),
            make_case("select_flagged_u32", posing(pose_select_flagged, half), rill_select_create,
                      { .value = RILL_U32, .flag = RILL_U8 }),
            make_case("partition_half_u32", posing(pose_partition_odd<u32>, half),
                      rill_select_create, { .value = RILL_U32, .keep = odd, .partition = true }),
            make_case("unique_u32", posing(pose_unique<u32>, run), rill_unique_create,
                      { .key = RILL_U32 }),
        });
    return cases;
}

static void print_means(const std::string &title, const Rows &rows)
{
    const std::vector<Case> core = core_cases();
    const auto is_core = [&](const Row &row) {
        return std::any_of(core.begin(), core.end(),
                           [&](const Case &c) { return c.name == row.case_name; });
    };
    print_mean_speedup(title + ", core cases", rows_where(rows, is_core));
    print_mean_speedup(title + ", all cases", rows);
}

static void summarise(const Rows &rows)
{
    const Rows paired = rows_with_peer(rows);
    print_least("least speed over the peer", paired, &Row::speedup);
    print_means("geometric mean in a graph",
                rows_where(paired, [](const Row &row) { return row.path == "graph"; }));
    print_means("geometric mean on a stream, up to 2^17", rows_where(paired, [](const Row &row) {
                    return row.path == "stream" && row.n <= 1U << 17;
                }));

    const Rows repeatable = rows_where(paired, [](const Row &row) {
        return row.case_name == "reduce_f32_gpu_to_gpu" && row.n <= 1U << 20;
    });
    print_least("GPU-to-GPU reduce up to 2^20, least speed over CUB's", repeatable, &Row::speedup);
    print_mean_speedup("GPU-to-GPU reduce up to 2^20, geometric mean", repeatable);

    for (const Case &c : all_cases()) {
        print_least("percent of the floor's speed, on the slower path", largest_rows(rows, c.name),
                    &Row::percent_of_floor);
    }

    print_greatest("most scratch and state, over 1% of the input + 64 KiB", rows,
                   [](const Row &row) {
                       return static_cast<double>(row.workspace_bytes) /
                              (static_cast<double>(row.input_bytes) / 100 + 65536);
                   });
}

Group prefix_group()
{
    return {
        .name = "prefix",
        .cases = all_cases(),
        .sizes = standard_sizes(),
        .paths = { "graph", "stream" },
        .measure = compare_with_peers,
        .summarise = summarise,
    };
}
