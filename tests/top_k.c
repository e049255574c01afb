#include "support/harness.h"

#include <math.h>

PATH_TEST(top_k, matches_the_reference)
{
    check_shaped_form(TOP_INDICES);
}

static job top_pairs(const rill_type *key, const rill_type *value, u64 max_k)
{
    job j = typed_job(TOP_INDICES, key, NULL);
    j.index = NULL;
    j.value = value;
    j.max_k = max_k;
    return j;
}

static job of_rows(job j)
{
    return with_segments(j, RILL_EQUAL_LENGTHS, NULL);
}

static job top_floats(void)
{
    job j = typed_job(TOP_INDICES, RILL_F32, NULL);
    j.max_k = 0;
    return j;
}

static job least_of_rows(void)
{
    job j = of_rows(top_pairs(RILL_I16, RILL_F64, 0));
    j.descending = false;
    return j;
}

// Each call takes the next distribution of keys.
static void check_top(subject *s, size_t rows, size_t length, u64 k)
{
    const scope columns = scope_open();
    const distribution d = (distribution)(s->trials % DISTRIBUTIONS);
    problem p = ordering_problem(&s->job, rows * length, 0, d, s->trials);
    p.k = k;
    if (s->job.segments.kind) {
        p.other.count = rows;
        p.segment_length = length;
    }
    check_problem(s, &p);
    scope_close(columns);
}

static void check_every_distribution(subject *s, size_t count, const u64 *ks, size_t k_count)
{
    for (size_t i = 0; i < k_count * DISTRIBUTIONS; i++)
        check_top(s, 1, count, ks[i / DISTRIBUTIONS]);
}

TARGET_TEST(top_k, takes_a_small_k)
{
    const u64 ks[] = { 1, 10, 33, 128, 129, SMALL_K };
    check_every_distribution(build_tuned_on_gpu(top_floats()), on_gpu() ? 200003 : 3001, ks,
                             COUNT_OF(ks));
}

TARGET_TEST(top_k, takes_a_large_k)
{
    const size_t count = on_gpu() ? 200003 : 3001;
    const u64 ks[] = { SMALL_K + 1, count / 3, count - 1, count + 1 };
    subject *s = build_tuned_on_gpu(top_floats());
    check_every_distribution(s, count, ks, COUNT_OF(ks));
    check_shapes(s, count, 4);
}

GPU_TEST(top_k, takes_millions_of_keys)
{
    const u64 ks[] = { 100, 5000 };
    check_every_distribution(build_tuned_on_gpu(top_floats()), 1200007, ks, COUNT_OF(ks));
}

// Small tiles, so that a sieve goes ahead of the sort at these counts.
static const rill_policy least_tiles = { .tiles = { .threads = 64, .items = 8 } };

enum {
    SIFTED_KEYS = 40003,
    SIFTED_K = 1000
};

TARGET_TEST(top_k, sifts_a_long_input)
{
    const u64 ks[] = { SIFTED_K };
    job j = with_policy(top_floats(), least_tiles);
    subject *s = build(j);
    check_every_distribution(s, SIFTED_KEYS, ks, COUNT_OF(ks));
    check_shapes(s, SIFTED_KEYS, 2);
    j = with_policy(top_pairs(RILL_I16, NULL, 0), least_tiles);
    check_every_distribution(build(j), SIFTED_KEYS, ks, COUNT_OF(ks));
}

static job unsorted(job j)
{
    j.unordered = true;
    return j;
}

// Without a sieve and with one, and with so few bins that keys take many digits.
TARGET_TEST(top_k, selects_an_unsorted_large_k)
{
    const rill_policy few_bins = { .tiles = { .threads = 32, .items = 2 } };
    const size_t count = 5003;
    const u64 ks[] = { 200, count - 1, count + 1 }, sifted[] = { SIFTED_K };
    subject *s = build(with_policy(unsorted(top_floats()), few_bins));
    check_every_distribution(s, count, ks, COUNT_OF(ks));
    check_every_distribution(s, SIFTED_KEYS, sifted, COUNT_OF(sifted));
    check_shapes(s, count, 4);
    s = build(with_policy(unsorted(top_pairs(RILL_F64, RILL_I16, 0)), few_bins));
    check_every_distribution(s, count, ks, 1);
}

GPU_TEST(top_k, selects_from_millions_of_keys)
{
    const u64 ks[] = { 5000, 1100000 };
    subject *s = build_tuned_on_gpu(unsorted(top_floats()));
    check_every_distribution(s, 1200007, ks, COUNT_OF(ks));
    check_top(s, 1, 5000011, ks[0]);
}

NVRTC_TEST(top_k, an_unsorted_large_k_compiles)
{
    build_for_hopper(with_policy(unsorted(top_floats()), tuned));
}

NVRTC_TEST(top_k, rows_with_a_large_k_compile)
{
    build_for_hopper(with_policy(least_of_rows(), tuned));
}

TARGET_TEST(top_k, takes_short_and_long_rows)
{
    subject *s = build_tuned_on_gpu(least_of_rows());
    const size_t count = on_gpu() ? 200000 : 2500;
    const size_t lengths[] = { 1, 5, 32, 33, 300, 1025, count / 2 };
    const u64 ks[] = { 1, 4, 50, SMALL_K, SMALL_K + 1, 1100 };
    for (size_t l = 0; l < COUNT_OF(lengths); l++)
        for (size_t i = 0; i < COUNT_OF(ks); i++)
            check_top(s, count / (lengths[l] > ks[i] ? lengths[l] : ks[i]), lengths[l], ks[i]);
    check_top(s, 0, 10, 3);
    check_top(s, 10, 0, 3);
    check_top(s, 10, 3, 0);
    check_shapes(s, count, 4);
}

TARGET_TEST(top_k, indices_count_from_the_start_of_the_row)
{
    subject *s = build_tuned_on_gpu(of_rows(form_job(TOP_INDICES)));
    check_known(
        s,
        (problem){
            .keys = NUMBERS(u32, 1, 7, 7, 9, 2, 8), .other.count = 2, .segment_length = 3, .k = 2 },
        (answer){ .keys = NUMBERS(u32, 7, 7, 9, 8), .values = NUMBERS(u32, 1, 2, 0, 2) });
    check_shapes(s, on_gpu() ? 200003 : 3001, 4);
}

TARGET_TEST(top_k, known_answers)
{
    subject *s = build_tuned_on_gpu(top_floats());
    check_known(s, (problem){ .keys = NUMBERS(f32, -1, NAN, 2), .k = 1 },
                (answer){ .keys = NUMBERS(f32, NAN), .values = NUMBERS(u32, 1) });
    check_known(s, (problem){ .keys = sequence(RILL_F32, 11, 0, 1), .k = 0 },
                (answer){ .keys = zero_column(RILL_F32, 0) });
    check_known(
        s, (problem){ .keys = NUMBERS(f32, -0.0F, -NAN, 0, NAN), .k = 9 },
        (answer){ .keys = NUMBERS(f32, -NAN, NAN, -0.0F, 0), .values = NUMBERS(u32, 1, 3, 0, 2) });
}

TARGET_TEST(top_k, unsorted_output_holds_the_same_items)
{
    subject *s = build_tuned_on_gpu(unsorted(of_rows(top_floats())));
    const size_t length = on_gpu() ? 100003 : 1503;
    for (int i = 0; i < DISTRIBUTIONS; i++)
        check_top(s, 1 + i % 2, length, length / 3);
    check_top(s, 3, length, 40);
    check_top(s, 40, 300, 290);
    // Tournaments with groups of four and eight, and odd and even numbers of levels.
    const u64 k = on_gpu() ? 2048 : 128;
    for (size_t keys = 5 * k + 1; keys < 100 * k; keys = 4 * keys + 3) {
        check_top(s, 2, keys, k);
        check_top(s, 1, 2 * keys, k / 2 - 1);
    }
}

GPU_TEST(top_k, takes_keys_of_other_sizes_alone)
{
    const rill_type *const keys[] = { RILL_U8, RILL_BF16, RILL_I64, RILL_F64 };
    const u64 ks[] = { 3, 200 };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        job j = top_pairs(keys[i], NULL, SMALL_K);
        j.descending = i % 2;
        check_every_distribution(build_tuned_on_gpu(j), 50021, ks, COUNT_OF(ks));
    }
}
