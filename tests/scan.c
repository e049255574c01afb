#include "support/harness.h"

PATH_TEST(scan, matches_the_reference_at_tile_edges)
{
    check_form(INCLUSIVE_SCAN);
    check_form(EXCLUSIVE_SCAN);
}

PATH_TEST(scan, by_key_matches_the_reference_at_tile_edges)
{
    check_form(INCLUSIVE_SCAN_BY_KEY);
    check_form(EXCLUSIVE_SCAN_BY_KEY);
}

PATH_TEST(scan, takes_other_number_types_and_built_ins)
{
    check_job(typed_job(EXCLUSIVE_SCAN, NULL, RILL_I32));
    check_job(typed_job(INCLUSIVE_SCAN, NULL, RILL_F64));
    check_job(typed_job(INCLUSIVE_SCAN, NULL, RILL_BF16));
    check_job(with_combine(typed_job(EXCLUSIVE_SCAN, NULL, RILL_I8), RILL_MAX));
    check_job(with_combine(typed_job(EXCLUSIVE_SCAN_BY_KEY, RILL_U8, RILL_I64), RILL_MIN));
    check_job(with_combine(typed_job(INCLUSIVE_SCAN_BY_KEY, RILL_F64, RILL_U16), RILL_PRODUCT));
}

PATH_TEST(scan, counts_the_initial_value_once)
{
    const f32 one = 1, ten = 10;
    check_known(build(form_job(INCLUSIVE_SCAN)),
                (problem){ .values = repeated(RILL_F32, 513, 1), .initial = &one, .total = true },
                (answer){ .values = sequence(RILL_F32, 513, 2, 1), .total = NUMBERS(f32, 514) });
    check_known(build(form_job(EXCLUSIVE_SCAN)),
                (problem){ .values = zero_column(RILL_F32, 0), .initial = &ten, .total = true },
                (answer){ .total = NUMBERS(f32, 10) });

    const problem runs = { .keys = NUMBERS(u32, 4, 4, 4, 9, 4, 4),
                           .values = sequence(RILL_F32, 6, 1, 1),
                           .initial = &ten };
    check_known(build(form_job(INCLUSIVE_SCAN_BY_KEY)), runs,
                (answer){ .values = NUMBERS(f32, 11, 13, 16, 14, 15, 21) });
    check_known(build(form_job(EXCLUSIVE_SCAN_BY_KEY)), runs,
                (answer){ .values = NUMBERS(f32, 10, 11, 13, 10, 10, 15) });
}

PATH_TEST(scan, widens_into_its_output)
{
    job j = typed_job(INCLUSIVE_SCAN, NULL, RILL_U8);
    j.output = RILL_U64;
    check_known(build(j), (problem){ .values = repeated(RILL_U8, 260, 1) },
                (answer){ .values = sequence(RILL_U64, 260, 1, 1) });
    check_job(j);

    j.value = RILL_I32;
    j.output = RILL_I64;
    check_known(build(j), (problem){ .values = NUMBERS(i32, 1, 2), .misaligned = true },
                (answer){ .values = NUMBERS(i64, 1, 3) });
}
