// Processes that compile candidates into a cache folder of their own, ahead of the timing. Threads
// would not do: NVRTC parses one source at a time, and cannot be interrupted.
#ifndef RILL_TOOL_TUNE_COMPILERS_H
#define RILL_TOOL_TUNE_COMPILERS_H

#include "tool/tune/workloads.h"

enum {
    MOST_COMPILERS = 32
};

typedef struct {
    workload work;
    uint64_t max_count;
    rill_tiling tiling;
    rill_target target;
} compile_order;

// Call before any thread or CUDA call, since it forks. They end with this process, as the folder
// does, and this process's creates read that folder.
void start_compilers(uint32_t count);

// Waits for the compiler. RILL_BUSY means that it has been stopped.
rill_status compile_ahead(uint32_t compiler, const compile_order *order, rill_error *error);

// Safe in a signal handler.
void stop_compilers(void);

#endif
