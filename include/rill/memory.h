// Memory resources. rill takes device memory from the environment's resource and nowhere else.
#ifndef RILL_MEMORY_H
#define RILL_MEMORY_H

#include <rill/env.h>

// Both callbacks are stream-ordered: a block is first used by work queued on `stream` after
// `allocate`, and may be in use by work queued on `stream` before `release`. They may be called
// from any thread that calls rill, and must not call rill's operations themselves.
struct rill_memory {
    // Returns NULL when out of memory. The contents may be anything.
    void *(*allocate)(void *context, size_t size, size_t alignment, rill_stream stream);
    void (*release)(void *context, void *block, size_t size, size_t alignment, rill_stream stream);
    void *context;
    // Set this if the resource keeps what it gives a capturing stream valid for the graph's life.
    // Otherwise rill never calls it with a capturing stream.
    bool capture_aware;
};

// A resource that hands out pieces of `buffer`, which is memory of the environment's target and
// stays the caller's. It reuses released pieces, across streams too.
RILL_API rill_status rill_arena_create(const rill_env *env, void *buffer, size_t size,
                                       rill_memory **out, rill_error *err);

// A resource that passes requests to the environment's, counts them, and fails any that would
// bring the bytes in use above `cap`. Pass SIZE_MAX to count only.
RILL_API rill_status rill_meter_create(const rill_env *env, size_t cap, rill_memory **out,
                                       rill_error *err);

typedef struct rill_usage {
    size_t bytes;         // In use now.
    size_t peak_bytes;    // The most that was in use at once.
    uint64_t allocations; // Requests granted so far.
} rill_usage;

RILL_API rill_status rill_meter_usage(const rill_memory *memory, rill_usage *out, rill_error *err);

// Destroys an arena or a meter. Any other resource, or NULL, is ignored.
RILL_API void rill_memory_destroy(rill_memory *memory);

// Returns to their resources the blocks whose graphs and operations are gone. Other calls do that
// in passing; make this one before tearing down a resource. It may wait for the device, so do not
// make it during a capture. `held_bytes`, if given, gets the bytes that live operations and graphs
// still hold of `memory`, or of all resources if `memory` is NULL.
//
// CUDA reports a destroyed graph from a thread of its own, a moment after the destroying call.
RILL_API rill_status rill_collect(const rill_memory *memory, size_t *held_bytes, rill_error *err);

#endif
