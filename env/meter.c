// A memory resource that counts and caps another.
#include "env/fail.h"
#include "env/target.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    rill_memory memory;
    const rill_memory *upstream;
    size_t cap;
    pthread_mutex_t lock;
    rill_usage usage;
} meter;

static void *meter_allocate(void *context, size_t size, size_t alignment, rill_stream stream)
{
    meter *self = context;
    void *block = NULL;
    pthread_mutex_lock(&self->lock);
    if (size <= self->cap - self->usage.bytes)
        block = self->upstream->allocate(self->upstream->context, size, alignment, stream);
    if (block) {
        self->usage.allocations++;
        self->usage.bytes += size;
        if (self->usage.bytes > self->usage.peak_bytes)
            self->usage.peak_bytes = self->usage.bytes;
    }
    pthread_mutex_unlock(&self->lock);
    return block;
}

static void meter_release(void *context, void *block, size_t size, size_t alignment,
                          rill_stream stream)
{
    meter *self = context;
    pthread_mutex_lock(&self->lock);
    self->upstream->release(self->upstream->context, block, size, alignment, stream);
    self->usage.bytes -= size;
    pthread_mutex_unlock(&self->lock);
}

bool rill_destroy_meter(rill_memory *memory)
{
    if (memory->allocate != meter_allocate)
        return false;
    meter *self = memory->context;
    pthread_mutex_destroy(&self->lock);
    free(self);
    return true;
}

rill_status rill_meter_create(const rill_env *env, size_t cap, rill_memory **out, rill_error *err)
{
    if (!out)
        return rill_refuse_null(err, "out");
    *out = NULL;
    const rill_memory *upstream = NULL;
    const rill_status status = rill_env_memory(env, &upstream, err);
    if (status != RILL_OK)
        return status;
    meter *self = malloc(sizeof *self);
    if (!self)
        return rill_no_host_memory(err);
    *self = (meter){
        .memory = { meter_allocate, meter_release, self, upstream->capture_aware },
        .upstream = upstream,
        .cap = cap,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    *out = &self->memory;
    return RILL_OK;
}

rill_status rill_meter_usage(const rill_memory *memory, rill_usage *out, rill_error *err)
{
    if (!memory || memory->allocate != meter_allocate)
        return rill_refuse(err, "meter is not a resource from rill_meter_create()");
    if (!out)
        return rill_refuse_null(err, "out");
    meter *self = memory->context;
    pthread_mutex_lock(&self->lock);
    *out = self->usage;
    pthread_mutex_unlock(&self->lock);
    return RILL_OK;
}
