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
