#include "graphs/instance.h"

void rill_apply_links(const rill_pipeline *pipeline, const rill_step *step, const char *table)
{
    for (uint32_t k = step->links.first; k < step->links.end; k++) {
        const rill_link *link = &pipeline->links.items[k];
        const rill_symbol *symbol = &pipeline->symbols.items[link->symbol];
        const uint32_t other = pipeline->symbols.items[link->other_symbol].place;
        if (symbol->kind == RILL_VALUE)
            memcpy((char *)step->image + link->to, table + symbol->place, link->size);
        else
            rill_write_word(step->image, link->to,
                            rill_read_word(table, symbol->place) + rill_read_word(table, other) +
                                link->addend);
    }
}

static rill_status capture(rill_instance *self, const rill_step *step, rill_stream stream,
                           rill_error *err)
{
    if (!RILL_RESERVE(self->callbacks, 1))
        return rill_no_host_memory(err);
    rill_status status = self->graphs->begin_capture(stream, err);
    if (status != RILL_OK)
        return status;
    const rill_status reported = step->enqueue(step->image, stream);
    void *graph = NULL;
    status = self->graphs->end_capture(stream, &graph, err);
    if (status == RILL_OK)
        self->callbacks.items[self->callbacks.count++] = graph;
    if (reported != RILL_OK)
        return rill_fail(err, reported, "the callback gave \"%s\"", rill_status_name(reported));
    return status;
}

static rill_status run_callback(rill_instance *self, const rill_pipeline *pipeline,
                                const rill_step *step, rill_error *err)
{
    for (uint32_t k = step->links.first; k < step->links.end; k++) {
        const rill_symbol *symbol = &pipeline->symbols.items[pipeline->links.items[k].symbol];
        if (symbol->kind == RILL_BUFFER && rill_symbol_bytes(symbol) > 0 &&
            rill_read_word(self->table, symbol->place) == 0)
            return rill_refuse(err, "the buffer \"%s\" is NULL, expected it bound before the build",
                               symbol->name);
    }
    rill_apply_links(pipeline, step, self->table);
    rill_stream stream = NULL;
    rill_status status = self->context.runtime->create_stream(&stream, err);
    if (status != RILL_OK)
        return status;
    status = capture(self, step, stream, err);
    self->context.runtime->destroy_stream(stream);
    return status;
}

// To hold.c, this memory belongs to graphs and to no stream.
static const rill_stream_state for_graphs = { .capturing = true };

static rill_status fill_instance(rill_instance *self, const rill_pipeline *pipeline,
                                 size_t extra_bytes, rill_error *err)
{
    self->table = malloc(pipeline->table.count);
    if (!self->table)
        return rill_no_host_memory(err);
    memcpy(self->table, pipeline->table.items, pipeline->table.count);
    rill_release_queued(&self->context, &for_graphs);
    rill_status status =
        rill_block_take(&self->context, &for_graphs, pipeline->memory_bytes + extra_bytes,
                        pipeline->state_bytes, &self->memory, err);
    for (size_t k = 0; k < pipeline->symbols.count && status == RILL_OK; k++) {
        const rill_symbol *symbol = &pipeline->symbols.items[k];
        if (symbol->kind & (RILL_TEMPORARY | RILL_SCRATCH | RILL_STATE))
            rill_write_word(self->table, symbol->place,
                            (uintptr_t)rill_instance_address(self, symbol->offset));
    }
    for (size_t k = 0; k < pipeline->steps.count && status == RILL_OK; k++) {
        const rill_step *step = &pipeline->steps.items[k];
        if (step->kind == RILL_CALLBACK_STEP)
            status =
                rill_blame_named("step", step->name, run_callback(self, pipeline, step, err), err);
    }
    return status == RILL_OK ? self->graphs->create(&self->graph, err) : status;
}

rill_status rill_instance_create(rill_pipeline *pipeline, size_t extra_bytes, rill_instance **out,
                                 rill_error *err)
{
    rill_instance *self = calloc(1, sizeof *self);
    if (!self)
        return rill_no_host_memory(err);
    self->context = pipeline->context;
    self->graphs = pipeline->context.runtime->graphs;
    const rill_status status = fill_instance(self, pipeline, extra_bytes, err);
    if (status == RILL_OK)
        *out = self;
    else
        rill_instance_destroy(self);
    return status;
}

void rill_instance_destroy(rill_instance *self)
{
    if (!self)
        return;
    const rill_scope scope = self->context.runtime->enter(self->context.facts.device);
    if (self->executable)
        self->graphs->destroy_instance(self->executable);
    if (self->graph)
        self->graphs->destroy(self->graph);
    for (size_t k = 0; k < self->callbacks.count; k++)
        self->graphs->destroy(self->callbacks.items[k]);
    self->context.runtime->leave(scope);
    rill_release_holding(self->held);
    rill_block_drop(self->memory);
    rill_stream_state stream;
    const bool knows_stream =
        self->follows_stream &&
        self->context.runtime->inspect(self->context.env.stream, &stream, NULL) == RILL_OK;
    rill_release_queued(&self->context, knows_stream ? &stream : &for_graphs);
    rill_free_nodes(&self->nodes);
    free(self->callbacks.items);
    free(self->table);
    free(self);
}
