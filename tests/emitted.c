// What the harness's forms do not cover of emitted source.
#include "support/program.h"

static void require_emitted(size_t job)
{
    require_own_kernels();
    if (job >= emitted_job_count())
        cr_skip_test("emitted source, because emitted_tests is off");
    cr_assert(prepare_emitted(job) == RILL_OK);
}

GPU_TEST(emitted, serves_every_variant_of_a_tuned_operation)
{
    require_emitted(TUNED_SELECT);
    subject *select = build_emitted(TUNED_SELECT), *sort = build_emitted(TUNED_SORT);
    const size_t counts[] = { 0, 256, 257, 1281, 4096, 18433, 131073, 170000, 600000, 4200000 };
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        check_random(select, counts[k]);
        if (counts[k] <= sort->job.options.max_count / 3)
            check_random(sort, counts[k]);
    }
}

PATH_TEST(emitted, takes_helper_functions_and_a_large_state)
{
    const u32 count = 2 * HELPER_TABLE;
    const column table = sequence(RILL_U32, HELPER_TABLE, 1, 7),
                 want = zero_column(RILL_U32, count);
    for (u32 i = 0; i < count; i++)
        *(u32 *)item(want, i) = (i % 2 ? 5 : 3) * (1 + i / 2 * 7);
    subject *s = build_emitted(HELPED_TRANSFORM);
    for (int round = 0; round < 2; round++) {
        trial t = { 0 };
        const rill_args args = {
            count, .values = trial_input(&t, "values", sequence(RILL_U32, count, 0, 1)),
            .values_out = trial_output(&t, "values_out", want), .state = table.items
        };
        check_trial(s, &t, args, "through a table");
    }
}

static device_call sort_call(rill_args args)
{
    return (device_call){ .emitted = TUNED_SORT, .arguments = on_device(&args, sizeof args) };
}

static rill_args sort_args(u32 count)
{
    u32 *keys =
        on_device(sequence(RILL_U32, count + 1, count, -1).items, (count + 1) * sizeof(u32));
    const size_t size = emitted_workspace(TUNED_SORT, count);
    return (rill_args){ count, .keys = keys, .keys_out = keys, .scratch = scoped_device_bytes(size),
                        .scratch_size = size };
}

GPU_TEST(emitted, several_parent_blocks_launch_at_once)
{
    enum {
        CALLS = 24
    };
    require_emitted(TUNED_SORT);
    rill_args args[CALLS];
    device_call calls[CALLS];
    for (u32 k = 0; k < CALLS; k++)
        calls[k] = sort_call(args[k] = sort_args(k * k * 401));
    make_device_calls(calls, CALLS / 2, 2);
    for (u32 k = 0; k < CALLS; k++) {
        cr_expect(calls[k].status == RILL_OK);
        expect_sequence(args[k].keys, args[k].count, 1, 1, "sorted");
    }
}

GPU_TEST(emitted, bad_arguments_get_a_status)
{
    require_emitted(TUNED_SORT);
    const rill_args good = sort_args(100000);
    rill_args bad[] = { good, good, good, good };
    bad[0].count = (1 << 19) + 1;
    bad[1].scratch_size--;
    bad[2].keys_out = NULL;
    bad[3].keys_out = (u32 *)good.keys_out + 1;
    for (size_t k = 0; k < COUNT_OF(bad); k++) {
        device_call call = sort_call(bad[k]);
        make_device_calls(&call, 1, 1);
        cr_expect(call.status == (k == 0 ? RILL_LIMIT_EXCEEDED : RILL_INVALID_ARGUMENT), "case %zu",
                  k);
    }
    expect_sequence(good.keys, 100000, 100000, ~0U, "untouched");
}

NVRTC_TEST(emitted, a_name_must_be_an_identifier)
{
    const rill_op *op = mapper("x");
    rill_emitted text;
    expect_refusal(
        rill_op_emit(op, &(rill_emit_desc){ .name = "a() {} int b" }, &text, last_error()),
        RILL_INVALID_ARGUMENT, "C identifier");
    expect_refusal(rill_op_emit(op, &(rill_emit_desc){ "a", .bits = &(rill_bit_range){ 0, 1 } },
                                &text, last_error()),
                   RILL_INVALID_ARGUMENT, "bits");
    cr_expect(!text.header && !text.source);
}
