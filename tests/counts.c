// Counts on the device, capacities, the overflow rule, and working in place.
#include "support/harness.h"

enum {
    COUNT = 9 * SMALL_TILE + 5
};

static void check_every_form(void (*check)(subject *s))
{
    for (form f = 0; f < FORMS; f++) {
        const scope one_form = scope_open();
        const job j = form_job(f);
        check(build_tuned_on_gpu(j));
        if (job_has_levels(&j))
            check(build(with_policy(j, levels)));
        scope_close(one_form);
    }
}

static void check_live_counts(subject *s)
{
    const size_t capacity = on_gpu() ? 300000 : 3000;
    if (!job_has_count(&s->job))
        return;
    const problem cases[] = {
        { .count = 0, .dead_items = capacity },
        { .count = 1, .dead_items = capacity },
        { .count = capacity / 100, .dead_items = capacity },
        { .count = COUNT },
        { .count = COUNT, .excess_count = 1, .own_flag = true },
        { .count = COUNT, .excess_count = UINT64_C(1) << 63 },
        { .count = 0, .excess_count = 5 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem p = plain_problem(&s->job, cases[i].count, i);
        p.device_count = true;
        p.dead_items = cases[i].dead_items;
        p.excess_count = cases[i].excess_count;
        p.own_flag = cases[i].own_flag;
        p.total = job_has_total(&s->job);
        check_problem(s, &p);
    }
    const bool has_other_count = job_has_other_input(&s->job) || s->job.segments.kind;
    for (size_t i = 0; has_other_count && i < COUNT_OF(cases); i++) {
        problem p = s->job.segments.kind
                        ? plain_problem(&s->job, cases[i].count, i)
                        : ordering_problem(&s->job, COUNT, cases[i].count, UNIFORM, i);
        p.other.device_count = true;
        p.other.dead_items = cases[i].dead_items;
        p.other.excess_count = cases[i].excess_count;
        p.own_flag = cases[i].own_flag;
        p.device_count = i % 2;
        p.dead_items = p.device_count ? COUNT : 0;
        check_problem(s, &p);
    }
}

TARGET_TEST(counts, live_counts_are_read_on_the_device_and_cut)
{
    check_every_form(check_live_counts);
}

static void check_capacities(subject *s)
{
    // Which items an unordered select drops is not fixed.
    if (!job_counts_output(&s->job) || s->job.unordered)
        return;
    for (u64 seed = 0; seed < 4; seed++) {
        problem p = plain_problem(&s->job, COUNT, seed);
        const answer want = reference(&s->job, &p);
        const size_t needed = (s->job.key ? want.keys : want.values).count;
        const size_t capacities[] = { 1, needed / 2, needed - (needed > 0), needed, COUNT + 9 };
        for (size_t i = 0; i < COUNT_OF(capacities); i++) {
            p.out_capacity = capacities[i];
            p.rejected_capacity = s->job.partition ? want.rejected.count / (1 + seed % 2) : 0;
            p.own_flag = i % 2;
            p.no_counts = seed == 3;
            check_problem(s, &p);
        }
    }
}

TARGET_TEST(counts, outputs_stop_at_their_capacity)
{
    check_every_form(check_capacities);
}

static void check_in_place(subject *s)
{
    for (u64 seed = 0; seed < 4; seed++) {
        problem p = plain_problem(&s->job, on_gpu() ? 200003 : 2003, seed);
        p.in_place = true;
        p.misaligned = seed % 2;
        check_problem(s, &p);
    }
}

TARGET_TEST(counts, arrays_may_be_misaligned_and_in_place)
{
    check_every_form(check_in_place);
}

TARGET_TEST(counts, the_own_flag_is_sticky_until_it_is_taken)
{
    const job j = form_job(SELECT_NONZERO);
    rill_op *op = scoped_op(&j, test_env());
    trial t = { 0 };
    const rill_args fits = { .count = 2,
                             .values = trial_input(&t, "values", NUMBERS(f32, 1, 2)),
                             .values_out = trial_output(&t, "values_out", NUMBERS(f32, 1, 2)) };
    rill_args too_many = fits, too_small = fits;
    too_many.live_count = trial_input(&t, "live_count", NUMBERS(u64, 3));
    too_small.out_capacity = 1;
    trial_reset(&t);
    REQUIRE_OK(rill_launch(op, &too_many, last_error()));
    REQUIRE_OK(rill_launch(op, &too_small, last_error()));
    REQUIRE_OK(rill_launch(op, &fits, last_error()));

    u32 bits = 0;
    REQUIRE_OK(rill_op_take_overflow(op, &bits, last_error()));
    cr_expect(bits == (RILL_COUNT_CUT | RILL_OUTPUT_CUT));
    REQUIRE_OK(rill_op_take_overflow(op, &bits, last_error()));
    cr_expect(bits == 0);
    trial_verify(&t, "three launches");
}
