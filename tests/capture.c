// Launches inside the user's own CUDA stream capture.
#include "support/fixture.h"
#include "support/paths.h"
#include "support/spy.h"
#include "support/threads.h"

enum {
    COUNT = 200003
};

static void run_graph(cudaGraphExec_t graph)
{
    REQUIRE_CUDA(cudaGraphLaunch(graph, test_env()->stream));
}

// CUDA refuses to clone a graph that has allocation nodes.
static void check_clone_outlives_all(const rill_env *env, int use, enum cudaStreamCaptureMode mode)
{
    const job j = scan_using(use);
    const fixture *f = fixture_new(j, COUNT);
    const scope graphs = scope_open(), one_op = scope_open();
    rill_op *op = scoped_op(&j, env);
    REQUIRE_CUDA(cudaStreamBeginCapture(env->stream, mode));
    fixture_launch(f, op);
    scope_close(one_op);

    cudaGraph_t graph = NULL, clone = NULL;
    REQUIRE_CUDA(cudaStreamEndCapture(env->stream, &graph));
    REQUIRE_CUDA(cudaGraphClone(&clone, graph));
    REQUIRE_CUDA(cudaGraphDestroy(graph));
    cudaGraphExec_t instance = instantiate(clone);
    for (int round = 0; round < 3; round++) {
        REQUIRE_OK(rill_collect(NULL, NULL, last_error()));
        rill_cache_trim();
        run_graph(instance);
        fixture_verify(f, "a clone");
    }
    scope_close(graphs);
}

GPU_TEST(capture, a_clone_outlives_graph_and_operation_in_every_mode)
{
    const spy *s = spy_new();
    for (int mode = 0; mode < CAPTURE_MODES; mode++) {
        for (int use = 0; use < MEMORY_USES; use++) {
            check_clone_outlives_all(test_env(), use, capture_modes[mode]);
            check_clone_outlives_all(&s->env, use, capture_modes[mode]);
        }
    }
}

static void make_wait(cudaStream_t waiter, cudaStream_t awaited)
{
    cudaEvent_t event = NULL;
    REQUIRE_CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    REQUIRE_CUDA(cudaEventRecord(event, awaited));
    REQUIRE_CUDA(cudaStreamWaitEvent(waiter, event, 0));
    REQUIRE_CUDA(cudaEventDestroy(event));
}

GPU_TEST(capture, parallel_branches_share_nothing)
{
    const spy *s = spy_new();
    rill_env branch = *scoped_stream();
    branch.memory = &s->memory;
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        rill_op *on_trunk = scoped_op(&j, &s->env), *on_branch = scoped_op(&j, &branch);
        const fixture *fixtures[] = { fixture_new(j, COUNT), fixture_new(j, COUNT),
                                      fixture_new(j, COUNT) };
        const size_t bytes = s->bytes;
        REQUIRE_CUDA(cudaStreamBeginCapture(s->env.stream, cudaStreamCaptureModeGlobal));
        make_wait(branch.stream, s->env.stream);
        fixture_launch(fixtures[0], on_branch);
        fixture_launch(fixtures[1], on_trunk);

        // A third branch from the root, on a stream that has already launched.
        make_wait(branch.stream, s->env.stream);
        REQUIRE_CUDA(cudaStreamUpdateCaptureDependencies(s->env.stream, NULL, NULL, 0,
                                                         cudaStreamSetCaptureDependencies));
        fixture_launch(fixtures[2], on_trunk);
        make_wait(s->env.stream, branch.stream);
        cudaGraphExec_t graph = finish_capture(s->env.stream);

        const rill_plan_info plan = plan_of(on_trunk, COUNT);
        cr_expect(s->bytes - bytes >= 3 * (plan.scratch_bytes + plan.state_bytes));
        for (int round = 0; round < 5; round++) {
            run_graph(graph);
            for (size_t i = 0; i < COUNT_OF(fixtures); i++)
                fixture_verify(fixtures[i], "a branch");
        }
    }
}

GPU_TEST(capture, an_aware_resource_gives_only_scratch_inside_it)
{
    spy *s = spy_new();
    s->memory.capture_aware = true;
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        rill_op *op = scoped_op(&j, &s->env);
        const fixture *f = fixture_new(j, COUNT);
        s->capturing_calls = 0;
        REQUIRE_CUDA(cudaStreamBeginCapture(s->env.stream, cudaStreamCaptureModeGlobal));
        fixture_launch(f, op);
        cudaGraphExec_t graph = finish_capture(s->env.stream);
        cr_expect((s->capturing_calls > 0) == (use == SCRATCHY));
        for (int round = 0; round < 2; round++) {
            run_graph(graph);
            fixture_verify(f, "an aware resource");
        }
    }
}

typedef struct bystander {
    rill_op *original;
    const rill_env *env;
    const fixture *fixture;
} bystander;

static rill_status copy_launch_and_destroy(void *context, size_t thread)
{
    (void)thread;
    const bystander *b = context;
    rill_op *op = NULL;
    rill_status status = rill_op_copy(b->original, b->env, &op, last_error());
    if (status == RILL_OK)
        status = rill_launch(op, &b->fixture->args, last_error());
    rill_op_destroy(op);
    return status;
}

// A global capture bans allocation in every thread that is not in relaxed mode.
GPU_TEST(capture, another_thread_may_launch_meanwhile)
{
    const rill_env *elsewhere = scoped_stream();
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        bystander b = { scoped_op(&j, test_env()), elsewhere, fixture_new(j, COUNT) };
        const fixture *captured = fixture_new(j, COUNT);
        REQUIRE_CUDA(cudaStreamBeginCapture(test_env()->stream, cudaStreamCaptureModeGlobal));
        run_threads(1, copy_launch_and_destroy, &b);
        fixture_launch(captured, b.original);
        run_graph(finish_capture(test_env()->stream));
        REQUIRE_OK(rill_stream_wait(elsewhere, last_error()));
        fixture_verify(b.fixture, "the other thread");
        fixture_verify(captured, "the capture");
    }
}
