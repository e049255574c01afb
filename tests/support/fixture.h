// For tests of what surrounds a launch, which queue the work themselves.
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include "harness.h"

// A scan that keeps state between launches, and one that needs bulk scratch.
enum {
    STATEFUL,
    SCRATCHY,
    MEMORY_USES
};
job scan_using(int memory_use);

typedef struct fixture {
    trial trial;
    rill_args args;
} fixture;

// A random problem for `j`, staged and ready to launch. Each differs from the last.
fixture *fixture_new(job j, size_t count);

void fixture_launch(const fixture *f, rill_op *op);

// Verifies, then makes ready for another launch.
void fixture_verify(const fixture *f, const char *label);

// A copy of the test's environment with another stream, until the scope closes.
rill_env *scoped_stream(void);

#endif
