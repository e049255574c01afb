// Struct items: odd sizes, strict alignment, and items too large for a tile.
#include "support/harness.h"

RILL_DEFINE_STRUCT(triple, { u8 bytes[3]; });
RILL_DEFINE_STRUCT(record, { u32 words[5]; });
RILL_DEFINE_STRUCT(aligned, { f64 parts[4] __attribute__((aligned(32))); });
RILL_DEFINE_STRUCT(cache_line, { u32 words[32]; });
RILL_DEFINE_STRUCT(wide_key, {
    int a;
    char c[500];
});
RILL_DEFINE_STRUCT(payload, { u32 words[96]; });
RILL_DEFINE_STRUCT(kibibyte, { u32 words[256]; });
RILL_DEFINE_STRUCT(widest_in_tiles, { u32 words[16]; });
RILL_DEFINE_STRUCT(page, { u32 words[1024]; });
RILL_DEFINE_STRUCT(largest, { u8 bytes[16384] __attribute__((aligned(256))); });

PATH_TEST(structs, small_ones_work_in_tiles)
{
    check_job(typed_job(SUM, NULL, &record_type));
    check_job(typed_job(SUM, NULL, &aligned_type));
    check_job(typed_job(INCLUSIVE_SCAN, NULL, &triple_type));
    check_job(typed_job(EXCLUSIVE_SCAN_BY_KEY, &triple_type, &aligned_type));
    check_job(typed_job(PARTITION, NULL, &triple_type));
    check_job(typed_job(UNIQUE_PAIRS, &aligned_type, &record_type));
    check_job(typed_job(SUM_BY_KEY, &record_type, &triple_type));
}

TARGET_TEST(structs, small_ones_are_ordered_in_tiles)
{
    check_job(typed_job(SORT_PAIRS, &triple_type, &record_type));
    check_job(with_max_count(descending(typed_job(SORT_PAIRS, &aligned_type, &triple_type)),
                             RANKED_COUNT));
    check_job(typed_job(MERGE_PAIRS, &record_type, &aligned_type));
    check_job(typed_job(UPPER_BOUNDS_OF_SORTED, &triple_type, NULL));
}

TARGET_TEST(structs, small_ones_work_in_segments_and_over_axes)
{
    check_job(typed_job(SEGMENT_SUMS, NULL, &record_type));
    check_job(typed_job(SEGMENT_SCAN, NULL, &triple_type));
    check_job(typed_job(AXIS_SUMS, NULL, &aligned_type));
    check_job(typed_job(TOP_INDICES, &record_type, NULL));
}

GPU_TEST(structs, small_ones_are_sorted_in_segments)
{
    check_job(typed_job(SEGMENT_SORT, &triple_type, &aligned_type));
}

// Leaves the choice of algorithm to rill.
static void check_large(form f, const rill_type *key, const rill_type *value, size_t count)
{
    const scope one_job = scope_open();
    job j = with_policy(typed_job(f, key, value), tuned);
    j.options.max_count = (job_has_other_input(&j) ? 5 : 3) * count;
    subject *s = build(j);
    check_random(s, 0);
    check_random(s, 1);
    check_random(s, count / 5);
    problem p = plain_problem(&j, count, 1);
    p.in_place = true;
    check_problem(s, &p);
    scope_close(one_job);
}

PATH_TEST(structs, large_ones_shrink_the_tile)
{
    check_large(EXCLUSIVE_SCAN, NULL, &cache_line_type, 1000);
    check_large(UNIQUE_PAIRS, &wide_key_type, RILL_I32, 1000);
    check_large(RUN_LENGTHS, &wide_key_type, NULL, 1000);
}

PATH_TEST(structs, pages_are_copied_scanned_and_selected)
{
    const form forms[] = { COPY, INCLUSIVE_SCAN, PARTITION, UNIQUE_PAIRS };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        check_large(forms[i], &page_type, &page_type, 300);
}

// Left out of the NVRTC run, where an operator over pages takes many seconds for sm_120.
TARGET_TEST(structs, pages_are_reduced)
{
    check_large(SUM, NULL, &page_type, 300);
    check_large(SUM_BY_KEY, &page_type, &page_type, 300);
}

TARGET_TEST(structs, large_ones_are_ordered)
{
    check_large(SORT_KEYS, &widest_in_tiles_type, NULL, 3000);
    check_large(SORT_KEYS, &kibibyte_type, NULL, 1000);
    check_large(SORT_PAIRS, RILL_U32, &payload_type, 1000);
    check_large(ARG_SORT, &wide_key_type, NULL, 1000);
    check_large(MERGE_PAIRS, &wide_key_type, &payload_type, 300);
    check_large(UPPER_BOUNDS_OF_SORTED, &kibibyte_type, NULL, 300);
}

static void check_large_shapes(job j)
{
    check_shapes(build(with_max_count(with_policy(j, tuned), 1 << 14)), 1000, 3);
}

TARGET_TEST(structs, large_ones_work_in_segments_and_over_axes)
{
    check_large_shapes(typed_job(SEGMENT_SUMS, NULL, &payload_type));
    check_large_shapes(typed_job(SEGMENT_SCAN, NULL, &payload_type));
    check_large_shapes(typed_job(AXIS_SUMS, NULL, &payload_type));
    check_large_shapes(typed_job(SEGMENT_SORT, RILL_U32, &payload_type));
    check_large_shapes(
        with_segments(typed_job(TOP_INDICES, &wide_key_type, NULL), RILL_EQUAL_LENGTHS, NULL));
}

// The largest items that do not take the fallback have the least room in shared memory.
GPU_TEST(structs, cache_lines_work_in_segments_and_over_axes)
{
    check_large_shapes(typed_job(SEGMENT_SUMS, NULL, &cache_line_type));
    check_large_shapes(typed_job(AXIS_SUMS, NULL, &cache_line_type));
}

GPU_TEST(structs, the_widest_in_tiles_are_ordered_in_segments)
{
    check_large_shapes(typed_job(SEGMENT_SORT, &widest_in_tiles_type, RILL_U32));
    check_large_shapes(typed_job(TOP_INDICES, &widest_in_tiles_type, NULL));
}

NVRTC_TEST(structs, large_ones_compile_in_a_sort)
{
    build(with_policy(typed_job(SORT_PAIRS, &wide_key_type, &payload_type), tuned));
}

PATH_TEST(structs, the_largest_allowed_works)
{
    check_large(SELECT_FLAGGED, NULL, &largest_type, 100);
}
