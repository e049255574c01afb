// The lifetime rules of recorded launches, which both targets share.
#include "support/fixture.h"
#include "support/paths.h"
#include "support/spy.h"

TARGET_TEST(recording, outlives_its_operation_and_then_releases_all)
{
    const spy *s = spy_new();
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        const fixture *f = fixture_new(j, 5000);
        const scope recorded = scope_open(), one_op = scope_open();
        rill_op *op = scoped_op(&j, &s->env);
        REQUIRE_OK(rill_record_begin(test_env(), last_error()));
        fixture_launch(f, op);
        scope_close(one_op);
        const rill_recording *recording = finish_recording(test_env());
        trial_verify_untouched(&f->trial, "recorded only");

        rill_cache_trim();
        size_t held = 0;
        REQUIRE_OK(rill_collect(&s->memory, &held, last_error()));
        cr_expect(held > 0 && held == s->bytes);
        for (int round = 0; round < 3; round++) {
            replay_on_test_stream(recording);
            fixture_verify(f, "without the operation");
        }

        replay_on_test_stream(recording);
        scope_close(recorded);
        expect_all_collected(&s->memory);
        fixture_verify(f, "destroyed in flight");
        cr_expect(s->bytes == 0);
    }
}

TARGET_TEST(recording, shares_nothing_with_other_launches_of_the_operation)
{
    const spy *s = spy_new();
    const rill_env *other = scoped_stream();
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        rill_op *op = scoped_op(&j, &s->env);
        const size_t count = on_gpu() ? 100003 : 1003;
        const fixture *here = fixture_new(j, count), *there = fixture_new(j, count),
                      *direct = fixture_new(j, 3 * count);
        const rill_recording *recordings[2];
        for (int i = 0; i < 2; i++) {
            REQUIRE_OK(rill_record_begin(test_env(), last_error()));
            fixture_launch(i ? there : here, op);
            recordings[i] = finish_recording(test_env());
        }
        for (int round = 0; round < 5; round++) {
            REQUIRE_OK(rill_replay(recordings[1], other, last_error()));
            replay_on_test_stream(recordings[0]);
            REQUIRE_OK(rill_replay(recordings[1], other, last_error()));
            fixture_launch(direct, op);
            REQUIRE_OK(rill_stream_wait(other, last_error()));
            fixture_verify(here, "replayed on its stream");
            fixture_verify(there, "replayed on another stream");
            fixture_verify(direct, "launched between replays");
        }
    }
}

TARGET_TEST(recording, ordered_launches_share_scratch)
{
    const spy *s = spy_new();
    const job j = scan_using(SCRATCHY);
    rill_op *op = scoped_op(&j, &s->env);
    const fixture *fixtures[] = { fixture_new(j, 20000), fixture_new(j, 9000),
                                  fixture_new(j, 20000) };
    REQUIRE_OK(rill_record_begin(test_env(), last_error()));
    for (size_t i = 0; i < COUNT_OF(fixtures); i++)
        fixture_launch(fixtures[i], op);
    replay_on_test_stream(finish_recording(test_env()));
    for (size_t i = 0; i < COUNT_OF(fixtures); i++)
        fixture_verify(fixtures[i], "sharing scratch");
    cr_expect(s->bytes < 2 * plan_of(op, 20000).scratch_bytes);
}

TARGET_TEST(recording, copies_host_arguments_and_rereads_device_counts)
{
    job j = typed_job(SUM, NULL, RILL_U32);
    j.views.values.kind = RILL_CONSTANT;
    rill_op *op = build_tuned_on_gpu(j)->op;
    u64 *live = scoped_device_bytes(sizeof *live);
    u32 *sum = scoped_device_bytes(sizeof *sum);
    u32 value = 3, initial = 7;
    rill_bindings bindings = { .values.value = &value };
    const rill_args args = { .count = 50000,
                             .live_count = live,
                             .values_out = sum,
                             .views = &bindings,
                             .initial = &initial };
    REQUIRE_OK(rill_record_begin(test_env(), last_error()));
    REQUIRE_OK(rill_launch(op, &args, last_error()));
    value = initial = 0;
    bindings = (rill_bindings){ 0 };
    const rill_recording *recording = finish_recording(test_env());

    const u64 counts[] = { 50000, 0, 1, 20011, 64, 50000 };
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        u32 got = 0;
        REQUIRE_OK(rill_copy(test_env(), live, &counts[i], sizeof *live, last_error()));
        replay_on_test_stream(recording);
        REQUIRE_OK(rill_copy(test_env(), &got, sum, sizeof got, last_error()));
        REQUIRE_OK(rill_stream_wait(test_env(), last_error()));
        cr_expect(got == 7 + 3 * counts[i]);
    }
}

TARGET_TEST(recording, survives_refused_calls)
{
    const job j = scan_using(STATEFUL);
    rill_op *op = scoped_op(&j, test_env());
    const fixture *f = fixture_new(j, 3000);
    const rill_env no_stream = { .target = test_env()->target };
    rill_recording *none = NULL;
    expect_refusal(rill_record_begin(&no_stream, last_error()), RILL_INVALID_ARGUMENT, "stream");
    expect_refusal(rill_record_end(test_env(), &none, last_error()), RILL_INVALID_ARGUMENT,
                   "not recording");

    REQUIRE_OK(rill_record_begin(test_env(), last_error()));
    expect_refusal(rill_record_begin(test_env(), last_error()), RILL_INVALID_ARGUMENT, "recording");
    expect_refusal(rill_stream_wait(test_env(), last_error()), RILL_INVALID_ARGUMENT, "recording");
    expect_refusal(rill_op_take_overflow(op, &(u32){ 0 }, last_error()), RILL_INVALID_ARGUMENT,
                   "recording");
    expect_refusal(rill_launch(op, &(rill_args){ .count = 5 }, last_error()), RILL_INVALID_ARGUMENT,
                   "values");
    fixture_launch(f, op);
    replay_on_test_stream(finish_recording(test_env()));
    fixture_verify(f, "after refusals");
}
