#ifndef TESTS_STAGE_H
#define TESTS_STAGE_H

#include "problem.h"
#include "trial.h"

// Adds to `t` the problem's inputs and the reference's outputs, and gives the launch's arguments.
rill_args stage(trial *t, const job *j, const problem *p);

#endif
