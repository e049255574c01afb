// What a graph needs for as long as it lives: shares in memory and in code.
#ifndef RILL_SRC_RUN_HOLDING_H
#define RILL_SRC_RUN_HOLDING_H

#include "env/hold.h"
#include "src/run/program.h"

// Any of them may be NULL.
typedef struct {
    rill_block *blocks[3];
    size_t program_count;
    rill_program *programs[];
} rill_holding;

// Holds nothing yet. NULL if there is no memory.
rill_holding *rill_new_holding(size_t program_count);

// Drops its shares and frees it, without calling CUDA. NULL is ignored.
void rill_release_holding(void *holding);

#endif
