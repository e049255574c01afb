// The ways in which a launch can reach the test's target.
#ifndef TESTS_PATHS_H
#define TESTS_PATHS_H

#include "trial.h"

#include <cuda_runtime_api.h>

typedef struct launch {
    rill_op *op;
    rill_args args;
    trial *trial;
    u64 number;     // Among its subject's trials.
    size_t emitted; // One more than the number of the emitted job that `op` is, or 0.
    bool has_count; // The operation takes `args.count`.
    void *prepared; // The path's own, until the scope closes.
    u32 own_flag;   // The overflow bits that went to a flag of the path's.
} launch;

typedef struct path {
    const char *name;
    rill_target_kind target;
    void (*prepare)(launch *l); // Runs nothing. NULL if each run is a launch from the host.
    void (*run)(launch *l);     // Queues the work on the test's stream.
    // Set for a path that provides the scratch itself: whether it takes this launch.
    bool (*takes)(const launch *l);
} path;

// The target's path after `previous`, or its first after NULL. NULL after the last.
const path *next_path(const path *previous);

enum {
    CAPTURE_MODES = 3
};
extern const enum cudaStreamCaptureMode capture_modes[CAPTURE_MODES];

// Destroys the graph, and gives an instance that lives until the scope closes.
cudaGraphExec_t instantiate(cudaGraph_t graph);
cudaGraphExec_t finish_capture(cudaStream_t stream);

// Ends the recording on the environment's stream. It lives until the scope closes.
rill_recording *finish_recording(const rill_env *env);
void replay_on_test_stream(const rill_recording *recording);

#endif
