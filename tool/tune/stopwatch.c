#include "tool/tune/stopwatch.h"

#include "env/cuda/device.h"

#include <math.h>
#include <time.h>

enum {
    BYTES_A_REPLAY = 64 << 20,
    MOST_LAUNCHES = 16,
    FEWEST_SAMPLES = 2,
    MOST_SAMPLES = 5
};

double seconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static rill_status record(rill_op *op, const rill_env *env, const rill_args *args,
                          uint64_t launches, rill_recording **out, rill_error *error)
{
    rill_status status = rill_record_begin(env, error);
    if (status != RILL_OK)
        return status;
    for (uint64_t k = 0; k < launches && status == RILL_OK; k++)
        status = rill_launch(op, args, error);
    const rill_status ended = rill_record_end(env, out, status == RILL_OK ? error : NULL);
    return status == RILL_OK ? ended : status;
}

// The CPU target has done the work when the replay returns.
static rill_status time_on_cpu(const rill_recording *recording, const rill_env *env,
                               double *microseconds, rill_error *error)
{
    const double start = seconds_now();
    const rill_status status = rill_replay(recording, env, error);
    *microseconds = (seconds_now() - start) * 1e6;
    return status;
}

// All is queued at once, behind a replay that warms up, so that the GPU does not wait for the host.
static rill_status time_on_gpu(const rill_recording *recording, const rill_env *env,
                               uint64_t samples, double *microseconds, rill_error *error)
{
    static cudaEvent_t ends[MOST_SAMPLES + 1];
    rill_status status = RILL_OK;
    for (uint64_t k = 0; k <= samples && status == RILL_OK; k++) {
        status = rill_replay(recording, env, error);
        if (status == RILL_OK && !ends[k])
            status = RILL_CUDA_CALL(error, cudaEventCreate, &ends[k]);
        if (status == RILL_OK)
            status = RILL_CUDA_CALL(error, cudaEventRecord, ends[k], env->stream);
    }
    if (status == RILL_OK)
        status = rill_stream_wait(env, error);
    *microseconds = INFINITY;
    for (uint64_t k = 0; k < samples && status == RILL_OK; k++) {
        float milliseconds = 0;
        status = RILL_CUDA_CALL(error, cudaEventElapsedTime, &milliseconds, ends[k], ends[k + 1]);
        *microseconds = fmin(*microseconds, milliseconds * 1e3);
    }
    return status;
}

rill_status time_launch(rill_op *op, const rill_args *args, uint64_t input_bytes,
                        double *microseconds, rill_error *error)
{
    const rill_env env = rill_op_env(op);
    const bool on_cpu = env.target.kind == RILL_CPU;
    const uint64_t launches =
        on_cpu ? 1 : rill_clamp(BYTES_A_REPLAY / input_bytes, 1, MOST_LAUNCHES);
    const uint64_t samples = rill_clamp(launches + 1, FEWEST_SAMPLES, MOST_SAMPLES);
    rill_recording *recording = NULL;
    *microseconds = 0;
    rill_status status = record(op, &env, args, launches, &recording, error);
    if (status == RILL_OK)
        status = on_cpu ? time_on_cpu(recording, &env, microseconds, error)
                        : time_on_gpu(recording, &env, samples, microseconds, error);
    rill_recording_destroy(recording);
    *microseconds /= (double)launches;
    return status;
}
