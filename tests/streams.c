// CUDA's special streams, and what a launch leaves alone.
#include "support/fixture.h"
#include "support/paths.h"
#include "support/spy.h"

#include <semaphore.h>
#include <time.h>

enum {
    COUNT = 200003
};

GPU_TEST(streams, default_streams_launch_and_capture)
{
    const rill_env envs[] = { { 0 },
                              { .stream = cudaStreamLegacy },
                              { .stream = cudaStreamPerThread } };
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        const fixture *f = fixture_new(j, COUNT);
        rill_op *op = NULL;
        for (size_t i = 0; i < COUNT_OF(envs); i++) {
            op = scoped_op(&j, &envs[i]);
            fixture_launch(f, op);
            fixture_launch(f, op);
            REQUIRE_CUDA(cudaStreamSynchronize(envs[i].stream));
            fixture_verify(f, scoped_text("default stream %zu", i));
        }

        REQUIRE_CUDA(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
        fixture_launch(f, op);
        REQUIRE_CUDA(cudaGraphLaunch(finish_capture(cudaStreamPerThread), test_env()->stream));
        fixture_verify(f, "captured from the per-thread stream");
    }
}

GPU_TEST(streams, an_earlier_cuda_error_is_neither_reported_nor_cleared)
{
    struct cudaDeviceProp properties;
    const cudaError_t earlier = cudaGetDeviceProperties(&properties, 100);
    cr_assert(earlier != cudaSuccess);
    check_known(build_tuned_on_gpu(typed_job(SUM, NULL, RILL_I32)),
                (problem){ .values = sequence(RILL_I32, 1000, 0, 1) },
                (answer){ .values = NUMBERS(i32, 499500) });
    cr_expect(cudaGetLastError() == earlier);
}

typedef struct gate {
    sem_t opened;
    atomic_bool gave_up; // So that a launch that waits is a failure and not a deadlock.
} gate;

static void wait_at_gate(void *context)
{
    gate *g = context;
    const struct timespec deadline = { .tv_sec = time(NULL) + 20 };
    g->gave_up = sem_timedwait(&g->opened, &deadline) != 0;
}

GPU_TEST(streams, a_launch_does_not_wait_for_queued_work)
{
    const spy *s = spy_new();
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        rill_op *op = scoped_op(&j, &s->env);
        const fixture *small = fixture_new(j, 1000), *large = fixture_new(j, COUNT);
        gate g = { .gave_up = false };
        cr_assert(sem_init(&g.opened, 0, 0) == 0);
        REQUIRE_CUDA(cudaLaunchHostFunc(s->env.stream, wait_at_gate, &g));
        fixture_launch(small, op);
        fixture_launch(large, op);
        sem_post(&g.opened);
        fixture_verify(small, "the first launch");
        fixture_verify(large, "a launch that needs more memory");
        cr_expect(!g.gave_up);
        sem_destroy(&g.opened);
    }
}
