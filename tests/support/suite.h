// Declares tests. Criterion runs each in a process of its own, and a process uses one target, so a
// test that applies to several targets is registered once for each.
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <criterion/criterion.h>
#include <rill/rill.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void run_test(rill_target_kind target, void (*body)(void));

#define TEST_BODY(suite, name) static void suite##_##name##_body(void)
#define TEST_ON(target, suffix, suite, name)                                                       \
    Test(suite, name##suffix, .timeout = 150)                                                      \
    {                                                                                              \
        run_test(target, suite##_##name##_body);                                                   \
    }                                                                                              \
    TEST_BODY(suite, name)

#define CPU_TEST(suite, name)                                                                      \
    TEST_BODY(suite, name);                                                                        \
    TEST_ON(RILL_CPU, _on_cpu, suite, name)

#define GPU_TEST(suite, name)                                                                      \
    TEST_BODY(suite, name);                                                                        \
    TEST_ON(RILL_CUDA, _on_gpu, suite, name)

#define NVRTC_TEST(suite, name)                                                                    \
    TEST_BODY(suite, name);                                                                        \
    TEST_ON(RILL_COMPILE_ONLY, _in_nvrtc, suite, name)

// Runs on the CPU target and on the GPU.
#define TARGET_TEST(suite, name)                                                                   \
    CPU_TEST(suite, name);                                                                         \
    TEST_ON(RILL_CUDA, _on_gpu, suite, name)

// The same for a test that launches only through trials. Where there is no GPU, a third run
// compiles its subjects, the tuned ones for several GPUs, and launches nothing.
#define PATH_TEST(suite, name)                                                                     \
    TARGET_TEST(suite, name);                                                                      \
    TEST_ON(RILL_COMPILE_ONLY, _in_nvrtc, suite, name)

// The running test's target, with a stream of its own if the target can launch.
const rill_env *test_env(void);
bool on_gpu(void);
bool can_launch(void);

// Where checked calls put their message. Each thread has its own.
rill_error *last_error(void);

void require_ok(rill_status status, const char *call);
void require_cuda(int error, const char *call);
#define REQUIRE_OK(call) require_ok(call, #call)
#define REQUIRE_CUDA(call) require_cuda(call, #call)

// Expects a call that was given last_error() to have failed with `want`, and to mention `word`.
void expect_refusal(rill_status got, rill_status want, const char *word);

#endif
