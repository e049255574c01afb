// Device memory that outlives the call that took it, and who keeps it alive.
//
// A block belongs either to one stream, in whose order it is taken and returned, or to graphs. A
// graph's block is taken on the side stream, and is returned only once no graph can touch it.
#ifndef RILL_ENV_HOLD_H
#define RILL_ENV_HOLD_H

#include "env/graph.h"

typedef struct rill_block rill_block;

// Takes a block for the context's stream, or for graphs if `state` says that it is capturing.
// Its first `zeroed` bytes are zero.
rill_status rill_block_take(const rill_context *context, const rill_stream_state *state,
                            size_t size, size_t zeroed, rill_block **out, rill_error *err);

// NULL and 0 for no block.
void *rill_block_data(const rill_block *block);
size_t rill_block_size(const rill_block *block);

rill_block *rill_block_share(rill_block *block);

// Has a block of graphs go back in the order of a stream, on which work that uses it may be queued.
void rill_block_follow(rill_block *block, const rill_stream_state *stream);

// The last drop queues the block for rill_release_queued(). Calls no CUDA. NULL is ignored.
void rill_block_drop(rill_block *block);

// Scratch that an earlier launch of this capture has finished with, or NULL. The caller shares it,
// and offers it again with rill_offer_scratch() once its own nodes are captured.
rill_block *rill_reuse_scratch(const rill_context *context, const rill_stream_state *capture,
                               size_t size);
void rill_offer_scratch(const rill_context *context, rill_block *scratch);

// Returns queued blocks to their resources: those of graphs, and those of the context's stream if
// it is not capturing.
void rill_release_queued(const rill_context *context, const rill_stream_state *state);

// Refuses a capturing stream, which waiting would break.
rill_status rill_wait_for_stream(const rill_context *context, rill_error *err);

#endif
