#include "support/harness.h"

static job arg_sort_by_offsets(void)
{
    return with_segments(descending(typed_job(ARG_SORT, RILL_F32, NULL)), RILL_OFFSETS, RILL_U32);
}

static job sort_of_rows(void)
{
    return with_segments(typed_job(SORT_KEYS, RILL_I64, NULL), RILL_EQUAL_LENGTHS, NULL);
}

TARGET_TEST(segmented_sort, matches_the_reference)
{
    check_shaped_form(SEGMENT_SORT);
}

NVRTC_TEST(segmented_sort, compiles_for_each_gpu)
{
    compile_for_each_gpu(with_policy(form_job(SEGMENT_SORT), tuned));
}

static void check_every_spread(job j)
{
    subject *s = build_tuned_on_gpu(j);
    check_spreads(s, 300);
    check_spreads(s, 3001);
    if (on_gpu())
        check_spreads(s, 400009);
}

TARGET_TEST(segmented_sort, pairs_take_every_spread_of_lengths)
{
    check_every_spread(form_job(SEGMENT_SORT));
}

TARGET_TEST(segmented_sort, positions_take_every_spread_of_lengths)
{
    check_every_spread(arg_sort_by_offsets());
}

TARGET_TEST(segmented_sort, rows_take_every_spread_of_lengths)
{
    check_every_spread(sort_of_rows());
}

// Each row ends with a thread's span, on the greatest key, and the next starts on the least.
TARGET_TEST(segmented_sort, the_longest_spans_keep_to_their_segments)
{
    const size_t length = 33, rows = 150;
    const job j =
        with_policy(with_segments(typed_job(SORT_KEYS, RILL_U8, NULL), RILL_EQUAL_LENGTHS, NULL),
                    (rill_policy){ .tiles = { .threads = 64, .items = 32, .max_blocks = 1 } });
    problem p = ordering_problem(&j, rows * length, 0, 0, 1);
    p.other.count = rows;
    p.segment_length = length;
    for (size_t i = 0; i < rows * length; i++)
        *(u8 *)item(p.keys, i) = (u8)(i * 7 % length * UINT8_MAX / (length - 1));
    check_problem(build(j), &p);
}

// Segments longer than a tile are divided into buckets by a sample of their keys.
static void check_keys(job j)
{
    subject *s = build_tuned_on_gpu(j);
    for (distribution d = 0; d < DISTRIBUTIONS; d++) {
        for (int huge = 0; huge < 2; huge++) {
            const scope columns = scope_open();
            const size_t count = (on_gpu() ? 20011 : 901) * (huge ? 9 : 1);
            problem p = ordering_problem(&j, count, 0, d, s->trials);
            draw_segments(&j, &p, huge ? FEW_HUGE : NEAR_POWERS, TIDY, d);
            p.in_place = (d + huge) % 2;
            check_problem(s, &p);
            scope_close(columns);
        }
    }
}

TARGET_TEST(segmented_sort, takes_every_distribution_of_keys)
{
    check_keys(form_job(SEGMENT_SORT));
    check_keys(arg_sort_by_offsets());
}

TARGET_TEST(segmented_sort, a_bit_range_applies_to_every_segment)
{
    const rill_bit_range ranges[] = { { 0, 0 }, { 0, 1 }, { 3, 11 }, { 31, 32 }, { 5, 32 } };
    const job jobs[] = { form_job(SEGMENT_SORT), arg_sort_by_offsets() };
    for (const job *j = jobs; j < jobs + COUNT_OF(jobs); j++) {
        subject *s = build_tuned_on_gpu(*j);
        for (size_t i = 0; i < COUNT_OF(ranges); i++) {
            problem p = ordering_problem(j, on_gpu() ? 100003 : 2003, 0, UNIFORM, i);
            draw_segments(j, &p, NEAR_POWERS, SCATTERED, i);
            p.bits = &ranges[i];
            p.in_place = i % 2;
            check_problem(s, &p);
        }
    }
}

TARGET_TEST(segmented_sort, items_in_no_segment_are_copied)
{
    subject *pairs = build_tuned_on_gpu(form_job(SEGMENT_SORT));
    problem p = { .keys = NUMBERS(u32, 2, 1, 9, 4, 3), .values = NUMBERS(f32, 0, 1, 2, 3, 4) };
    set_segments(&pairs->job, &p, NUMBERS(i64, 0, 3, 5), NUMBERS(i64, 2, 5, 3));
    check_known(
        pairs, p,
        (answer){ .keys = NUMBERS(u32, 1, 2, 9, 3, 4), .values = NUMBERS(f32, 1, 0, 2, 4, 3) });

    subject *positions = build_tuned_on_gpu(arg_sort_by_offsets());
    p = (problem){ .keys = NUMBERS(f32, 1, 2, 3, 0, -0.0F, 4, 5) };
    set_segments(&positions->job, &p, NUMBERS(u32, 1, 3, 6), (column){ 0 });
    check_known(positions, p, (answer){ .values = NUMBERS(u32, 0, 2, 1, 5, 3, 4, 6) });
}

// Another library reads the sizes back above 500 segments, which a capture forbids.
TARGET_TEST(segmented_sort, many_segments_can_be_captured)
{
    subject *s = build_tuned_on_gpu(form_job(SEGMENT_SORT));
    problem p = ordering_problem(&s->job, 501 * 128, 0, UNIFORM, 1);
    set_segments(&s->job, &p, sequence(RILL_I64, 501, 0, 128), sequence(RILL_I64, 501, 128, 128));
    check_problem(s, &p);
}

TARGET_TEST(segmented_sort, overlapping_segments_touch_only_the_output)
{
    check_overlaps(build_tuned_on_gpu(form_job(SEGMENT_SORT)));
    check_overlaps(build_tuned_on_gpu(arg_sort_by_offsets()));
}

GPU_TEST(segmented_sort, takes_narrow_keys)
{
    check_keys(with_segments(typed_job(SORT_PAIRS, RILL_U8, RILL_F64), RILL_OFFSETS, NULL));
}

GPU_TEST(segmented_sort, half_floats_keep_their_bits)
{
    check_keys(with_segments(typed_job(SORT_KEYS, RILL_F16, NULL), RILL_OFFSETS, RILL_I32));
}
