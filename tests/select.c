#include "support/harness.h"

#include <math.h>

PATH_TEST(select, matches_the_reference_at_tile_edges)
{
    check_form(SELECT_NONZERO);
    check_form(SELECT_FLAGGED);
    check_form(SELECT_UNORDERED);
    check_form(PARTITION);
}

PATH_TEST(select, takes_other_types_and_combined_forms)
{
    check_job(typed_job(SELECT_NONZERO, NULL, RILL_U8));
    check_job(typed_job(PARTITION, NULL, RILL_F16));

    job j = typed_job(PARTITION, NULL, RILL_I64);
    j.name = "partition by tested flags";
    j.flag = RILL_I16;
    check_job(j);

    j = form_job(PARTITION);
    j.name = "unordered partition";
    j.unordered = true;
    check_job(j);
}

PATH_TEST(select, keeps_what_is_not_zero)
{
    subject *s = build(form_job(SELECT_NONZERO));
    check_known(s, (problem){ .values = NUMBERS(f32, 0, -0.0F, -NAN, 1e-45F, -2) },
                (answer){ .values = NUMBERS(f32, -NAN, 1e-45F, -2) });
    check_known(s, (problem){ .values = zero_column(RILL_F32, 3000) },
                (answer){ .values = zero_column(RILL_F32, 0) });
    const column all = sequence(RILL_F32, 3000, 1, 1);
    check_known(s, (problem){ .values = all, .in_place = true }, (answer){ .values = all });
}

// With so little room, values are read only where a flag is set.
PATH_TEST(select, takes_a_few_items_by_the_flags_of_a_view)
{
    job j = typed_job(SELECT_FLAGGED, NULL, RILL_U32);
    j.flag = RILL_U8;
    j.views.flags = (rill_view){ .stored = RILL_U32, .map = "x % 41 == 3" };
    const size_t count = 4100, kept = count / 41;
    trial t = { 0 };
    rill_args args = {
        .count = count,
        .flags = trial_input(&t, "flags", sequence(RILL_U32, count, 0, 1)),
        .values = trial_input(&t, "values", sequence(RILL_U32, count, 0, 2)),
        .values_out = trial_output(&t, "values_out", sequence(RILL_U32, kept, 6, 82)),
        .out_capacity = kept,
        .count_out = trial_output(&t, "count_out", NUMBERS(u64, kept)),
    };
    subject *s = build(j);
    check_trial(s, &t, args, "a few");

    // Later tiles overwrite the first one's values, so those cannot be read late.
    const column after = sequence(RILL_U32, count, 0, 2);
    memcpy(after.items, sequence(RILL_U32, kept, 6, 82).items, kept * sizeof(u32));
    t = (trial){ 0 };
    args.flags = trial_input(&t, "flags", sequence(RILL_U32, count, 0, 1));
    args.values = args.values_out =
        trial_update(&t, "values", sequence(RILL_U32, count, 0, 2), after);
    args.count_out = trial_output(&t, "count_out", NUMBERS(u64, kept));
    check_trial(s, &t, args, "a few in place");
}
