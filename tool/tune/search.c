#include "tool/tune/search.h"

#include "tool/tune/compilers.h"
#include "tool/tune/stopwatch.h"

#include <err.h>
#include <inttypes.h>
#include <math.h>

enum {
    MOST_TRIED = 24,
    CLIMBING_STRIDE = 2 // The other probes are first seen when the winner is confirmed.
};

// A gain is the default's time over a candidate's.
static const double clear_gain = 1.03, tolerated_gain = 0.97, hopeless_gain = 0.85;
static const double step_up = 1.015; // What a candidate must add to the best gain so far.

// Each doubles or halves so often.
static const struct move {
    int threads, items, prefetch;
} moves[] = { { 0, 1, 0 },  { 0, -1, 0 }, { -1, 0, 0 }, { 1, 0, 0 },
              { -1, 1, 0 }, { 1, -1, 0 }, { 0, 0, -1 }, { 0, 0, 1 } };

typedef struct {
    rill_tiling tiling;
    rill_op *op;
    double microseconds[PROBES];
    uint64_t digests[PROBES];
} candidate;

typedef struct {
    testbed *bed;
    uint32_t compiler;
    const rung *tuned;
    candidate usual, best;
    double best_gain;
    rill_tiling seen[MOST_TRIED];
    finding found;
} climb;

rill_label name_rung(const rung *self)
{
    const rill_table_key *key = &self->key;
    return rill_format("%s, %u+%u bytes, %s", key->form, key->key_bytes, key->value_bytes,
                       key->max_count == RILL_MAX_COUNT
                           ? "the largest"
                           : rill_format("up to %" PRIu64, key->max_count).text);
}

rill_label name_tiling(rill_tiling tiling)
{
    return rill_format(
        "%ux%u%s", tiling.threads, tiling.items,
        tiling.prefetch_kib > 0 ? rill_format(" (%d KiB ahead)", tiling.prefetch_kib).text : "");
}

static void report(climb *self, rill_tiling tiling, const char *fault)
{
    warnx("%s: %s: %s", name_rung(self->tuned).text, name_tiling(tiling).text, fault);
    self->found.faulty++;
}

// After a kernel's fault, CUDA fails every call.
static void require(climb *self, rill_tiling tiling, rill_status status, const rill_error *error)
{
    if (status == RILL_OK)
        return;
    report(self, tiling, error->message);
    exit(EXIT_FAILURE);
}

static void measure(climb *self, candidate *tried, uint32_t probe)
{
    workspace *space = &self->bed->space;
    const problem posed = self->tuned->probes[probe];
    rill_args args;
    rill_error error;
    rill_status status = pose(space, &self->tuned->shape, posed, &args, &error);
    if (status == RILL_OK)
        status = time_launch(tried->op, &args, input_bytes(self->tuned, posed.count),
                             &tried->microseconds[probe], &error);
    if (status == RILL_OK)
        status = digest_outputs(space, &tried->digests[probe], &error);
    require(self, tried->tiling, status, &error);
}

// No policy may change a result's bits, so the default's are the answer.
static bool is_right(climb *self, const candidate *tried, uint32_t probe)
{
    if (tried->digests[probe] == self->usual.digests[probe])
        return true;
    report(self, tried->tiling,
           rill_format("WRONG: its answer for %" PRIu64 " items is not the default's",
                       self->tuned->probes[probe].count)
               .text);
    return false;
}

typedef struct {
    double mean, least; // Both 0 if it is wrong or hopeless.
    uint32_t clear_count;
} gains;

// With a stride of 1, the default is measured again beside the candidate.
static gains compare(climb *self, candidate *tried, uint32_t stride)
{
    gains all = { 1, INFINITY, 0 };
    uint32_t count = 0;
    for (uint32_t k = 0; k < PROBES; k += stride, count++) {
        if (stride == 1)
            measure(self, &self->usual, k);
        measure(self, tried, k);
        const double gain = self->usual.microseconds[k] / tried->microseconds[k];
        if (!is_right(self, tried, k) || gain < hopeless_gain)
            return (gains){ 0, 0, 0 };
        all = (gains){ all.mean * gain, fmin(all.least, gain),
                       all.clear_count + (gain >= clear_gain) };
    }
    all.mean = pow(all.mean, 1.0 / count);
    return all;
}

// False if the tiling has been seen, or there is no more to be had of this search.
static bool compile(climb *self, rill_tiling tiling)
{
    finding *found = &self->found;
    for (uint32_t k = 0; k < found->tried; k++)
        if (memcmp(&self->seen[k], &tiling, sizeof tiling) == 0)
            return false;
    if (!found->is_whole || found->tried == MOST_TRIED)
        return false;
    self->seen[found->tried++] = tiling;
    const bool on_cpu = self->bed->space.env.target.kind == RILL_CPU;
    const compile_order order = { self->tuned->work,
                                  self->tuned->key.max_count,
                                  tiling,
                                  { on_cpu ? RILL_CPU : RILL_COMPILE_ONLY,
                                    .architecture = self->bed->facts.architecture } };
    rill_error error;
    const rill_status status = compile_ahead(self->compiler, &order, &error);
    if (status == RILL_COMPILE_FAILED)
        report(self, tiling, error.message);
    found->is_whole = status != RILL_BUSY;
    // A GPU that RILL_COMPILE_ONLY does not know is left to the create.
    return status != RILL_BUSY && status != RILL_COMPILE_FAILED;
}

static candidate create(climb *self, rill_tiling tiling)
{
    candidate made = { .tiling = tiling };
    rill_error error;
    const rill_status status = create_workload(self->tuned->work, self->tuned->key.max_count,
                                               tiling, &self->bed->space.env, &made.op, &error);
    require(self, tiling, status, &error);
    return made;
}

// Returns whether it is the new best.
static bool try_tiling(climb *self, rill_tiling tiling)
{
    if (!is_worth_trying(self->tuned, &self->bed->facts, tiling) || !compile(self, tiling))
        return false;
    pthread_mutex_lock(&self->bed->lock);
    candidate tried = create(self, tiling);
    const gains gain = compare(self, &tried, CLIMBING_STRIDE);
    const bool is_best = gain.mean > self->best_gain * step_up && gain.least >= tolerated_gain;
    rill_op_destroy(is_best ? self->best.op : tried.op);
    pthread_mutex_unlock(&self->bed->lock);
    if (is_best) {
        self->best = tried;
        self->best_gain = gain.mean;
    }
    return is_best;
}

static rill_tiling moved(rill_tiling from, const struct move *by)
{
    const int32_t kib = from.prefetch_kib;
    return (rill_tiling){ (uint32_t)ldexp(from.threads, by->threads),
                          (uint32_t)ldexp(from.items, by->items),
                          kib > 0 ? (int32_t)fmax(ldexp(kib, by->prefetch), 1) : kib };
}

static void ascend(climb *self)
{
    (void)try_tiling(self, self->tuned->shipped);
    for (size_t k = 0, failures = 0; failures < COUNT_OF(moves);) {
        const bool has_risen =
            try_tiling(self, moved(self->best.tiling, &moves[k % COUNT_OF(moves)]));
        failures = has_risen ? 0 : failures + 1;
        k += !has_risen;
    }
}

static double mean_microseconds(const candidate *self, uint32_t stride)
{
    double product = 1;
    for (uint32_t k = 0; k < PROBES; k += stride)
        product *= self->microseconds[k];
    return pow(product, 1.0 / (double)rill_divide_up(PROBES, stride));
}

// The best of many timings flatters, so the winner must win again.
static void confirm(climb *self)
{
    finding *found = &self->found;
    found->default_us = mean_microseconds(&self->usual, CLIMBING_STRIDE);
    if (!self->best.op)
        return;
    const gains gain = compare(self, &self->best, 1);
    found->is_better =
        gain.mean >= clear_gain && gain.clear_count > 1 && gain.least >= tolerated_gain;
    if (!found->is_better)
        return;
    found->best = self->best.tiling;
    found->default_us = mean_microseconds(&self->usual, 1);
    found->best_us = found->default_us / gain.mean;
    found->least_gain = gain.least;
}

finding search(testbed *bed, uint32_t compiler, const rung *tuned)
{
    climb self = { bed,
                   compiler,
                   tuned,
                   .best.tiling = tuned->by_default,
                   .best_gain = 1,
                   .found.is_whole = true };
    if (!compile(&self, tuned->by_default))
        return (finding){ .faulty = self.found.faulty };
    pthread_mutex_lock(&bed->lock);
    self.usual = create(&self, tuned->by_default);
    for (uint32_t k = 0; k < PROBES; k += CLIMBING_STRIDE)
        measure(&self, &self.usual, k);
    pthread_mutex_unlock(&bed->lock);

    ascend(&self);

    pthread_mutex_lock(&bed->lock);
    confirm(&self);
    rill_op_destroy(self.usual.op);
    rill_op_destroy(self.best.op);
    pthread_mutex_unlock(&bed->lock);
    return self.found;
}
