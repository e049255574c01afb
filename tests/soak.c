// Long use leaves results right and memory flat. The CPU target runs a thousandth of the rounds.
#include "support/fixture.h"
#include "support/paths.h"
#include "support/program.h"
#include "support/spy.h"

#include <malloc.h>

enum {
    N = 200,
    // The heap holds CUDA's own caches too. A leak of 32 bytes a round would exceed this.
    HOST_SLACK = 256 << 10,
};

static void destroy_meter(void *meter)
{
    expect_all_collected(meter);
    rill_memory_destroy(meter);
}

static rill_env metered(void)
{
    rill_memory *meter = NULL;
    REQUIRE_OK(rill_meter_create(test_env(), SIZE_MAX, &meter, last_error()));
    defer(destroy_meter, meter);
    rill_env env = *test_env();
    env.memory = meter;
    return env;
}

typedef struct footprint {
    size_t host;
    rill_usage device;
} footprint;

static footprint footprint_now(const rill_env *env)
{
    REQUIRE_OK(rill_stream_wait(env, last_error()));
    const struct mallinfo2 heap = mallinfo2();
    footprint now = { .host = heap.uordblks + heap.hblkhd };
    REQUIRE_OK(rill_meter_usage(env->memory, &now.device, last_error()));
    return now;
}

static void expect_flat(footprint before, footprint after, size_t allowed)
{
    cr_expect(after.host <= before.host + allowed + HOST_SLACK,
              "the heap grew from %zu to %zu bytes", before.host, after.host);
    cr_expect(after.device.bytes == before.device.bytes);
}

static job summing(void)
{
    return typed_job(INCLUSIVE_SCAN, NULL, RILL_U32);
}

// Each round adds i + 1 to item i, by way of a scan whose board is never cleared.
static const rill_transform_desc accrue = {
    RILL_U32, .views.values_out = { RILL_COMPUTED, .source = "data[i] += x;" },
    .options.max_count = N
};

TARGET_TEST(soak, a_million_replays)
{
    const u32 replays = on_gpu() ? 1000000 : 1000;
    const rill_env env = metered();
    const job j = summing();
    u32 *totals = device_sequence(N, 0, 0);
    rill_op *add = NULL;
    REQUIRE_OK(rill_transform_create(&accrue, &env, &add, last_error()));
    rill_pipeline *p = scoped_pipeline(&env);
    u32 *sums = rill_pipeline_temporary(p, "sums", RILL_U32, N);
    add_map(p, "scan", scoped_op(&j, &env), add_sequence(p, "ones", N, 1, 0).placeholder, sums, N);
    add_map(p, "accrue", add, sums, rill_pipeline_buffer(p, "totals", RILL_U32, N, totals), N);
    rill_op_destroy(add);
    footprint before = { 0 };
    for (u32 k = 0; k < replays; k++) {
        if (k == replays / 10)
            before = footprint_now(&env);
        if (rill_pipeline_launch(p, last_error()) != RILL_OK)
            cr_assert_fail("%s", last_error()->message);
    }
    const footprint after = footprint_now(&env);
    expect_flat(before, after, 0);
    cr_expect(after.device.allocations == 1);
    expect_sequence(totals, N, replays, replays, "the totals");
}

// Criterion's assertions are slow and take memory, so a round makes them only when it fails.
static rill_status run_round(const rill_env *env, bool captures, const u32 *ones, u32 *sums,
                             u32 *totals)
{
    const job j = summing();
    rill_op *scan = NULL, *add = NULL;
    rill_pipeline *p = NULL;
    rill_recording *recording = NULL;
    rill_error *err = last_error();
    const bool failed = job_create(&j, env, &scan, err) ||
                        rill_transform_create(&accrue, env, &add, err) ||
                        rill_pipeline_create(env, &p, err);
    u32 *copy = rill_pipeline_temporary(p, "copy", RILL_U32, N);
    rill_pipeline_copy(p, "copy", copy, rill_pipeline_buffer(p, "sums", RILL_U32, N, sums), N);
    add_map(p, "accrue", add, copy, rill_pipeline_buffer(p, "totals", RILL_U32, N, totals), N);
    const bool is_done =
        !failed && (!captures || !rill_record_begin(env, err)) &&
        !rill_launch(scan, &(rill_args){ N, .values = ones, .values_out = sums }, err) &&
        !rill_pipeline_launch(p, err) &&
        (!captures ||
         (!rill_record_end(env, &recording, err) && !rill_replay(recording, env, err))) &&
        !rill_pipeline_launch(p, err);
    rill_recording_destroy(recording);
    rill_pipeline_destroy(p);
    rill_op_destroy(add);
    rill_op_destroy(scan);
    return is_done ? RILL_OK : err->status;
}

static void ignore(void *context)
{
    (void)context;
}

// Some drivers keep a little of the heap for each launched graph that has a user object. This finds
// how much, with no part of rill in the graphs.
static size_t kept_by_the_driver(const rill_env *env, u32 *word)
{
    const size_t graphs = 2000, before = footprint_now(env).host;
    for (size_t k = 0; k < graphs; k++) {
        cudaGraph_t graph = NULL;
        cudaGraphExec_t instance = NULL;
        cudaUserObject_t object = NULL;
        if (cudaStreamBeginCapture(env->stream, cudaStreamCaptureModeGlobal) ||
            cudaMemsetAsync(word, 0, sizeof *word, env->stream) ||
            cudaStreamEndCapture(env->stream, &graph) ||
            cudaUserObjectCreate(&object, word, ignore, 1, cudaUserObjectNoDestructorSync) ||
            cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove) ||
            cudaGraphInstantiate(&instance, graph, 0) || cudaGraphLaunch(instance, env->stream) ||
            cudaGraphExecDestroy(instance) || cudaGraphDestroy(graph))
            REQUIRE_CUDA(cudaGetLastError());
    }
    const size_t after = footprint_now(env).host;
    return after > before ? (after - before) / graphs : 0;
}

static void check_rounds(bool captures)
{
    const u32 rounds = on_gpu() ? 10000 : 10;
    const rill_env env = metered();
    u32 *ones = device_sequence(N, 1, 0), *sums = device_sequence(N, 0, 0),
        *totals = device_sequence(N, 0, 0);
    footprint marks[2];
    for (u32 half = 0; half < 2; half++) {
        for (u32 k = 0; k < (half ? rounds : rounds / 10); k++)
            if (run_round(&env, captures, ones, sums, totals) != RILL_OK)
                cr_assert_fail("%s", last_error()->message);
        REQUIRE_OK(rill_stream_wait(&env, last_error()));
        expect_all_collected(env.memory);
        marks[half] = footprint_now(&env);
    }
    expect_flat(marks[0], marks[1],
                on_gpu() && captures ? rounds * kept_by_the_driver(&env, sums) : 0);
    cr_expect(marks[1].device.peak_bytes < 1 << 20, "%zu bytes waited to be released",
              marks[1].device.peak_bytes);
    const u32 launches = 2 * (rounds + rounds / 10);
    expect_sequence(totals, N, launches, launches, "the totals");
}

TARGET_TEST(soak, ten_thousand_rounds_of_create_launch_and_destroy)
{
    check_rounds(false);
}

TARGET_TEST(soak, ten_thousand_rounds_of_create_capture_launch_and_destroy)
{
    check_rounds(true);
}
