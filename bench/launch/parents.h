// Kernels of one thread that launch other work. A failure shows as a wrong answer.
#ifndef BENCH_LAUNCH_PARENTS_H
#define BENCH_LAUNCH_PARENTS_H

#include "problems/job.h"

#include <cuda_runtime_api.h>
#include <rill/rill.h>

// What a kernel chooses of the chain's pipeline.
struct ChainArguments {
    u64 count;
    const void *keys, *values;
    void *keys_out, *values_out;
    u64 *count_out;
};

// These three must be captured.
void queue_graph_parent(rill_launcher *launcher, const rill_args &arguments);
void queue_graph_parent(rill_launcher *launcher, const ChainArguments &arguments);
void queue_graph_parent(cudaGraphExec_t child);

// How many of their launches have been refused so far. Waits for the stream.
u32 count_refused_graphs();

// An operation that `rill emit` has written from one of the descriptions in this folder.
struct Emitted {
    rill_status (*prepare)();
    size_t (*workspace)(u64 count);
    void (*queue_parent)(const rill_args &args);
};

constexpr u64 most_emitted_items = 1U << 24;
extern const Emitted dynamic_sum, dynamic_scan, dynamic_select, dynamic_reduce_by_key, dynamic_sort;

#endif
