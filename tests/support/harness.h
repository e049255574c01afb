// Runs operations on every launch path and compares them with the reference, bit for bit.
//
// A new launch path is a row in paths.c. A new primitive is a case in job.c, a loop in reference.c
// and a row in forms.c.
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "axes.h"
#include "bins.h"
#include "forms.h"
#include "lengths.h"
#include "reference.h"
#include "scope.h"
#include "stage.h"
#include "suite.h"

// A job that is built for the test's target.
typedef struct subject {
    job job;
    const char *name;
    rill_op *op;
    u64 trials;
    size_t emitted; // As in a launch.
    bool failed;    // Later trials are left out, since they would say the same again.
} subject;

// Lives until the scope closes. On the CPU target, subjects differ in architecture.
subject *build(job j);

// As build(), but the CPU target has an H100's shared memory.
subject *build_for_hopper(job j);

// For an NVRTC test, under any policy.
void compile_for_each_gpu(job j);

// As build(), for a job that also runs by dynamic parallelism.
subject *build_emitted(size_t number);

// As build(), but on a GPU, where compiling is quick and sizes are real, with the tuned policy.
subject *build_tuned_on_gpu(job j);

// Launches on each path, twice if the path replays, and verifies the trial after every run.
void check_trial(subject *s, trial *t, rill_args args, const char *label);

void check_problem(subject *s, const problem *p);
void check_random(subject *s, size_t count);

// Random problems of the sizes around a warp and around 1, 2 and 32 tiles, up to `largest`.
void check_sizes(subject *s, size_t largest);

// For a job with a shape: `each` random problems of `largest` items, of a fifth of that, and so on.
void check_shapes(subject *s, size_t largest, int each);

// For a job that orders: a problem of each distribution.
void check_distributions(subject *s, size_t count, size_t other_count);

// For a job with segments: a problem of each spread, with each disorder that the job allows in
// turn.
void check_spreads(subject *s, size_t count);

// For a scan or a sort, whose output is then unspecified: only that may change.
void check_overlaps(subject *s);

// A few sizes under the job's policy, and on a GPU also more under the tuned one.
void check_job(job j);

// A form at every tile edge, under RILL_TILES, RILL_LEVELS and each tuned policy.
void check_form(form f);

// The same for a form that has a shape, with many random ones in place of the tile edges.
void check_shaped_form(form f);

// For cases whose answer is written out. The reference must give those columns of `want` that are
// present, and the subject must match the reference.
void check_known(subject *s, problem p, answer want);

// Items in a tile at this count. RILL_LEVELS counts a block's threads.
size_t tile_size(const subject *s, u64 count);

#endif
