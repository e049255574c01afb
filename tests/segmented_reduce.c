#include "support/harness.h"

#include <math.h>

PATH_TEST(segmented_reduce, matches_the_reference)
{
    check_shaped_form(SEGMENT_SUMS);
}

// Long segments get a block each while there are few segments, and else a second launch.
TARGET_TEST(segmented_reduce, takes_every_spread_of_lengths)
{
    const job jobs[] = { form_job(SEGMENT_SUMS),
                         with_segments(form_job(ARG_MAX), RILL_BEGINS_AND_ENDS, RILL_I64),
                         with_segments(form_job(SUM), RILL_EQUAL_LENGTHS, NULL) };
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        subject *s = build_tuned_on_gpu(jobs[i]);
        check_spreads(s, 300);
        check_spreads(s, 3000);
        check_spreads(s, on_gpu() ? 100003 : 9001);
    }
}

GPU_TEST(segmented_reduce, takes_millions_of_items)
{
    check_spreads(build_tuned_on_gpu(form_job(SEGMENT_SUMS)), 1500007);
}

TARGET_TEST(segmented_reduce, a_large_capacity_may_hold_few_segments)
{
    subject *s = build_tuned_on_gpu(form_job(SEGMENT_SUMS));
    for (u64 seed = 0; seed < 4; seed++) {
        problem p = plain_problem(&s->job, on_gpu() ? 70001 : 3001, seed);
        draw_segments(&s->job, &p, seed / 2 ? ABOUT_1000 : BY_LENGTH, TIDY, seed);
        p.device_count = p.other.device_count = true;
        *(seed % 2 ? &p.dead_items : &p.other.dead_items) = seed % 2 ? 1 << 20 : 3000;
        check_problem(s, &p);
    }
}

// Together they hold far more items than the input, which a list of long segments must allow for.
TARGET_TEST(segmented_reduce, every_segment_may_cover_most_of_the_input)
{
    subject *s =
        build_tuned_on_gpu(with_segments(form_job(ARG_MAX), RILL_BEGINS_AND_ENDS, RILL_I64));
    const size_t count = on_gpu() ? 20000 : 700, segments = on_gpu() ? 150 : 60;
    problem p = plain_problem(&s->job, count, 1);
    set_segments(&s->job, &p, sequence(RILL_I64, segments, 0, 1),
                 sequence(RILL_I64, segments, count, -2));
    check_problem(s, &p);
    p.other.device_count = true;
    p.other.dead_items = 2100;
    check_problem(s, &p);
}

TARGET_TEST(segmented_reduce, known_answers)
{
    subject *sum = build_tuned_on_gpu(form_job(SEGMENT_SUMS));
    problem p = { .values = zero_column(RILL_F32, 0), .initial = &(f32){ 7 } };
    set_segments(&sum->job, &p, NUMBERS(i32, 0, 0), (column){ 0 });
    check_known(sum, p, (answer){ .values = NUMBERS(f32, 7) });
    p.values = NUMBERS(f32, 1, 10, 100, 1000);
    set_segments(&sum->job, &p, NUMBERS(i32, -5, 2, 2, 1, 9), (column){ 0 });
    check_known(sum, p, (answer){ .values = NUMBERS(f32, 18, 7, 7, 1117) });

    subject *arg_max =
        build_tuned_on_gpu(with_segments(form_job(ARG_MAX), RILL_BEGINS_AND_ENDS, RILL_I64));
    p = (problem){ .values = NUMBERS(f32, 3, 1, 3, -0.0F, 0, -NAN, NAN) };
    set_segments(&arg_max->job, &p, NUMBERS(i64, 1, 0, 5, 3, 2), NUMBERS(i64, 3, 3, 3, 5, 7));
    check_known(arg_max, p,
                (answer){ .values = converted(NUMBERS(f64, 3, 3, -INFINITY, 0, NAN), RILL_F32),
                          .indices = NUMBERS(i64, 1, 0, -1, 1, 3) });
}

TARGET_TEST(segmented_reduce, takes_other_types_of_items_and_offsets)
{
    const struct {
        const rill_type *value, *output, *offset;
        const char *combine;
    } cases[] = {
        { RILL_U8, RILL_U64, RILL_U8, RILL_SUM },
        { RILL_I8, NULL, RILL_I16, RILL_ARG_MIN },
        { RILL_F16, NULL, RILL_U64, RILL_SUM },
        { RILL_F64, RILL_F32, RILL_U32, RILL_PRODUCT },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        job j = with_combine(typed_job(SUM, NULL, cases[i].value), cases[i].combine);
        j.output = cases[i].output;
        check_job(with_segments(j, i % 2 ? RILL_BEGINS_AND_ENDS : RILL_OFFSETS, cases[i].offset));
    }
}
