#include "support/harness.h"

#include <math.h>

PATH_TEST(merge, pairs_match_the_reference_at_tile_edges)
{
    check_form(MERGE_PAIRS);
}

// The sums lie around tile edges, with either input short or empty.
static void check_splits(subject *s)
{
    const size_t tile = tile_size(s, 1);
    const size_t counts[] = { 0, 1, tile - 1, tile, 2 * tile + 1 };
    for (size_t a = 0; a < COUNT_OF(counts); a++)
        for (size_t b = 0; b < COUNT_OF(counts); b++)
            check_distributions(s, counts[a], counts[b]);
}

TARGET_TEST(merge, takes_every_split_and_distribution)
{
    subject *s = build(form_job(MERGE_PAIRS));
    check_splits(s);
    check_distributions(s, 100 * tile_size(s, 1) + 3, 40 * tile_size(s, 1));
    check_distributions(build(form_job(MERGE_KEYS)), 1003, 2001);
    check_distributions(build(with_policy(form_job(MERGE_PAIRS), levels)), 1003, 2001);
}

GPU_TEST(merge, many_keys)
{
    subject *s = build(with_policy(form_job(MERGE_KEYS), tuned));
    check_splits(s);
    check_distributions(s, 1000003, 1500007);
}

TARGET_TEST(merge, takes_from_the_first_input_on_ties)
{
    subject *s = build_tuned_on_gpu(descending(typed_job(MERGE_PAIRS, RILL_F32, RILL_U8)));
    check_known(s,
                (problem){ .keys = NUMBERS(f32, -NAN, 2, -0.0F),
                           .values = NUMBERS(u8, 0, 1, 2),
                           .other = { .keys = NUMBERS(f32, NAN, INFINITY, 2, 0),
                                      .values = NUMBERS(u8, 3, 4, 5, 6) } },
                (answer){ .keys = NUMBERS(f32, -NAN, NAN, INFINITY, 2, 2, -0.0F, 0),
                          .values = NUMBERS(u8, 0, 3, 4, 1, 5, 2, 6) });
    check_distributions(s, 2001, 1003);
}

static job mixed_job(const rill_type *key, const rill_type *other_key, const rill_type *value,
                     const rill_type *other_value)
{
    job j = typed_job(MERGE_PAIRS, key, value);
    j.other_key = other_key;
    j.other_value = other_value;
    return j;
}

PATH_TEST(merge, converts_to_types_that_hold_both_inputs)
{
    check_known(build_tuned_on_gpu(mixed_job(RILL_I32, RILL_U32, RILL_I16, RILL_I64)),
                (problem){ .keys = NUMBERS(i32, -1, 5),
                           .values = NUMBERS(i16, -10, 50),
                           .other = { .keys = NUMBERS(u32, 3, 4000000000),
                                      .values = NUMBERS(i64, 30, INT64_MIN) } },
                (answer){ .keys = NUMBERS(i64, -1, 3, 5, 4000000000),
                          .values = NUMBERS(i64, -10, 30, 50, INT64_MIN) });
}

TARGET_TEST(merge, defaults_to_the_smallest_such_types)
{
    check_job(mixed_job(RILL_U8, RILL_I8, RILL_F16, RILL_BF16));
    check_job(mixed_job(RILL_F32, RILL_I32, RILL_U8, RILL_F16));
    check_job(with_policy(mixed_job(RILL_F16, RILL_I16, RILL_U32, RILL_U16), levels));
}

// Rounding makes ties that the inputs did not have.
TARGET_TEST(merge, compares_after_converting_to_the_declared_type)
{
    job j = mixed_job(RILL_I64, RILL_U64, RILL_I64, RILL_F64);
    j.key_out = j.output = RILL_F32;
    check_job(j);
    check_known(build(j),
                (problem){ .keys = NUMBERS(i64, (1 << 24) + 1),
                           .values = NUMBERS(i64, 1),
                           .other = { .keys = NUMBERS(u64, 1 << 24), .values = NUMBERS(f64, 2) } },
                (answer){ .keys = NUMBERS(f32, 0x1p24F, 0x1p24F), .values = NUMBERS(f32, 1, 2) });
}

CPU_TEST(merge, asks_for_an_output_type_only_where_none_holds_both)
{
    for (size_t a = 0; a < NUMBER_TYPES; a++) {
        for (size_t b = 0; b < NUMBER_TYPES; b++) {
            const job j = mixed_job(number_types[a], number_types[b], NULL, NULL);
            rill_determinism level;
            const rill_status status = job_determinism(&j, &level, last_error());
            if (job_key_output(&j))
                require_ok(status, scoped_text("%s with %s", j.key->name, j.other_key->name));
            else
                expect_refusal(status, RILL_INVALID_ARGUMENT, "key_out");
        }
    }
}
