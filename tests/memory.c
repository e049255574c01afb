#include "support/fixture.h"
#include "support/paths.h"
#include "support/spy.h"

#include <limits.h>

static void destroy_memory(void *memory)
{
    REQUIRE_OK(rill_stream_wait(test_env(), last_error()));
    expect_all_collected(memory);
    rill_memory_destroy(memory);
}

static rill_env using_until_scope_closes(rill_memory *memory)
{
    defer(destroy_memory, memory);
    rill_env env = *test_env();
    env.memory = memory;
    return env;
}

static rill_usage usage_of(const rill_memory *meter)
{
    rill_usage usage;
    REQUIRE_OK(rill_meter_usage(meter, &usage, last_error()));
    return usage;
}

TARGET_TEST(memory, a_meter_counts_and_caps)
{
    rill_memory *meter = NULL;
    REQUIRE_OK(rill_meter_create(test_env(), 1000, &meter, last_error()));
    const rill_env env = using_until_scope_closes(meter);
    void *first = NULL, *second = NULL;
    REQUIRE_OK(rill_allocate(&env, 600, &first, last_error()));
    expect_refusal(rill_allocate(&env, 401, &second, last_error()), RILL_OUT_OF_MEMORY, "401");
    REQUIRE_OK(rill_allocate(&env, 400, &second, last_error()));
    REQUIRE_OK(rill_free(&env, first, 600, last_error()));
    const rill_usage usage = usage_of(meter);
    cr_expect(usage.bytes == 400 && usage.peak_bytes == 1000 && usage.allocations == 2);
    REQUIRE_OK(rill_free(&env, second, 400, last_error()));

    REQUIRE_OK(rill_allocate(&env, 0, &first, last_error()));
    cr_expect(first == NULL);
    expect_refusal(rill_meter_usage(&spy_new()->memory, &(rill_usage){ 0 }, last_error()),
                   RILL_INVALID_ARGUMENT, "meter");
}

TARGET_TEST(memory, an_arena_aligns_and_reuses_its_pieces)
{
    const size_t size = 1 << 18, half = size / 2;
    u8 *buffer = (u8 *)scoped_device_bytes(size + 256) + 1;
    rill_memory *arena = NULL;
    REQUIRE_OK(rill_arena_create(test_env(), buffer, size + 255, &arena, last_error()));
    const rill_env env = using_until_scope_closes(arena);
    rill_env other = *scoped_stream();
    other.memory = arena;

    void *low = NULL, *high = NULL, *more = NULL;
    REQUIRE_OK(rill_allocate(&env, half, &low, last_error()));
    REQUIRE_OK(rill_allocate(&env, half, &high, last_error()));
    cr_expect(low == buffer + 255 && high == buffer + 255 + half);
    expect_refusal(rill_allocate(&env, 1, &more, last_error()), RILL_OUT_OF_MEMORY, "memory");
    REQUIRE_OK(rill_free(&env, low, half, last_error()));
    REQUIRE_OK(rill_free(&env, high, half, last_error()));
    REQUIRE_OK(rill_allocate(&other, size, &more, last_error()));
    cr_expect(more == low);
    REQUIRE_OK(rill_free(&other, more, size, last_error()));

    // Far more in all than the arena holds.
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        const fixture *f = fixture_new(j, 5000);
        for (int round = 0; round < 20; round++) {
            const scope one_op = scope_open();
            fixture_launch(f, scoped_op(&j, &env));
            scope_close(one_op);
        }
        fixture_verify(f, "from an arena");
    }
}

TARGET_TEST(memory, repeated_launches_take_only_scratch)
{
    spy *s = spy_new();
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        rill_op *op = scoped_op(&j, &s->env);
        fixture *f = fixture_new(j, 5000);
        fixture_launch(f, op);
        const size_t grants = s->grants, bytes = s->bytes;
        fixture_launch(f, op);
        cr_expect(s->grants - grants == (use == SCRATCHY) && s->bytes == bytes);
        fixture_verify(f, "scratch from the resource");

        trial_scratch(&f->trial, op, &f->args);
        trial_reset(&f->trial);
        s->allowed = 0;
        fixture_launch(f, op);
        s->allowed = LONG_MAX;
        fixture_verify(f, "the caller's scratch");
    }
}

// Returns whether the launch succeeded.
static bool launch_with_allowance(spy *s, const job *j, long allowed, bool recorded)
{
    const scope attempt = scope_open();
    rill_op *op = scoped_op(j, &s->env);
    const fixture *f = fixture_new(*j, 5000);
    if (recorded)
        REQUIRE_OK(rill_record_begin(test_env(), last_error()));
    s->allowed = allowed;
    const rill_status status = rill_launch(op, &f->args, last_error());
    s->allowed = LONG_MAX;
    if (status != RILL_OK)
        expect_refusal(status, RILL_OUT_OF_MEMORY, "bytes");
    if (recorded)
        replay_on_test_stream(finish_recording(test_env()));
    if (status != RILL_OK) {
        trial_verify_untouched(&f->trial, "out of memory");
        fixture_launch(f, op);
    }
    fixture_verify(f, "with enough memory");
    scope_close(attempt);
    return status == RILL_OK;
}

TARGET_TEST(memory, a_failure_at_any_request_queues_and_leaks_nothing)
{
    spy *s = spy_new();
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        for (int recorded = 0; recorded < 2; recorded++) {
            long allowed = 0;
            while (!launch_with_allowance(s, &j, allowed, recorded))
                cr_assert(++allowed < 10);
            cr_expect(allowed > 0, "a launch that needs memory took none from the resource");
        }
    }
}

TARGET_TEST(memory, an_operation_may_be_destroyed_with_work_in_flight)
{
    const spy *s = spy_new();
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        const fixture *f = fixture_new(j, on_gpu() ? 1000003 : 3000);
        const scope one_op = scope_open();
        rill_op *op = scoped_op(&j, &s->env);
        fixture_launch(f, op);
        fixture_launch(f, op);
        scope_close(one_op);
        rill_cache_trim();
        fixture_verify(f, "after destroying");
    }
}

CPU_TEST(memory, destroying_leaves_a_users_resource_alone)
{
    const spy *s = spy_new();
    rill_memory copy = s->memory;
    rill_memory_destroy(&copy);
    cr_expect(copy.context == s->memory.context && s->bytes == 0);
}

TARGET_TEST(memory, is_neither_taken_nor_freed_while_recording)
{
    const spy *s = spy_new();
    void *block = NULL, *other = NULL;
    REQUIRE_OK(rill_allocate(&s->env, 100, &block, last_error()));
    REQUIRE_OK(rill_record_begin(test_env(), last_error()));
    expect_refusal(rill_allocate(&s->env, 100, &other, last_error()), RILL_INVALID_ARGUMENT,
                   "recording");
    expect_refusal(rill_free(&s->env, block, 100, last_error()), RILL_INVALID_ARGUMENT,
                   "recording");
    finish_recording(test_env());
    cr_expect(s->bytes == 100);
    REQUIRE_OK(rill_free(&s->env, block, 100, last_error()));
}
