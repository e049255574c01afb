#include "refusal.h"

void expect_refusals(const refusal *cases, size_t count, rill_status want)
{
    for (const refusal *c = cases; c < cases + count; c++) {
        rill_op *op = scoped_bytes(1);
        expect_refusal(job_create(&c->job, test_env(), &op, last_error()), want, c->word);
        cr_expect(op == NULL, "an operation came back despite `%s`", c->word);
    }
}

attempt attempt_with(job j, problem p)
{
    fixture *f = scoped_bytes(sizeof *f);
    f->args = stage(&f->trial, &j, &p);
    trial_reset(&f->trial);
    return (attempt){ scoped_op(&j, test_env()), f, f->args };
}

void expect_refused(attempt *a, rill_status want, const char *word)
{
    expect_refusal(rill_launch(a->op, &a->args, last_error()), want, word);
    trial_verify_untouched(&a->fixture->trial, word);
    a->args = a->fixture->args;
}
