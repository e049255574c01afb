// The CUDA runtime's dealings with stream capture and graphs. env/target.h describes each.
#ifndef RILL_ENV_CUDA_CAPTURE_H
#define RILL_ENV_CUDA_CAPTURE_H

#include "env/target.h"

rill_status rill_cuda_inspect(rill_stream stream, rill_stream_state *out, rill_error *err);
rill_status rill_cuda_tie(const rill_stream_state *capture, void (*release)(void *), void *context,
                          rill_error *err);
void *rill_cuda_last_node(rill_stream stream);
bool rill_cuda_follows(rill_stream stream, void *node);
rill_status rill_cuda_begin_recording(rill_stream stream, rill_error *err);
rill_status rill_cuda_end_recording(rill_stream stream, void **out, rill_error *err);
rill_status rill_cuda_replay(void *recording, rill_stream stream, rill_error *err);
void rill_cuda_destroy_recording(void *recording);

#endif
