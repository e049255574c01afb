// Every policy gives the reference's bits, so all give the same.
#include "support/harness.h"

#include <inttypes.h>
#include <string.h>

PATH_TEST(policies, no_tile_shape_changes_a_bit)
{
    const struct {
        form form;
        rill_policy policy;
    } cases[] = {
        { COPY, { .tiles = { .threads = 64, .items = 8, .max_blocks = 1 } } },
        { SUM, { .tiles = { .threads = 1024, .items = 1 } } },
        { SUM, { .tiles = { .threads = 64, .items = 32, .max_blocks = 3 } } },
        { INCLUSIVE_SCAN, { .tiles = { .threads = 32, .items = 32, .prefetch_kib = 1 } } },
        { EXCLUSIVE_SCAN, { .tiles = { .threads = 1024, .items = 1, .prefetch_kib = -1 } } },
        { EXCLUSIVE_SCAN_BY_KEY, { .tiles = { .threads = 64, .items = 8, .max_blocks = 1 } } },
        { SELECT_UNORDERED, { .tiles = { .threads = 128, .items = 4 } } },
        { UNIQUE_PAIRS, { .tiles = { .threads = 256, .items = 1 } } },
        { SUM_BY_KEY, { RILL_TILES, .tiles = { .threads = 128, .items = 4, .max_blocks = 2 } } },
        { SUM_BY_KEY, { RILL_LEVELS, .levels.threads = 32 } },
        { SORT_PAIRS, { .tiles = { .threads = 1024, .items = 1 } } },
        { SORT_KEYS, { .tiles = { .threads = 64, .items = 16, .max_blocks = 3 } } },
        { MERGE_PAIRS, { .tiles = { .threads = 32, .items = 32, .max_blocks = 1 } } },
        { UPPER_BOUNDS_OF_SORTED, { .tiles = { .threads = 128, .items = 8, .max_blocks = 2 } } },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        subject *s = build(with_policy(form_job(cases[i].form), cases[i].policy));
        check_sizes(s, (on_gpu() ? 70 : 5) * tile_size(s, 1) + 7);
    }
}

CPU_TEST(policies, plans_report_overrides_and_can_be_fed_back)
{
    const job tiled = form_job(INCLUSIVE_SCAN), levelled = with_policy(tiled, levels);
    const rill_plan_info tiles = plan_of(build(tiled)->op, 100000);
    cr_expect(tiles.policy.algorithm == RILL_TILES && tiles.launches == 1);
    cr_expect(tiles.policy.tiles.threads == small_tiles.tiles.threads);
    cr_expect(tiles.policy.tiles.items == small_tiles.tiles.items);
    cr_expect(strstr(tiles.text, "scan") != NULL, "%s", tiles.text);

    const rill_plan_info tree = plan_of(build(levelled)->op, 100000);
    cr_expect(tree.policy.algorithm == RILL_LEVELS && tree.policy.levels.threads >= 32);
    cr_expect(tree.launches > 1 && tree.scratch_bytes > 0);

    const rill_plan_info *const plans[] = { &tiles, &tree };
    for (size_t i = 0; i < COUNT_OF(plans); i++)
        cr_expect_str_eq(plan_of(build(with_policy(tiled, plans[i]->policy))->op, 100000).text,
                         plans[i]->text);
}

static void check_memory_needs(const subject *s, u64 percent, u64 slack, size_t item_bytes)
{
    const u64 counts[] = { 0,
                           1,
                           1000,
                           1 << 14,
                           1 << 17,
                           1 << 20,
                           1 << 22,
                           1 << 24,
                           1 << 26,
                           1 << 28,
                           INT32_MAX - 100,
                           INT32_MAX - 10,
                           INT32_MAX,
                           UINT32_MAX,
                           UINT64_C(1) << 32,
                           RILL_MAX_COUNT };
    size_t scratch_before = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const rill_plan_info plan = plan_of(s->op, counts[i]);
        cr_expect(plan.scratch_bytes >= scratch_before, "%s: scratch shrinks: %s", s->name,
                  plan.text);
        cr_expect(plan.scratch_bytes + plan.state_bytes <
                      counts[i] * item_bytes * percent / 100 + slack,
                  "%s needs over %" PRIu64 "%% of its input: %s", s->name, percent, plan.text);
        scratch_before = plan.scratch_bytes;
    }
}

NVRTC_TEST(policies, tuned_plans_need_little_memory_at_any_count)
{
    for (form f = 0; f < FORMS; f++) {
        const job j = with_policy(form_job(f), tuned);
        if (!job_orders(&j) && !job_has_shape(&j))
            check_memory_needs(build(j), 1, 65536,
                               (j.key ? j.key->size : 0) + (j.value ? j.value->size : 0));
    }
}

static void check_ordering_needs(job j, u64 percent, size_t item_bytes)
{
    check_memory_needs(build_for_hopper(with_policy(j, tuned)), percent, 1 << 20, item_bytes);
}

RILL_DEFINE_STRUCT(bulky, { u32 words[32]; });

TARGET_TEST(policies, a_sort_into_plain_arrays_needs_one_copy_of_the_data)
{
    const rill_type *const keys[] = { RILL_U8, RILL_U16, RILL_U32, RILL_U64 };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        job j = typed_job(SORT_KEYS, keys[i], NULL);
        check_ordering_needs(j, 115, keys[i]->size);
        j.less = "a < b";
        check_ordering_needs(j, 115, keys[i]->size);
    }
    check_ordering_needs(form_job(SORT_PAIRS), 115, 8);
    check_ordering_needs(typed_job(SORT_KEYS, &bulky_type, NULL), 115, sizeof(bulky));
}

TARGET_TEST(policies, other_sorts_need_two_copies_and_merges_none)
{
    job reversed = form_job(SORT_KEYS), positions = form_job(ARG_SORT);
    positions.index = RILL_U64;
    reversed.views.keys_out.kind = RILL_REVERSED;
    check_ordering_needs(reversed, 215, 4);
    check_ordering_needs(positions, 215, 12);
    check_ordering_needs(form_job(MERGE_PAIRS), 15, 8);
}

// Each block has a word of state, and costs time even if the live count leaves it nothing.
TARGET_TEST(policies, a_reduce_with_a_live_count_has_few_blocks)
{
    const subject *s = build_for_hopper(with_policy(form_job(SUM), tuned));
    const u64 live = 0;
    rill_plan_info exact, unknown;
    REQUIRE_OK(rill_op_plan(s->op, &(rill_args){ .count = 1 << 28 }, &exact, last_error()));
    REQUIRE_OK(
        rill_op_plan(s->op, &(rill_args){ 1 << 28, .live_count = &live }, &unknown, last_error()));
    cr_expect(unknown.state_bytes < exact.state_bytes, "%s%s", unknown.text, exact.text);
}

static void check_share(const subject *s, rill_args args, u64 bytes, u64 percent)
{
    rill_plan_info plan;
    REQUIRE_OK(rill_op_plan(s->op, &args, &plan, last_error()));
    cr_expect(plan.scratch_bytes + plan.state_bytes < bytes / 100 * percent + (4 << 20),
              "%s needs %zu bytes for %" PRIu64 " of data: %s", s->name,
              plan.scratch_bytes + plan.state_bytes, bytes, plan.text);
}

TARGET_TEST(policies, memory_is_in_proportion_to_the_data_at_any_shape)
{
    subject *of[FORMS];
    for (form f = SEGMENT_SUMS; f < FORMS; f++)
        of[f] = build_for_hopper(with_policy(form_job(f), tuned));
    for (u64 n = 1 << 10; n <= UINT64_C(1) << 38; n <<= 7) {
        for (u64 parts = 1; parts <= n; parts <<= 1) {
            const rill_args segments = { n, .segment_count = parts };
            check_share(of[SEGMENT_SUMS], segments, 4 * n + 4 * parts, 25);
            check_share(of[SEGMENT_SCAN], segments, 4 * n + 8 * parts, 25);
            check_share(of[SEGMENT_SORT], segments, 8 * n, 115);
            for (u32 reduced = 1; reduced <= 2; reduced++)
                check_share(of[AXIS_SUMS],
                            (rill_args){ .axes = &(rill_axes){ 2, reduced,
                                                               .extents = { parts, n / parts } } },
                            4 * n, 25);
            if (parts <= UINT32_MAX)
                check_share(of[EXPAND_LENGTHS], (rill_args){ parts, .out_capacity = n },
                            4 * parts + 8 * n, 100);
            if (parts <= RILL_MAX_BINS)
                check_share(of[EVEN_BINS], (rill_args){ n, .bin_count = parts }, 4 * n + 8 * parts,
                            100);
            if (parts <= SMALL_K && n <= UINT32_MAX)
                check_share(of[TOP_INDICES], (rill_args){ n, .k = parts }, 4 * n, 100);
        }
    }
}
