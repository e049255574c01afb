#include "groups/sweep_menu.h"

#include "groups/groups.h"
#include "groups/sort_cases.h"
#include "problems/axis.h"
#include "problems/computed.h"
#include "problems/histogram.h"
#include "problems/prefix.h"
#include "problems/segments.h"
#include "problems/top_k.h"

#include <algorithm>

using Entries = std::vector<Entry>;

// The types and operators of problems/items.h, as source

static const rill_type struct12 = { "struct12", 12, 4,
                                    "typedef struct { u32 word[3]; } struct12;" };
static const rill_type struct32 = { "struct32", 32, 4,
                                    "typedef struct { u32 word[8]; } struct32;" };
static const rill_type struct64 = { "struct64", 64, 4,
                                    "typedef struct { u32 word[16]; } struct64;" };

#define ADD_WORDS(type, a, b)                                                                      \
    type " sum = " a "; for (u32 w = 0; w < sizeof sum / 4; w++) sum.word[w] += " b ".word[w];"    \
         "return sum;"

static const char shear[] = "struct12 c; c.word[0] = a.word[0] + b.word[0];"
                            "c.word[1] = a.word[1] + b.word[1];"
                            "c.word[2] = a.word[2] + b.word[2] + a.word[0] * b.word[1]; return c;";
static const char same_words[] =
    "u32 differences = 0;"
    "for (u32 w = 0; w < sizeof a / 4; w++) differences |= a.word[w] ^ b.word[w];"
    "return differences == 0;";
static const char words_less[] =
    "a.word[0] < b.word[0] || (a.word[0] == b.word[0] && a.word[1] < b.word[1])";
static const char lead_is_odd[] = "x.word[0] & 1";

static const rill_view negated = { .map = "-x" };

// As random_item() in problems/random.cuh.
static const rill_view hashed = {
    .kind = RILL_COMPUTED,
    .source =
        "u64 h = ((u64)i + 1) * 0x9e3779b97f4a7c15UL; h = (h ^ h >> 30) * 0xbf58476d1ce4e5b9UL;"
        "h = (h ^ h >> 27) * 0x94d049bb133111ebUL; return h ^ h >> 31;",
};

// Variations

static Variations only(const Pose &pose)
{
    return { { "random", pose } };
}

static Variations numbered(const std::string &stem, const std::vector<u32> &numbers,
                           void (*pose)(Problem &, u32))
{
    Variations all;
    for (const u32 number : numbers)
        all.push_back({ stem + "_" + std::to_string(number), posing(pose, number) });
    return all;
}

template <class Kind, class... Rest>
static Variations named(const std::vector<Kind> &kinds, void (*pose)(Problem &, Kind, Rest...),
                        std::type_identity_t<Rest>... rest)
{
    Variations all;
    for (const Kind kind : kinds)
        all.push_back({ name_of(kind), posing(pose, kind, rest...) });
    return all;
}

static Variations shares(void (*pose)(Problem &, u32))
{
    return numbered("percent", { 1, 10, 50, 90, 100 }, pose);
}

static Variations runs(void (*pose)(Problem &, u32))
{
    return numbered("runs", { 1, 2, 8, 100, 100000 }, pose);
}

template <class Key, class Value = u32> static Variations orders(bool pairs = false)
{
    using enum Distribution;
    std::vector<Distribution> all = { uniform, few, zipf, sorted, reversed, nearly_sorted };
    if (std::is_floating_point_v<Key>)
        all.push_back(normal);
    else if (std::is_integral_v<Key> && sizeof(Key) >= sizeof(u32))
        all.push_back(small);
    return named(all, pose_sort<Key, Value>, pairs);
}

static Variations balances(void (*pose)(Problem &, Balance, bool), bool last_argument = false)
{
    using enum Balance;
    return named({ even, short_first, short_second, disjoint }, pose, last_argument);
}

static Variations lengths(void (*pose)(Problem &, Lengths))
{
    using enum Lengths;
    return named({ one, mean_16, mean_100, mean_1000, few, pareto, pareto_falling }, pose);
}

// CUB's segmented radix sort could take many seconds over segments of one item.
static Variations sort_lengths(void (*pose)(Problem &, Lengths))
{
    Variations all = lengths(pose);
    std::erase_if(all, [](const Variation &v) { return v.name == name_of(Lengths::one); });
    return all;
}

template <class Sample> static Variations even_bins(const std::vector<u32> &bin_counts)
{
    Variations all;
    for (const u32 bins : bin_counts) {
        for (const Skew skew : { Skew::uniform, Skew::one_bin, Skew::zipf }) {
            all.push_back({ "bins_" + std::to_string(bins) + "_" + name_of(skew),
                            posing(pose_even_bins<Sample>, bins, skew) });
        }
    }
    return all;
}

// A k of 0 stands for a sixteenth of the input.
static Variations tops(const std::vector<u64> &ks, bool sorted)
{
    Variations all;
    for (const u64 k : ks) {
        for (const Keys kind : { Keys::uniform, Keys::ascending, Keys::equal }) {
            all.push_back(
                { "top_" + (k ? std::to_string(k) : "sixteenth") + "_" + name_of(kind),
                  [=](Problem &p) { pose_top_k(p, kind, k ? k : p.extent.count / 16, sorted); } });
        }
    }
    return all;
}

// Entries. Those made from another group's case share its description and peers.

template <class Desc>
static Entry entry(const std::string &name, const Variations &variations,
                   rill_status (*create)(const Desc *, const rill_env *, rill_op **, rill_error *),
                   const Desc &desc)
{
    Entry made = { name, make_case(name, {}, create, desc), variations };
    if constexpr (requires { desc.key; })
        made.item_bytes = std::max<u64>(made.item_bytes, desc.key ? desc.key->size : 0);
    if constexpr (requires { desc.value; })
        made.item_bytes = std::max<u64>(made.item_bytes, desc.value ? desc.value->size : 0);
    return made;
}

static Entry as_posed(const std::string &name, const Case &base)
{
    return { name, base, only(base.pose) };
}

static Entry followed_by(Entry entry, const Pose &last_step)
{
    for (Variation &variation : entry.variations) {
        variation.pose = [first = variation.pose, last_step](Problem &p) {
            first(p);
            last_step(p);
        };
    }
    return entry;
}

// For a description that has the view `negated` on that array.
template <class T> static Entry mapped(const void *Job::*array, Entry entry)
{
    entry.is_computed = true;
    return followed_by(entry, posing(store_negated<T>, array));
}

// For one that has `hashed` on its values.
static Entry generated(Entry entry)
{
    entry.is_computed = true;
    return followed_by(entry, [](Problem &p) {
        p.job.values = nullptr;
        p.input_bytes = 0;
    });
}

// A reduction by a user's operator needs an initial value.
static Entry from_zero(const Entry &entry)
{
    return followed_by(entry, [size = entry.item_bytes](Problem &p) { p.initial.resize(size); });
}

// Its launch has no `count`.
static Entry uncounted(Entry entry)
{
    entry.takes_live_count = false;
    return entry;
}

static Entries sums()
{
    const Group fixed = prefix_group();
    return {
        as_posed("transform/u32_copy", fixed.case_named("copy_u32")),
        as_posed("transform/f32_affine", fixed.case_named("transform_f32")),
        entry("transform/u8_doubled", only(pose_doubled<u8>), rill_transform_create,
              { .value = RILL_U8, .map = "x + x" }),
        entry("transform/struct32_doubled", only(pose_doubled<Struct<32>>), rill_transform_create,
              { .value = &struct32, .map = ADD_WORDS("struct32", "x", "x") }),
        generated(entry("transform/u64_doubled_generated", only(pose_doubled<u64>),
                        rill_transform_create,
                        { .value = RILL_U64, .map = "x + x", .views = { .values = hashed } })),

        as_posed("reduce/f32_sum", fixed.case_named("reduce_f32")),
        entry("reduce/u8_max", only(pose_reduce<u8, Larger>), rill_reduce_create,
              { .value = RILL_U8, .combine = RILL_MAX }),
        entry("reduce/f64_sum", only(pose_reduce<double>), rill_reduce_create,
              { .value = RILL_F64 }),
        from_zero(entry("reduce/struct64_add", only(pose_reduce<Struct<64>>), rill_reduce_create,
                        { .value = &struct64, .combine = ADD_WORDS("struct64", "a", "b") })),
        from_zero(generated(
            entry("reduce/u32_xor_generated", only(pose_reduce<u32, Xor>), rill_reduce_create,
                  { .value = RILL_U32, .combine = "a ^ b", .views = { .values = hashed } }))),

        as_posed("arg/f32_max", fixed.case_named("argmax_f32")),
        entry("arg/u16_min", only(posing(pose_extreme<u16>, true)), rill_reduce_create,
              { .value = RILL_U16, .combine = RILL_ARG_MIN }),
        mapped<u32>(
            &Job::values,
            entry("arg/u32_min_mapped", only(posing(pose_extreme<u32>, true)), rill_reduce_create,
                  { .value = RILL_U32, .combine = RILL_ARG_MIN, .views = { .values = negated } })),

        as_posed("scan/u32_exclusive_sum", fixed.case_named("scan_u32")),
        as_posed("scan/u64_exclusive_sum", fixed.case_named("scan_u64")),
        as_posed("scan/f32_sum", fixed.case_named("scan_f32")),
        entry("scan/u16_max", only(posing(pose_scan<u16, Larger>, false)), rill_scan_create,
              { .value = RILL_U16, .combine = RILL_MAX }),
        entry("scan/struct12_shear", only(posing(pose_scan<Struct<12>, Shear>, false)),
              rill_scan_create, { .value = &struct12, .combine = shear }),
        entry("scan/struct64_add", only(posing(pose_scan<Struct<64>>, false)), rill_scan_create,
              { .value = &struct64, .combine = ADD_WORDS("struct64", "a", "b") }),
        generated(entry("scan/u32_sum_generated", only(posing(pose_scan<u32>, false)),
                        rill_scan_create, { .value = RILL_U32, .views = { .values = hashed } })),
    };
}

static Entries selections()
{
    const Group fixed = prefix_group();
    return {
        { "select/u32_odd", fixed.case_named("select_half_u32"), shares(pose_select_odd<u32>) },
        { "select/u32_flagged", fixed.case_named("select_flagged_u32"),
          shares(pose_select_flagged) },
        entry("select/u8_odd", shares(pose_select_odd<u8>), rill_select_create,
              { .value = RILL_U8, .keep = "x & 1" }),
        entry("select/struct64_odd", shares(pose_select_odd<Struct<64>>), rill_select_create,
              { .value = &struct64, .keep = lead_is_odd }),
        mapped<u32>(&Job::values,
                    entry("select/u32_odd_mapped", shares(pose_select_odd<u32>), rill_select_create,
                          { .value = RILL_U32, .keep = "x & 1", .views = { .values = negated } })),

        { "partition/u32_odd", fixed.case_named("partition_half_u32"),
          shares(pose_partition_odd<u32>) },
        entry("partition/u64_odd", shares(pose_partition_odd<u64>), rill_select_create,
              { .value = RILL_U64, .keep = "x & 1", .partition = true }),
        entry("partition/struct12_odd", shares(pose_partition_odd<Struct<12>>), rill_select_create,
              { .value = &struct12, .keep = lead_is_odd, .partition = true }),
    };
}

static Entries keyed_runs()
{
    const Group fixed = prefix_group();
    return {
        { "scan_by_key/u32_f32_sum", fixed.case_named("scan_by_key_u32_f32"),
          runs(pose_scan_by_key<u32, float>) },
        entry("scan_by_key/u32_f64_sum", runs(pose_scan_by_key<u32, double>), rill_scan_create,
              { .value = RILL_F64, .key = RILL_U32 }),
        mapped<u32>(&Job::keys,
                    entry("scan_by_key/u32_u16_sum_mapped", runs(pose_scan_by_key<u32, u16>),
                          rill_scan_create,
                          { .value = RILL_U16, .key = RILL_U32, .views = { .keys = negated } })),

        { "unique/u32", fixed.case_named("unique_u32"), runs(pose_unique<u32>) },
        { "unique/u32_u32", fixed.case_named("unique_by_key_u32_u32"), runs(pose_unique_by_key) },
        entry("unique/struct32", runs(pose_unique<Struct<32>>), rill_unique_create,
              { .key = &struct32, .equal = same_words }),
        mapped<u32>(&Job::keys,
                    entry("unique/u32_mapped", runs(pose_unique<u32>), rill_unique_create,
                          { .key = RILL_U32, .views = { .keys = negated } })),

        { "reduce_by_key/u32_f32_sum", fixed.case_named("reduce_by_key_u32_f32"),
          runs(pose_reduce_by_key<u32, float>) },
        entry("reduce_by_key/u64_struct12_add", runs(pose_reduce_by_key<u64, Struct<12>>),
              rill_reduce_by_key_create,
              { .key = RILL_U64, .value = &struct12, .combine = ADD_WORDS("struct12", "a", "b") }),
        mapped<u32>(&Job::keys,
                    entry("reduce_by_key/u32_f64_sum_mapped", runs(pose_reduce_by_key<u32, double>),
                          rill_reduce_by_key_create,
                          { .key = RILL_U32, .value = RILL_F64, .views = { .keys = negated } })),

        { "run_length/u32", fixed.case_named("run_length_u32"), runs(pose_run_length<u32>) },
        entry("run_length/u8", runs(pose_run_length<u8>), rill_run_length_create,
              { .key = RILL_U8, .length = RILL_U32 }),
        entry("run_length/u64", runs(pose_run_length<u64>), rill_run_length_create,
              { .key = RILL_U64, .length = RILL_U32 }),
    };
}

static Entries sorts()
{
    const Group by_value = sort_group(), compared = comparator_group();
    return {
        { "sort_keys/u32", by_value.case_named("u32_uniform"), orders<u32>() },
        { "sort_keys/f32", by_value.case_named("f32_uniform"), orders<float>() },
        { "sort_keys/u64", by_value.case_named("u64_uniform"), orders<u64>() },
        entry("sort_keys/u8", orders<u8>(), rill_sort_create, { .key = RILL_U8 }),
        entry("sort_keys/f64", orders<double>(), rill_sort_create, { .key = RILL_F64 }),
        mapped<u32>(&Job::keys, entry("sort_keys/u32_mapped", orders<u32>(), rill_sort_create,
                                      { .key = RILL_U32, .views = { .keys = negated } })),

        { "sort_pairs/u32_u32", by_value.case_named("u32_u32_uniform"), orders<u32>(true) },
        { "sort_pairs/u64_u32", by_value.case_named("u64_u32_uniform"), orders<u64>(true) },
        entry("sort_pairs/u16_struct32", orders<u16, Struct<32>>(true), rill_sort_create,
              { .key = RILL_U16, .value = &struct32 }),

        { "comparator/u32", compared.case_named("u32_uniform"), orders<u32>() },
        { "comparator/u64_u32", compared.case_named("u64_u32_uniform"), orders<u64>(true) },
        { "comparator/struct16", compared.case_named("struct16_uniform"), orders<Record>(),
          sizeof(Record) },
        entry("comparator/struct64", orders<Struct<64>>(), rill_sort_create,
              { .key = &struct64, .less = words_less }),
        mapped<float>(
            &Job::keys,
            entry(
                "comparator/f32_mapped", orders<float>(), rill_sort_create,
                { .key = RILL_F32,
                  .less = "before(a, b)",
                  .views = { .keys = negated },
                  .options = { .source = "static bool before(f32 a, f32 b) { return a < b; }" } })),
    };
}

static Entries merges_and_searches()
{
    const Group fixed = merge_group();
    return {
        { "merge/u32", fixed.case_named("merge_u32"), balances(pose_merge<u32>) },
        { "merge/u32_u32", fixed.case_named("merge_u32_u32"), balances(pose_merge<u32>, true) },
        entry("merge/struct16", balances(pose_merge<Record>), rill_merge_create,
              { .key = &record_type, .less = record_less }),
        mapped<u32>(&Job::keys,
                    entry("merge/u32_mapped", balances(pose_merge<u32>), rill_merge_create,
                          { .key = RILL_U32, .views = { .keys = negated } })),

        { "search/u32", fixed.case_named("lower_bound_u32_random"),
          balances(pose_lower_bound<u32>) },
        { "search/u32_sorted_needles", fixed.case_named("lower_bound_u32_sorted"),
          balances(pose_lower_bound<u32>, true) },
        entry("search/struct16", balances(pose_lower_bound<Record>), rill_search_create,
              { .key = &record_type, .index = RILL_U32, .less = record_less }),
        mapped<float>(
            &Job::other_keys,
            entry("search/f32_mapped", balances(pose_lower_bound<float>), rill_search_create,
                  { .key = RILL_F32, .index = RILL_U32, .views = { .other_keys = negated } })),
    };
}

static Entries segments()
{
    const Group fixed = segments_group();
    const rill_segments csr = { RILL_OFFSETS, RILL_I32 };
    const Variations rows = numbered("rows_of", { 3, 33, 1000, 10001 }, pose_row_sums);
    return {
        { "segmented_reduce/f32_sum", fixed.case_named("sum_16"),
          lengths(pose_segmented_sum<float>) },
        from_zero(entry(
            "segmented_reduce/struct32_add", lengths(pose_segmented_sum<Struct<32>>),
            rill_reduce_create,
            { .value = &struct32, .combine = ADD_WORDS("struct32", "a", "b"), .segments = csr })),
        mapped<u32>(&Job::values,
                    entry("segmented_reduce/u32_sum_mapped", lengths(pose_segmented_sum<u32>),
                          rill_reduce_create,
                          { .value = RILL_U32, .segments = csr, .views = { .values = negated } })),

        { "segmented_scan/f32_sum", fixed.case_named("scan_16"),
          lengths(pose_segmented_scan<float>) },
        entry("segmented_scan/f64_sum", lengths(pose_segmented_scan<double>), rill_scan_create,
              { .value = RILL_F64, .segments = csr }),

        { "segmented_sort/u32", fixed.case_named("sort_16"), sort_lengths(pose_segmented_sort) },
        { "segmented_sort/u32_u32", fixed.case_named("sort_pairs_1000"),
          sort_lengths(pose_segmented_sort_pairs) },

        uncounted({ "expand/offsets", fixed.case_named("expand_offsets_pareto"),
                    lengths(pose_expand_offsets) }),
        { "expand/lengths", fixed.case_named("expand_lengths_pareto"),
          lengths(pose_expand_lengths) },

        uncounted(entry("axis/f32_sum", rows, rill_axis_reduce_create, { .value = RILL_F32 })),
        uncounted(mapped<float>(&Job::values,
                                entry("axis/f32_sum_mapped", rows, rill_axis_reduce_create,
                                      { .value = RILL_F32, .views = { .values = negated } }))),
    };
}

static Entries histograms_and_tops()
{
    const Group bins = histogram_group(), top = topk_group();
    const Variations float_bins = even_bins<float>({ 16, 256, 4096 });
    return {
        { "histogram/u8_even", bins.case_named("u8_256_uniform"), even_bins<u8>({ 32, 256 }) },
        { "histogram/u32_even", bins.case_named("u32_1048576_uniform"),
          even_bins<u32>({ 64, 2048, 1U << 16, 1U << 20 }) },
        { "histogram/f32_even", bins.case_named("f32_4096_uniform"), float_bins },
        { "histogram/f32_edges", bins.case_named("f32_256_edges"),
          numbered("bins", { 16, 256, 1024 }, pose_given_edges) },
        mapped<float>(&Job::keys,
                      entry("histogram/f32_even_mapped", float_bins, rill_histogram_create,
                            { .key = RILL_F32, .output = RILL_U32, .views = { .keys = negated } })),

        { "top_k/f32", top.case_named("top_64_uniform"), tops({ 1, 10, 64 }, true) },
        { "top_k/f32_unsorted", top.case_named("top_1024_uniform"), tops({ 300, 5000, 0 }, false) },
        mapped<float>(&Job::keys,
                      entry("top_k/f32_mapped", tops({ 100, 1000 }, true), rill_top_k_create,
                            { .key = RILL_F32, .max_k = 1000, .views = { .keys = negated } })),
    };
}

static std::string primitive_of(const Entry &entry)
{
    return entry.name.substr(0, entry.name.find('/'));
}

std::vector<Entries> sweep_menu()
{
    std::vector<Entries> menu;
    for (const Entries &part : { sums(), selections(), keyed_runs(), sorts(), merges_and_searches(),
                                 segments(), histograms_and_tops() }) {
        for (const Entry &next : part) {
            if (menu.empty() || primitive_of(menu.back().back()) != primitive_of(next))
                menu.emplace_back();
            menu.back().push_back(next);
        }
    }
    return menu;
}
