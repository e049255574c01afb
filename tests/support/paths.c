#include "paths.h"
#include "device.h"
#include "forms.h"
#include "scope.h"
#include "suite.h"

static void precede(const launch *l)
{
    if (l->trial->precede)
        l->trial->precede(l->trial);
}

static void launch_now(launch *l)
{
    precede(l);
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

// The CPU target is slow, and these paths run the same kernels as the others, so it takes a sample.
static bool pipeline_takes(const launch *l)
{
    return on_gpu() || l->number % 8 == 1;
}

static bool device_graph_takes(const launch *l)
{
    return on_gpu() ? has_own_kernels() : l->number % 8 == 2;
}

static bool emitted_takes(const launch *l)
{
    return l->emitted && l->emitted <= emitted_job_count() && !l->args.bits &&
           (!l->args.axes || l->args.axes == &emitted_axes) && has_own_kernels();
}

static void run_pipeline(launch *l)
{
    const rill_env env = rill_op_env(l->op);
    rill_pipeline *pipeline = scoped_pipeline(&env);
    rill_args args = *args_in_pipeline(l->op, &l->args, l->trial, pipeline);
    args.bits = l->args.bits;
    args.axes = l->args.axes;
    if (l->has_count && l->number % 3 > 0)
        args.count = rill_pipeline_count(pipeline, "count", args.count);
    rill_pipeline_op(pipeline, "only", l->op, &args);
    REQUIRE_OK(rill_pipeline_build(pipeline, last_error()));
    precede(l);
    REQUIRE_OK(rill_pipeline_launch(pipeline, last_error()));
    REQUIRE_OK(rill_pipeline_take_overflow(pipeline, &l->own_flag, last_error()));
}

static void call_from_kernel(const launch *l, device_call call)
{
    rill_args args = l->args;
    args.bits = NULL;
    args.axes = NULL;
    call.arguments = args_on_device(l->op, &args);
    call.size = sizeof args;
    precede(l);
    make_device_calls(&call, 1, 1);
    cr_assert(call.status == RILL_OK, "the kernel got \"%s\"", rill_status_name(call.status));
}

// The graph has room for more than the launch passes, where the operation allows that.
static void run_device_graph(launch *l)
{
    const rill_capacity exact = {
        l->args.count, { l->args.other_count }, l->args.k, l->args.bits, l->args.axes
    };
    const u64 growth = exact.count + exact.other_count < 1 << 22 ? 1 + l->number % 3 : 1;
    const rill_capacity roomy = { l->has_count ? growth * exact.count + 5 : 0,
                                  { growth * exact.other_count },
                                  growth * exact.k,
                                  exact.bits,
                                  exact.axes };
    rill_device_graph *graph = NULL;
    if (rill_device_graph_of_op(l->op, &roomy, &graph, NULL) != RILL_OK)
        REQUIRE_OK(rill_device_graph_of_op(l->op, &exact, &graph, last_error()));
    call_from_kernel(
        l, (device_call){ .launcher = rill_device_graph_launcher(scoped_device_graph(graph)),
                          .order = l->number / 2 % 2 });
    REQUIRE_OK(rill_device_graph_take_overflow(graph, &l->own_flag, last_error()));
}

static void run_emitted(launch *l)
{
    const size_t job = l->emitted - 1;
    cr_assert(prepare_emitted(job) == RILL_OK);
    trial_exact_scratch(l->trial, emitted_workspace(job, l->args.count + l->args.other_count),
                        &l->args);
    trial_reset(l->trial);
    call_from_kernel(l, (device_call){ .emitted = job, .order = l->number / 2 % 2 });
    REQUIRE_CUDA(take_emitted_flag(job, &l->own_flag));
}

const path *next_path(const path *previous)
{
    static const path paths[] = {
        { "the CPU target", RILL_CPU, NULL, launch_now, NULL },
        { "a CPU recording", RILL_CPU, record, replay, NULL },
        { "a CPU pipeline", RILL_CPU, NULL, run_pipeline, pipeline_takes },
        { "a CPU device graph", RILL_CPU, NULL, run_device_graph, device_graph_takes },
        { "a GPU stream", RILL_CUDA, NULL, launch_now, NULL },
        { "a captured graph", RILL_CUDA, capture, launch_graph, NULL },
        { "a pipeline", RILL_CUDA, NULL, run_pipeline, pipeline_takes },
        { "a device graph", RILL_CUDA, NULL, run_device_graph, device_graph_takes },
        { "dynamic parallelism", RILL_CUDA, NULL, run_emitted, emitted_takes },
    };
    for (const path *p = previous ? previous + 1 : paths; p < paths + COUNT_OF(paths); p++)
        if (p->target == test_env()->target.kind)
            return p;
    return NULL;
}
