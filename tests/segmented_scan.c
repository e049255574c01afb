#include "support/harness.h"

PATH_TEST(segmented_scan, matches_the_reference)
{
    check_shaped_form(SEGMENT_SCAN);
}

TARGET_TEST(segmented_scan, takes_every_spread_of_lengths)
{
    const job jobs[] = { form_job(SEGMENT_SCAN),
                         with_segments(form_job(EXCLUSIVE_SCAN), RILL_BEGINS_AND_ENDS, RILL_I16),
                         with_segments(form_job(EXCLUSIVE_SCAN), RILL_EQUAL_LENGTHS, NULL) };
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        subject *s = build_tuned_on_gpu(jobs[i]);
        check_spreads(s, 300);
        check_spreads(s, 5003);
        if (on_gpu())
            check_spreads(s, 200003);
    }
}

TARGET_TEST(segmented_scan, the_initial_value_joins_each_segment_and_gaps_are_left)
{
    subject *s =
        build_tuned_on_gpu(with_segments(form_job(EXCLUSIVE_SCAN), RILL_BEGINS_AND_ENDS, RILL_I16));
    trial t = { 0 };
    f32 *items = trial_update(&t, "values", NUMBERS(f32, 1, 2, 3, 4, 5, 6, 7),
                              NUMBERS(f32, 10, 11, 3, 10, 14, 19, 7));
    const rill_args args = { .count = 7,
                             .values = items,
                             .values_out = items,
                             .segment_count = 4,
                             .offsets = trial_input(&t, "offsets", NUMBERS(i16, 3, 4, 0, 5)),
                             .ends = trial_input(&t, "ends", NUMBERS(i16, 6, 4, 2, 3)),
                             .initial = &(f32){ 10 } };
    check_trial(s, &t, args, "in place");
}

TARGET_TEST(segmented_scan, overlapping_segments_touch_only_the_output)
{
    check_overlaps(build_tuned_on_gpu(form_job(SEGMENT_SCAN)));
    check_overlaps(build_tuned_on_gpu(
        with_segments(form_job(EXCLUSIVE_SCAN), RILL_BEGINS_AND_ENDS, RILL_I16)));
}
