#include "support/fixture.h"
#include "support/spy.h"

#include <string.h>

TARGET_TEST(environment, answers_queries)
{
    rill_facts facts;
    REQUIRE_OK(rill_env_facts(test_env(), &facts, last_error()));
    cr_expect(on_gpu() ? facts.device >= 0 : facts.device == -1);
    cr_expect((strstr(facts.name, "CPU target") == NULL) == on_gpu(), "%s", facts.name);
    cr_expect(facts.architecture >= 75 && facts.multiprocessors > 0 && facts.memory_bytes > 0);
    cr_expect(facts.shared_bytes_per_block <= facts.shared_bytes_per_multiprocessor);

    const rill_memory *memory = NULL;
    REQUIRE_OK(rill_env_memory(test_env(), &memory, last_error()));
    const job j = form_job(SUM);
    const rill_op *op = scoped_op(&j, test_env());
    const rill_env env = rill_op_env(op);
    cr_expect(memory && env.memory == memory && env.stream == test_env()->stream);
    cr_expect(env.determinism == RILL_RUN_TO_RUN && rill_op_determinism(op) == RILL_GPU_TO_GPU);
}

CPU_TEST(environment, imagines_other_gpus)
{
    rill_facts facts;
    rill_env env = { .target.kind = RILL_COMPILE_ONLY };
    REQUIRE_OK(rill_env_facts(&env, &facts, last_error()));
    cr_expect(facts.architecture == 90 && facts.multiprocessors == 132 && facts.memory_bytes == 0);

    env.target = (rill_target){ RILL_CPU, .architecture = 75, .multiprocessors = 5 };
    REQUIRE_OK(rill_env_facts(&env, &facts, last_error()));
    cr_expect_str_eq(facts.name, "CPU target (sm_75)");
    cr_expect(facts.multiprocessors == 5 && facts.shared_bytes_per_block == 64 * 1024);
}

CPU_TEST(environment, never_falls_back_to_the_cpu_target)
{
    rill_facts facts;
    const rill_status found = rill_env_facts(NULL, &facts, last_error());
    cr_assert(found == RILL_NO_DEVICE || (found == RILL_OK && facts.device >= 0));
    rill_op *op = NULL;
    const job j = form_job(COPY);
    cr_expect(job_create(&j, NULL, &op, last_error()) == found, "%s", last_error()->message);
    rill_op_destroy(op);
}

CPU_TEST(environment, refuses_bad_fields)
{
    const rill_memory incomplete = { 0 };
    const struct {
        const char *word;
        rill_env env;
    } cases[] = {
        { "kind", { .target.kind = (rill_target_kind)9 } },
        { "architecture", { .target = { RILL_CPU, .architecture = 70 } } },
        { "multiprocessors", { .target = { RILL_CPU, .multiprocessors = UINT32_MAX } } },
        { "seed", { .target = { RILL_CUDA, .seed = 1 } } },
        { "determinism", { .determinism = (rill_determinism)2, .target.kind = RILL_CPU } },
        { "allocate", { .memory = &incomplete, .target.kind = RILL_CPU } },
    };
    const job j = form_job(SUM);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rill_op *op = NULL;
        expect_refusal(job_create(&j, &cases[i].env, &op, last_error()), RILL_INVALID_ARGUMENT,
                       cases[i].word);
    }
}

NVRTC_TEST(environment, compile_only_cannot_launch)
{
    const job j = form_job(COPY);
    expect_refusal(rill_launch(scoped_op(&j, test_env()), &(rill_args){ 0 }, last_error()),
                   RILL_INVALID_ARGUMENT, "RILL_COMPILE_ONLY");
}

TARGET_TEST(environment, a_copy_uses_its_own_stream_and_memory)
{
    spy *s = spy_new();
    rill_env env = *scoped_stream();
    env.memory = &s->memory;
    for (int use = 0; use < MEMORY_USES; use++) {
        const job j = scan_using(use);
        const scope original = scope_open();
        const rill_op *op = scoped_op(&j, test_env());
        const rill_cache_stats before = rill_cache_get_stats();
        rill_op *copy = NULL;
        REQUIRE_OK(rill_op_copy(op, &env, &copy, last_error()));
        cr_expect(rill_cache_get_stats().compiled == before.compiled);
        cr_expect(rill_cache_get_stats().from_disk == before.from_disk);
        scope_close(original);
        rill_cache_trim();

        const size_t grants = s->grants;
        const fixture *f = fixture_new(j, 3000);
        fixture_launch(f, copy);
        REQUIRE_OK(rill_stream_wait(&env, last_error()));
        fixture_verify(f, "the copy");
        cr_expect(s->grants > grants && rill_op_env(copy).stream == env.stream);
        rill_op_destroy(copy);
    }
}

CPU_TEST(environment, a_copy_keeps_to_its_target_and_its_promise)
{
    const job j = form_job(SELECT_UNORDERED);
    const rill_op *op = scoped_op(&j, test_env());
    rill_op *copy = NULL;
    expect_refusal(rill_op_copy(op, test_env(), &copy, last_error()), RILL_UNSUPPORTED_DETERMINISM,
                   "unordered");

    rill_env env = rill_op_env(op);
    env.target.architecture = 75;
    expect_refusal(rill_op_copy(op, &env, &copy, last_error()), RILL_INVALID_ARGUMENT, "target");
    env = (rill_env){ .determinism = RILL_NOT_GUARANTEED, .target.kind = RILL_COMPILE_ONLY };
    expect_refusal(rill_op_copy(op, &env, &copy, last_error()), RILL_INVALID_ARGUMENT, "target");
    cr_expect(copy == NULL);
}
