#include "support/harness.h"

#include <math.h>

PATH_TEST(search, needles_match_the_reference_at_tile_edges)
{
    check_form(LOWER_BOUNDS);
}

PATH_TEST(search, sorted_needles_match_the_reference_at_tile_edges)
{
    check_form(UPPER_BOUNDS_OF_SORTED);
}

TARGET_TEST(search, offsets_match_the_reference_at_tile_edges)
{
    check_form(KEY_OFFSETS);
}

// From many keys for each needle to many needles for each key.
static void check_ratios(subject *s)
{
    const size_t many = on_gpu() ? 100003 : 2003, counts[] = { 0, 1, 65, many };
    for (size_t a = 0; a < COUNT_OF(counts); a++)
        for (size_t b = 0; b < COUNT_OF(counts); b++)
            check_distributions(s, counts[a], counts[b]);
}

TARGET_TEST(search, takes_every_ratio_and_distribution)
{
    for (form f = LOWER_BOUNDS; f <= KEY_OFFSETS; f++)
        check_ratios(build_tuned_on_gpu(form_job(f)));
}

RILL_DEFINE_STRUCT(three_words, { u32 words[3]; });

// Narrow keys are read a node at a time, and wide ones singly.
TARGET_TEST(search, many_keys_go_through_an_index)
{
    const rill_type *const keys[] = { RILL_U32, &three_words_type };
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        subject *s = build(typed_job(LOWER_BOUNDS, keys[k], NULL));
        check_distributions(s, 60003, 65);
        check_distributions(s, 60003, 2003);
        check_shapes(s, 60003, 4);
    }
}

TARGET_TEST(search, shares_the_order_of_floats)
{
    job upper = typed_job(LOWER_BOUNDS, RILL_F32, NULL),
        lower = descending(typed_job(UPPER_BOUNDS_OF_SORTED, RILL_F64, NULL));
    upper.name = "upper bound";
    upper.upper = true;
    lower.name = "descending lower bound of sorted needles";
    lower.upper = false;

    subject *s = build_tuned_on_gpu(upper);
    check_known(s,
                (problem){ .keys = NUMBERS(f32, -INFINITY, 0, -0.0F, 1, NAN, -NAN),
                           .other.keys = NUMBERS(f32, -NAN, -0.0F, INFINITY, -1, 1) },
                (answer){ .values = NUMBERS(u64, 6, 3, 4, 1, 4) });
    check_distributions(s, 1003, 500);

    s = build_tuned_on_gpu(lower);
    check_known(s,
                (problem){ .keys = NUMBERS(f64, -NAN, NAN, 1, 0, -0.0, -1),
                           .other.keys = NUMBERS(f64, NAN, INFINITY, -0.0, 0, -2) },
                (answer){ .values = NUMBERS(u32, 0, 2, 3, 3, 6) });
    check_distributions(s, 1003, 500);
}

TARGET_TEST(search, offsets_may_pass_the_largest_key)
{
    subject *s = build_tuned_on_gpu(typed_job(KEY_OFFSETS, RILL_U8, NULL));
    check_known(s, (problem){ .keys = sequence(RILL_U8, 256, 0, 1), .other.count = 256 },
                (answer){ .values = sequence(RILL_U64, 257, 0, 1) });
    check_distributions(s, 1003, 256);
    check_distributions(s, 1003, 1000);
}

PATH_TEST(search, offsets_count_negative_keys_as_below_zero)
{
    job j = typed_job(KEY_OFFSETS, RILL_I8, NULL);
    j.index = RILL_I16;
    subject *s = build_tuned_on_gpu(j);
    check_known(s, (problem){ .keys = NUMBERS(i8, -128, -1, 0, 2, 2, 3, 100), .other.count = 3 },
                (answer){ .values = NUMBERS(i16, 2, 3, 3, 5) });
    check_distributions(s, 1003, 300);
}

TARGET_TEST(search, offsets_compare_all_64_bits)
{
    check_distributions(build_tuned_on_gpu(typed_job(KEY_OFFSETS, RILL_U64, NULL)), 1003, 300);
    check_distributions(build_tuned_on_gpu(typed_job(KEY_OFFSETS, RILL_I64, NULL)), 1003, 300);
}

// Row r has the keys r, r + 2, r + 4 and so on, and the last rows are cut short or have none.
static void check_rows(subject *s, u64 length, u64 each, size_t count, size_t needles)
{
    const scope columns = scope_open();
    const column keys = zero_column(RILL_U32, count), sought = zero_column(RILL_U32, needles);
    const column found = zero_column(RILL_U32, needles);
    for (size_t i = 0; i < count && length > 0; i++)
        *(u32 *)item(keys, i) = (u32)(i / length + i % length * 2);
    for (size_t i = 0; i < needles; i++) {
        const u32 needle = *(u32 *)item(sought, i) =
            (u32)(i * 7919 % (2 * length + needles / each + 2));
        for (size_t k = i / each * length; k < (i / each + 1) * length && k < count; k++)
            *(u32 *)item(found, i) += *(u32 *)item(keys, k) < needle + s->job.upper;
    }
    trial t = { 0 };
    const rill_args args = { .count = count,
                             .keys = trial_input(&t, "keys", keys),
                             .other_count = needles,
                             .other_keys = trial_input(&t, "other_keys", sought),
                             .segment_length = length,
                             .row_needles = each,
                             .values_out = trial_output(&t, "values_out", found) };
    check_trial(s, &t, args, "rows");
    scope_close(columns);
}

PATH_TEST(search, rows_of_needles_have_their_own_keys)
{
    for (int upper = 0; upper < 2; upper++) {
        job j = typed_job(LOWER_BOUNDS, RILL_U32, NULL);
        j.index = RILL_U32;
        j.rows = true;
        j.upper = upper;
        subject *s = build(upper ? with_policy(j, tuned) : j);
        check_rows(s, 33, 33, 33 * 70, 33 * 70);
        check_rows(s, 100, 1, 950, 12);
        check_rows(s, 1, 50, 7, 333);
        check_rows(s, 0, 3, 5, 9);
        check_rows(s, 61, on_gpu() ? 900 : 90, 2000, on_gpu() ? 40001 : 4001);
    }
}
