// For tests of descriptions and arguments that are refused.
#ifndef TESTS_REFUSAL_H
#define TESTS_REFUSAL_H

#include "fixture.h"

typedef struct refusal {
    const char *word; // That the message must have.
    job job;
} refusal;

void expect_refusals(const refusal *cases, size_t count, rill_status want);

// A launch with good arguments, for a test to spoil in one way at a time.
typedef struct attempt {
    rill_op *op;
    fixture *fixture;
    rill_args args;
} attempt;

attempt attempt_with(job j, problem p);

// Nothing may be written. Afterwards the arguments are good again.
void expect_refused(attempt *a, rill_status want, const char *word);

#define REFUSES(a, field, value)                                                                   \
    ((a).args.field = (value), expect_refused(&(a), RILL_INVALID_ARGUMENT, #field))

static inline void *offset(const void *pointer, size_t bytes)
{
    return (u8 *)pointer + bytes;
}

#endif
