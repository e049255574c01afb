// Streams, buffers and recordings that work alike on a GPU and on the CPU target. A program that
// runs only on a GPU can use CUDA's own calls instead.
#ifndef RILL_STREAM_H
#define RILL_STREAM_H

#include <rill/env.h>

// Makes a stream on the environment's target and stores it in `env->stream`. On a GPU it does not
// synchronise with the legacy default stream.
RILL_API rill_status rill_stream_create(rill_env *env, rill_error *err);

// Destroys a stream made by rill_stream_create() and clears `env->stream`. NULL is ignored.
RILL_API void rill_stream_destroy(rill_env *env);

// Waits for the work queued on the environment's stream.
RILL_API rill_status rill_stream_wait(const rill_env *env, rill_error *err);

// Takes `size` bytes, aligned to 256, from the environment's resource, in stream order. A size of
// zero gives NULL. This and rill_free() refuse a recording stream, unless the resource is
// capture-aware.
RILL_API rill_status rill_allocate(const rill_env *env, size_t size, void **out, rill_error *err);

// Returns a block from rill_allocate(), in stream order. NULL is ignored.
RILL_API rill_status rill_free(const rill_env *env, void *block, size_t size, rill_error *err);

// Queues a copy between any two of host and device memory. Wait before reading a host result.
RILL_API rill_status rill_copy(const rill_env *env, void *to, const void *from, size_t size,
                               rill_error *err);

// On a GPU, an instantiated CUDA graph. Its replays must not run at the same time.
typedef struct rill_recording rill_recording;

// Until rill_record_end(), launches and copies on the environment's stream are recorded and not
// run. The stream must not be NULL.
RILL_API rill_status rill_record_begin(const rill_env *env, rill_error *err);
RILL_API rill_status rill_record_end(const rill_env *env, rill_recording **out, rill_error *err);

// Queues the recorded work on the environment's stream.
RILL_API rill_status rill_replay(const rill_recording *recording, const rill_env *env,
                                 rill_error *err);

// Safe while a replay is in flight. NULL is ignored.
RILL_API void rill_recording_destroy(rill_recording *recording);

#endif
