#include "env/hold.h"

#include "env/fail.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>

struct rill_block {
    LIST_ENTRY(rill_block) link;
    rill_context context;
    rill_stream_state owner; // The stream, or the capture that first used it.
    rill_stream stream;      // That it was taken on.
    void *data;
    size_t size;
    unsigned sharers;
    void *last_user; // For scratch on offer: the node after which it is free.
};

LIST_HEAD(block_list, rill_block);

// CUDA's own thread takes this lock, so nothing that holds it calls CUDA or a resource.
static pthread_mutex_t lists_lock = PTHREAD_MUTEX_INITIALIZER;
static struct block_list held, queued;
static atomic_bool any_queued;

// Held while blocks are on their way back, so that rill_collect() misses none.
static pthread_mutex_t release_lock = PTHREAD_MUTEX_INITIALIZER;

static rill_status fill_block(rill_block *block, size_t zeroed, rill_error *err)
{
    const rill_context *context = &block->context;
    const rill_runtime *runtime = context->runtime;
    rill_status status = RILL_OK;
    if (block->owner.capturing)
        status = runtime->side_stream(context->facts.device, &block->stream, err);
    if (status == RILL_OK)
        status = rill_take_memory(context, block->stream, block->size, &block->data, err);
    if (status != RILL_OK)
        return status;
    if (zeroed > 0)
        status = runtime->zero(block->stream, block->data, zeroed, err);
    if (status == RILL_OK && block->owner.capturing)
        status = runtime->wait(block->stream, err);
    if (status != RILL_OK)
        rill_return_memory(context, block->stream, block->data, block->size);
    return status;
}

rill_status rill_block_take(const rill_context *context, const rill_stream_state *state,
                            size_t size, size_t zeroed, rill_block **out, rill_error *err)
{
    rill_block *block = malloc(sizeof *block);
    if (!block)
        return rill_no_host_memory(err);
    *block = (rill_block){ .context = *context,
                           .owner = *state,
                           .stream = context->env.stream,
                           .size = size,
                           .sharers = 1 };
    const rill_scope scope = context->runtime->enter(context->facts.device);
    const rill_status status = fill_block(block, zeroed, err);
    context->runtime->leave(scope);
    if (status != RILL_OK) {
        free(block);
        return status;
    }
    pthread_mutex_lock(&lists_lock);
    LIST_INSERT_HEAD(&held, block, link);
    pthread_mutex_unlock(&lists_lock);
    *out = block;
    return RILL_OK;
}

void *rill_block_data(const rill_block *block)
{
    return block ? block->data : NULL;
}

size_t rill_block_size(const rill_block *block)
{
    return block ? block->size : 0;
}

rill_block *rill_block_share(rill_block *block)
{
    pthread_mutex_lock(&lists_lock);
    if (block)
        block->sharers++;
    pthread_mutex_unlock(&lists_lock);
    return block;
}

void rill_block_follow(rill_block *block, const rill_stream_state *stream)
{
    pthread_mutex_lock(&lists_lock);
    block->owner = *stream;
    pthread_mutex_unlock(&lists_lock);
}

static void move_to(struct block_list *list, rill_block *block)
{
    LIST_REMOVE(block, link);
    LIST_INSERT_HEAD(list, block, link);
}

void rill_block_drop(rill_block *block)
{
    if (!block)
        return;
    pthread_mutex_lock(&lists_lock);
    if (--block->sharers == 0) {
        move_to(&queued, block);
        any_queued = true;
    }
    pthread_mutex_unlock(&lists_lock);
}

static void offer(rill_block *scratch, void *last_user)
{
    pthread_mutex_lock(&lists_lock);
    scratch->last_user = last_user;
    move_to(&held, scratch); // To the front, where the next search starts.
    pthread_mutex_unlock(&lists_lock);
}

rill_block *rill_reuse_scratch(const rill_context *context, const rill_stream_state *capture,
                               size_t size)
{
    rill_block *block = NULL;
    void *last_user = NULL;
    pthread_mutex_lock(&lists_lock);
    LIST_FOREACH(block, &held, link)
    {
        if (block->last_user && block->owner.id == capture->id && block->size >= size &&
            block->context.runtime == context->runtime &&
            block->context.env.memory == context->env.memory &&
            block->context.env.stream == context->env.stream) {
            last_user = block->last_user;
            block->last_user = NULL;
            block->sharers++;
            break;
        }
    }
    pthread_mutex_unlock(&lists_lock);
    if (!block || context->runtime->follows(context->env.stream, last_user))
        return block;
    offer(block, last_user);
    rill_block_drop(block);
    return NULL;
}

void rill_offer_scratch(const rill_context *context, rill_block *scratch)
{
    offer(scratch, context->runtime->last_node(context->env.stream));
}

// With no `context`, takes every queued block.
static void take_queued(const rill_context *context, const rill_stream_state *state,
                        struct block_list *taken)
{
    pthread_mutex_lock(&lists_lock);
    for (rill_block *block = LIST_FIRST(&queued), *next = NULL; block; block = next) {
        next = LIST_NEXT(block, link);
        const bool on_this_stream = context && !state->capturing && block->owner.id == state->id &&
                                    block->context.runtime == context->runtime;
        if (on_this_stream && !block->owner.capturing)
            block->stream = context->env.stream;
        if (!context || on_this_stream || block->owner.capturing)
            move_to(taken, block);
    }
    any_queued = !LIST_EMPTY(&queued);
    pthread_mutex_unlock(&lists_lock);
}

void rill_release_queued(const rill_context *context, const rill_stream_state *state)
{
    if (!any_queued)
        return;
    pthread_mutex_lock(&release_lock);
    struct block_list taken = { NULL };
    take_queued(context, state, &taken);
    for (rill_block *block = LIST_FIRST(&taken), *next = NULL; block; block = next) {
        next = LIST_NEXT(block, link);
        rill_return_memory(&block->context, block->stream, block->data, block->size);
        free(block);
    }
    pthread_mutex_unlock(&release_lock);
}

// A stream's block that is still queued could not be returned in that stream's order: the stream
// was capturing, or was another thread's. It may be gone by now, so wait for the whole device.
static rill_status settle(rill_block *block, rill_error *err)
{
    if (block->owner.capturing)
        return RILL_OK;
    const rill_runtime *runtime = block->context.runtime;
    const rill_scope scope = runtime->enter(block->context.facts.device);
    rill_status status = runtime->wait_for_device(err);
    if (status == RILL_OK)
        status = runtime->side_stream(block->context.facts.device, &block->stream, err);
    runtime->leave(scope);
    return status;
}

static size_t bytes_of(const struct block_list *list, const rill_memory *memory)
{
    size_t bytes = 0;
    const rill_block *block = NULL;
    LIST_FOREACH(block, list, link)
    bytes += !memory || block->context.env.memory == memory ? block->size : 0;
    return bytes;
}

rill_status rill_collect(const rill_memory *memory, size_t *held_bytes, rill_error *err)
{
    rill_status status = RILL_OK;
    pthread_mutex_lock(&release_lock);
    struct block_list taken = { NULL };
    take_queued(NULL, NULL, &taken);
    for (rill_block *block = LIST_FIRST(&taken), *next = NULL; block; block = next) {
        next = LIST_NEXT(block, link);
        if (status == RILL_OK)
            status = settle(block, err);
        LIST_REMOVE(block, link);
        if (status == RILL_OK) {
            rill_return_memory(&block->context, block->stream, block->data, block->size);
            free(block);
            continue;
        }
        pthread_mutex_lock(&lists_lock);
        LIST_INSERT_HEAD(&queued, block, link);
        any_queued = true;
        pthread_mutex_unlock(&lists_lock);
    }
    pthread_mutex_lock(&lists_lock);
    if (held_bytes)
        *held_bytes = bytes_of(&held, memory) + bytes_of(&queued, memory);
    pthread_mutex_unlock(&lists_lock);
    pthread_mutex_unlock(&release_lock);
    return status;
}

rill_status rill_wait_for_stream(const rill_context *context, rill_error *err)
{
    rill_stream_state state;
    rill_status status = context->runtime->inspect(context->env.stream, &state, err);
    if (status != RILL_OK)
        return status;
    if (state.capturing)
        return rill_refuse(err, "stream is recording, so it cannot be waited for");
    const rill_scope scope = context->runtime->enter(context->facts.device);
    status = context->runtime->wait(context->env.stream, err);
    context->runtime->leave(scope);
    rill_release_queued(context, &state);
    return status;
}
