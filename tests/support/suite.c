#include "suite.h"
#include "scope.h"

#include <criterion/hooks.h>
#include <criterion/stats.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef RILL_TESTS_ASAN
#include <sanitizer/lsan_interface.h>
#endif

static rill_env env;

const rill_env *test_env(void)
{
    return &env;
}

bool on_gpu(void)
{
    return env.target.kind == RILL_CUDA;
}

bool can_launch(void)
{
    return env.target.kind != RILL_COMPILE_ONLY;
}

rill_error *last_error(void)
{
    static _Thread_local rill_error error;
    return &error;
}

void require_ok(rill_status status, const char *call)
{
    cr_assert(status == RILL_OK, "%s: %s: %s", call, rill_status_name(status),
              last_error()->message);
}

void require_cuda(int error, const char *call)
{
    cr_assert(error == cudaSuccess, "%s: %s", call, cudaGetErrorString((cudaError_t)error));
}

void expect_refusal(rill_status got, rill_status want, const char *word)
{
    rill_error *error = last_error();
    cr_expect(got == want && error->status == want && strstr(error->message, word),
              "wanted \"%s\" mentioning `%s`, got \"%s\": %s", rill_status_name(want), word,
              rill_status_name(got), error->message);
    *error = (rill_error){ 0 };
}

static bool has_gpu(void)
{
    int devices = 0;
    return cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
}

// A target that is asked for by name is never skipped, so a GPU run cannot pass without a GPU.
static const char *reason_to_skip(rill_target_kind target)
{
    static const char *const names[] = {
        [RILL_CUDA] = "gpu", [RILL_CPU] = "cpu", [RILL_COMPILE_ONLY] = "nvrtc"
    };
    const char *only = getenv("RILL_TEST_PATHS");
    if (only && *only) {
        cr_assert(!strcmp(only, "gpu") || !strcmp(only, "cpu") || !strcmp(only, "nvrtc"),
                  "RILL_TEST_PATHS is \"%s\", expected gpu, cpu or nvrtc", only);
        return strcmp(only, names[target]) != 0 ? "left out by RILL_TEST_PATHS" : NULL;
    }
    if (target == RILL_CPU)
        return NULL;
    if (target == RILL_CUDA)
        return has_gpu() ? NULL : "GPU paths, because there is no GPU";
#ifdef RILL_TESTS_ASAN
    return "NVRTC compiles, because this is a sanitizer build";
#else
    return has_gpu() ? "NVRTC compiles, because the GPU runs the same operations" : NULL;
#endif
}

void run_test(rill_target_kind target, void (*body)(void))
{
    const char *reason = reason_to_skip(target);
    if (reason)
        cr_skip_test("%s", reason);

    cr_assert(setenv("RILL_TUNING", "", true) == 0); // No test may follow the developer's table.
    env.target.kind = target;
    if (can_launch())
        REQUIRE_OK(rill_stream_create(&env, last_error()));
    const scope whole = scope_open();
    body();
    scope_close(whole);
    if (can_launch()) {
        REQUIRE_OK(rill_stream_wait(&env, last_error()));
        REQUIRE_OK(rill_collect(NULL, NULL, last_error()));
        rill_stream_destroy(&env);
    }
#ifdef RILL_TESTS_ASAN
    // The check at exit comes after Criterion has counted the test as passed.
    cr_expect(!__lsan_do_recoverable_leak_check(), "the test leaks");
#endif
}

static struct skipped {
    char reason[80];
    size_t tests;
} skipped[4];

ReportHook(POST_TEST)(struct criterion_test_stats *stats)
{
    if (stats->test_status != CR_STATUS_SKIPPED || !stats->message)
        return;
    for (struct skipped *s = skipped; s < skipped + COUNT_OF(skipped); s++) {
        if (s->tests == 0 || !strcmp(s->reason, stats->message)) {
            (void)snprintf(s->reason, sizeof s->reason, "%s", stats->message);
            s->tests++;
            return;
        }
    }
}

// Criterion's own summary leaves skipped tests out.
ReportHook(POST_ALL)(struct criterion_global_stats *stats)
{
    (void)stats;
    for (size_t i = 0; i < COUNT_OF(skipped) && skipped[i].tests; i++)
        (void)fprintf(stderr, "[SKIP] %zu tests: %s\n", skipped[i].tests, skipped[i].reason);
}
