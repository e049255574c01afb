// Finds the best tiling for a rung: it tries the default's neighbours, and climbs while that pays.
#ifndef RILL_TOOL_TUNE_SEARCH_H
#define RILL_TOOL_TUNE_SEARCH_H

#include "tool/tune/rungs.h"

#include <pthread.h>

// What searches share. They compile side by side, and take turns at the rest.
typedef struct {
    pthread_mutex_t lock;
    workspace space;
    rill_facts facts;
} testbed;

typedef struct {
    bool is_whole;  // Or else the compiler was stopped first.
    bool is_better; // Than the default, beyond doubt.
    rill_tiling best;
    uint32_t tried, faulty;     // Candidates. Each fault has been reported.
    double default_us, best_us; // Geometric means over the probes.
    double least_gain;          // At any one probe.
} finding;

// Ends the process if the GPU fails.
finding search(testbed *bed, uint32_t compiler, const rung *tuned);

rill_label name_rung(const rung *self);
rill_label name_tiling(rill_tiling tiling);

#endif
