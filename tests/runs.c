#include "support/harness.h"

#include <math.h>

PATH_TEST(runs, unique_matches_the_reference_at_tile_edges)
{
    check_form(UNIQUE_KEYS);
    check_form(UNIQUE_PAIRS);
}

PATH_TEST(runs, sums_and_lengths_match_the_reference_at_tile_edges)
{
    check_form(SUM_BY_KEY);
    check_form(RUN_LENGTHS);
}

PATH_TEST(runs, take_other_number_types)
{
    check_job(typed_job(UNIQUE_PAIRS, RILL_U8, RILL_F64));
    check_job(typed_job(SUM_BY_KEY, RILL_I64, RILL_I32));
    check_job(with_combine(typed_job(SUM_BY_KEY, RILL_F16, RILL_F16), RILL_MAX));

    job j = typed_job(RUN_LENGTHS, RILL_I16, NULL);
    j.output = RILL_I32;
    check_job(j);
}

PATH_TEST(runs, join_zeros_and_nans_and_report_the_first_key)
{
    subject *s = build(typed_job(RUN_LENGTHS, RILL_F32, NULL));
    check_known(s, (problem){ .keys = NUMBERS(f32, NAN) },
                (answer){ .keys = NUMBERS(f32, NAN), .values = NUMBERS(u64, 1) });
    check_known(
        s, (problem){ .keys = NUMBERS(f32, -0.0F, 0, -NAN, NAN, NAN, 0, -0.0F, 1) },
        (answer){ .keys = NUMBERS(f32, -0.0F, -NAN, 0, 1), .values = NUMBERS(u64, 2, 3, 2, 1) });

    const column zeros = zero_column(RILL_F32, 50 * SMALL_TILE);
    *(f32 *)zeros.items = -0.0F;
    check_known(s, (problem){ .keys = zeros },
                (answer){ .keys = NUMBERS(f32, -0.0F), .values = NUMBERS(u64, zeros.count) });

    const f32 ten = 10;
    check_known(build(form_job(SUM_BY_KEY)),
                (problem){ .keys = NUMBERS(u32, 4, 4, 9, 4),
                           .values = NUMBERS(f32, 1, 2, 3, 4),
                           .initial = &ten },
                (answer){ .keys = NUMBERS(u32, 4, 9, 4), .values = NUMBERS(f32, 13, 13, 14) });
}

static bool steps_by_one(const rill_type *type, const void *a, const void *b)
{
    return number_get(type, a) + 1 == number_get(type, b);
}

PATH_TEST(runs, compare_each_key_with_the_next)
{
    job j = form_job(UNIQUE_KEYS);
    j.equal = "a + 1 == b";
    j.serial.equal = steps_by_one;
    const column keys = sequence(RILL_U32, 1000, 0, 1);
    *(u32 *)item(keys, SMALL_TILE) = 7;
    const rill_policy policies[] = { small_tiles, levels };
    for (size_t i = 0; i < COUNT_OF(policies); i++)
        check_known(build(with_policy(j, policies[i])), (problem){ .keys = keys, .in_place = true },
                    (answer){ .keys = NUMBERS(u32, 0, 7, SMALL_TILE + 1) });
}
