// An instance gives a planned pipeline memory, and makes graph nodes that use it.
#ifndef RILL_GRAPHS_INSTANCE_H
#define RILL_GRAPHS_INSTANCE_H

#include "graphs/helper.h"
#include "src/run/holding.h"

// The nodes that a pipeline has become in one graph.
typedef struct {
    RILL_LIST(void *) all;
    uint32_t *first;        // Of each step's, and then their count.
    RILL_LIST(void *) ends; // That nothing follows.
    bool ends_are_kernels;
} rill_nodes;

struct rill_instance {
    rill_context context;
    const rill_graphs *graphs;
    rill_block *memory;
    char *table;                 // The pipeline's, with the addresses in `memory`.
    RILL_LIST(void *) callbacks; // The graph that each has captured.
    void *graph, *executable;    // For its owner to fill and instantiate.
    rill_nodes nodes;
    rill_holding *held;  // For `graph`, unless that holds it itself.
    bool follows_stream; // `executable` has been launched, and `memory` knows it.
};

// The memory has `extra_bytes` more, from the pipeline's `memory_bytes` on.
rill_status rill_instance_create(rill_pipeline *pipeline, size_t extra_bytes, rill_instance **out,
                                 rill_error *err);
void rill_instance_destroy(rill_instance *self);

static inline char *rill_instance_address(const rill_instance *self, uint64_t offset)
{
    return (char *)rill_block_data(self->memory) + offset;
}

// The overflow flag is the first of the state.
static inline void *rill_flag_of(const rill_instance *self)
{
    return rill_instance_address(self, 0);
}

// Fills in the step's image from a table.
void rill_apply_links(const rill_pipeline *pipeline, const rill_step *step, const char *table);

// Visits the work of each kernel node of a step, whose links are applied. `call` is NULL for a
// user's kernel.
typedef rill_status rill_work_visitor(void *context, const rill_node_work *work,
                                      const rill_call *call, rill_error *err);
rill_status rill_visit_kernels(const rill_pipeline *pipeline, const rill_step *step,
                               rill_work_visitor *visit, void *context, rill_error *err);

typedef struct {
    void *graph;
    rill_dependencies after;
    // If set, the steps run one at a time and add their times here. Two more follow theirs.
    rl_timing *timings;
} rill_destination;

// Adds the pipeline's nodes to a graph, which then keeps the memory and the code alive. Release
// `out` even after a failure.
rill_status rill_lower(rill_pipeline *pipeline, rill_instance *instance, const rill_destination *to,
                       rill_nodes *out, rill_error *err);
void rill_free_nodes(const rill_nodes *nodes);

static inline rill_dependencies rill_ends_of(const rill_nodes *nodes)
{
    return (rill_dependencies){ nodes->ends.items, nodes->ends.count, nodes->ends_are_kernels };
}

// Adds a node of kernels/graph_nodes.h, which runs `count` times.
rill_status rill_add_helper_node(rill_pipeline *pipeline, rill_helper_kind kind, uint64_t count,
                                 const void *state, void *graph, rill_dependencies after,
                                 void **out, rill_error *err);

// Builds the pipeline unless that is done, and brings its graph up to date with its bindings, which
// must be fit for a launch. Call with the lock held.
rill_status rill_make_ready(rill_pipeline *self, rill_error *err);

// Refuses buffers that are unbound or misaligned, or that overlap one that is written. Those for
// whose symbol `skipped`, if given, is true are left out.
rill_status rill_check_buffers(const rill_pipeline *self, const bool *skipped, rill_error *err);

// Refuses to change a symbol that a callback was given.
rill_status rill_check_changeable(const rill_pipeline *self, const rill_symbol *symbol,
                                  rill_error *err);

#endif
