#include "support/fixture.h"

static void expect_level(const job *j, rill_determinism want, const char *cause)
{
    rill_determinism level = (rill_determinism)7;
    REQUIRE_OK(job_determinism(j, &level, last_error()));
    cr_expect(level == want, "%s reaches %s", j->name, rill_determinism_name(level));
    rill_env env = *test_env();
    for (int stronger = want + 1; stronger <= RILL_GPU_TO_GPU; stronger++) {
        rill_op *op = NULL;
        env.determinism = (rill_determinism)stronger;
        expect_refusal(job_create(j, &env, &op, last_error()), RILL_UNSUPPORTED_DETERMINISM, cause);
    }
}

CPU_TEST(determinism, levels_are_told_and_enforced_without_compiling)
{
    for (form f = 0; f < FORMS; f++) {
        job j = form_job(f);
        expect_level(&j, j.unordered ? RILL_NOT_GUARANTEED : RILL_GPU_TO_GPU, "unordered");
        j.options.fast_math = true;
        if (!j.unordered)
            expect_level(&j, RILL_RUN_TO_RUN, "fast_math");
    }
    const rill_cache_stats stats = rill_cache_get_stats();
    cr_expect(stats.compiled + stats.from_disk + stats.from_memory == 0);
}

PATH_TEST(determinism, fast_math_still_sums_whole_numbers)
{
    job j = form_job(SUM);
    j.options.fast_math = true;
    check_known(build(j), (problem){ .values = sequence(RILL_F32, 1000, 0, 1) },
                (answer){ .values = NUMBERS(f32, 499500) });
}

TARGET_TEST(determinism, one_long_run_gives_one_bit_pattern)
{
    const form forms[] = { SUM, INCLUSIVE_SCAN_BY_KEY, SUM_BY_KEY };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        subject *s = build_tuned_on_gpu(form_job(forms[i]));
        problem p = plain_problem(&s->job, on_gpu() ? 250000 : 5000, i);
        if (s->job.key)
            p.keys = zero_column(RILL_U32, p.count);
        trial t = { 0 };
        const rill_args args = stage(&t, &s->job, &p);
        for (int round = 0; round < (on_gpu() ? 70 : 10); round++)
            check_trial(s, &t, args, "one run");
    }
}

// State that one launch leaves must never look like a finished tile to a later one of another size.
TARGET_TEST(determinism, earlier_launches_leave_no_trace)
{
    const form forms[] = { SUM, EXCLUSIVE_SCAN, SUM_BY_KEY };
    const size_t counts[] = { 70, 5000, 1, 2100, 0, 9000, 130, 5000 };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const subject *s = build_tuned_on_gpu(form_job(forms[i]));
        const fixture *fixtures[COUNT_OF(counts)];
        for (size_t c = 0; c < COUNT_OF(counts); c++)
            fixtures[c] = fixture_new(s->job, counts[c] * (on_gpu() ? 101 : 1));
        for (size_t stride = 1; stride < COUNT_OF(counts); stride += 2) {
            for (size_t c = 0; c < COUNT_OF(counts); c++)
                fixture_launch(fixtures[c * stride % COUNT_OF(counts)], s->op);
            for (size_t c = 0; c < COUNT_OF(counts); c++)
                fixture_verify(fixtures[c], s->name);
        }
    }
}
