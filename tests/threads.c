#include "support/threads.h"
#include "support/fixture.h"

#include <cuda_runtime_api.h>

enum {
    THREADS = 4,
    ROUNDS = 10
};

typedef struct team {
    job job;
    rill_env env;
    rill_op *op; // NULL if each thread creates its own.
    const fixture *fixtures[THREADS];
} team;

static rill_status launch_rounds(void *context, size_t thread)
{
    const team *t = context;
    rill_status status = RILL_OK;
    for (int round = 0; round < ROUNDS && status == RILL_OK; round++) {
        rill_op *own = NULL;
        if (!t->op)
            status = job_create(&t->job, &t->env, &own, last_error());
        if (status == RILL_OK)
            status = rill_launch(own ? own : t->op, &t->fixtures[thread]->args, last_error());
        rill_op_destroy(own);
    }
    return status == RILL_OK ? rill_stream_wait(&t->env, last_error()) : status;
}

static void check_team(team *t, const char *label)
{
    run_threads(THREADS, launch_rounds, t);
    for (size_t i = 0; i < THREADS; i++)
        fixture_verify(t->fixtures[i], label);
}

TARGET_TEST(threads, create_launch_and_destroy_at_once)
{
    for (int use = 0; use < MEMORY_USES; use++) {
        team t = { .job = scan_using(use), .env = *test_env() };
        for (size_t i = 0; i < THREADS; i++)
            t.fixtures[i] = fixture_new(t.job, (i + 1) * (on_gpu() ? 50021 : 503));
        check_team(&t, "an operation each");
        t.op = scoped_op(&t.job, &t.env);
        check_team(&t, "one operation on one stream");
        if (!on_gpu())
            continue;
        t.env.stream = cudaStreamPerThread;
        t.op = scoped_op(&t.job, &t.env);
        check_team(&t, "one operation on a stream for each thread");
    }
}
