#include "paths.h"
#include "scope.h"
#include "suite.h"

static void launch_now(launch *l)
{
    if (l->trial->precede)
        l->trial->precede(l->trial);
    REQUIRE_OK(rill_launch(l->op, &l->args, last_error()));
}

static void destroy_recording(void *recording)
{
    rill_recording_destroy(recording);
}

rill_recording *finish_recording(const rill_env *env)
{
    rill_recording *recording = NULL;
    REQUIRE_OK(rill_record_end(env, &recording, last_error()));
    defer(destroy_recording, recording);
    return recording;
}

static void record(launch *l)
{
    REQUIRE_OK(rill_record_begin(test_env(), last_error()));
    launch_now(l);
    l->prepared = finish_recording(test_env());
}

void replay_on_test_stream(const rill_recording *recording)
{
    REQUIRE_OK(rill_replay(recording, test_env(), last_error()));
}

static void replay(launch *l)
{
    replay_on_test_stream(l->prepared);
}

const enum cudaStreamCaptureMode capture_modes[CAPTURE_MODES] = {
    cudaStreamCaptureModeGlobal,
    cudaStreamCaptureModeThreadLocal,
    cudaStreamCaptureModeRelaxed,
};

static void destroy_graph(void *graph)
{
    REQUIRE_CUDA(cudaGraphExecDestroy(graph));
}

cudaGraphExec_t finish_capture(cudaStream_t stream)
{
    cudaGraph_t graph = NULL;
    REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
    return instantiate(graph);
}

cudaGraphExec_t instantiate(cudaGraph_t graph)
{
    cudaGraphExec_t instance = NULL;
    REQUIRE_CUDA(cudaGraphInstantiate(&instance, graph, 0));
    REQUIRE_CUDA(cudaGraphDestroy(graph));
    defer(destroy_graph, instance);
    return instance;
}

static void capture(launch *l)
{
    static unsigned captures;
    REQUIRE_CUDA(
        cudaStreamBeginCapture(test_env()->stream, capture_modes[captures++ % CAPTURE_MODES]));
    launch_now(l);
    l->prepared = finish_capture(test_env()->stream);
}

static void launch_graph(launch *l)
{
    REQUIRE_CUDA(cudaGraphLaunch(l->prepared, test_env()->stream));
}

const path *next_path(const path *previous)
{
    static const path paths[] = {
        { "the CPU target", RILL_CPU, NULL, launch_now },
        { "a CPU recording", RILL_CPU, record, replay },
        { "a GPU stream", RILL_CUDA, NULL, launch_now },
        { "a captured graph", RILL_CUDA, capture, launch_graph },
    };
    for (const path *p = previous ? previous + 1 : paths; p < paths + COUNT_OF(paths); p++)
        if (p->target == test_env()->target.kind)
            return p;
    return NULL;
}
