#include "threads.h"
#include "scope.h"
#include "suite.h"

#include <pthread.h>

typedef struct worker {
    pthread_t thread;
    pthread_barrier_t *start;
    thread_fn *work;
    void *context;
    size_t index;
    rill_status status;
    rill_error error;
} worker;

static void *run_worker(void *argument)
{
    worker *w = argument;
    pthread_barrier_wait(w->start);
    w->status = w->work(w->context, w->index);
    w->error = *last_error();
    return NULL;
}

void run_threads(size_t count, thread_fn *work, void *context)
{
    pthread_barrier_t start;
    cr_assert(pthread_barrier_init(&start, NULL, (unsigned)count) == 0);
    worker *workers = scoped_bytes(count * sizeof *workers);
    for (size_t i = 0; i < count; i++) {
        workers[i] = (worker){ .start = &start, .work = work, .context = context, .index = i };
        cr_assert(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]) == 0);
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    pthread_barrier_destroy(&start);
    for (size_t i = 0; i < count; i++)
        cr_assert(workers[i].status == RILL_OK, "thread %zu: %s: %s", i,
                  rill_status_name(workers[i].status), workers[i].error.message);
}
