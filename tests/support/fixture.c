#include "fixture.h"

job scan_using(int memory_use)
{
    return with_policy(form_job(INCLUSIVE_SCAN), memory_use == SCRATCHY ? levels : small_tiles);
}

fixture *fixture_new(job j, size_t count)
{
    static u64 seed;
    fixture *f = scoped_bytes(sizeof *f);
    const problem p = plain_problem(&j, count, ++seed);
    f->args = stage(&f->trial, &j, &p);
    trial_reset(&f->trial);
    return f;
}

void fixture_launch(const fixture *f, rill_op *op)
{
    REQUIRE_OK(rill_launch(op, &f->args, last_error()));
}

void fixture_verify(const fixture *f, const char *label)
{
    trial_verify(&f->trial, label);
    trial_reset(&f->trial);
}

static void destroy_stream(void *env)
{
    rill_stream_destroy(env);
}

rill_env *scoped_stream(void)
{
    rill_env *env = scoped_bytes(sizeof *env);
    env->target = test_env()->target;
    REQUIRE_OK(rill_stream_create(env, last_error()));
    defer(destroy_stream, env);
    return env;
}
