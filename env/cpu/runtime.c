// The runtime of the CPU target. Work runs as it is queued, unless its stream is recording.
#include "env/cpu/code.h"
#include "env/cpu/machine.h"
#include "env/fail.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct step {
    struct step *next;
    enum {
        LAUNCH,
        COPY,
        TIE
    } kind;
    void *to; // Or the context of `release`.
    const void *from;
    size_t size;
    void (*release)(void *);
    rill_kernel_launch launch; // Points to the members below.
    rill_kernel kernel;
    rill_facts facts;
    _Alignas(RILL_BLOCK_ALIGNMENT) char params[RILL_MAX_PARAMS_BYTES];
} step;

typedef struct {
    uint64_t id;
    step *first, *last;
} recording;

typedef struct {
    uint64_t id;
    recording *recording;
} cpu_stream;

static atomic_uint_least64_t last_id;

static recording *recording_of(rill_stream stream)
{
    return stream ? ((cpu_stream *)stream)->recording : NULL;
}

static step *add_step(recording *self)
{
    step *added = aligned_alloc(_Alignof(step), sizeof *added);
    if (!added)
        return NULL;
    memset(added, 0, sizeof *added);
    *(self->last ? &self->last->next : &self->first) = added;
    self->last = added;
    return added;
}

static void destroy_recording(void *handle)
{
    recording *self = handle;
    for (step *old = self->first, *next = NULL; old; old = next) {
        next = old->next;
        if (old->kind == TIE)
            old->release(old->to);
        free(old);
    }
    free(self);
}

static rill_scope enter(int device)
{
    return (rill_scope){ .device = device };
}

static void leave(rill_scope scope)
{
    (void)scope;
}

static int current_device(void)
{
    return -1;
}

static void *heap_allocate(void *context, size_t size, size_t alignment, rill_stream stream)
{
    (void)context, (void)stream;
    void *block = NULL;
    alignment = alignment < sizeof block ? sizeof block : alignment;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

static void heap_release(void *context, void *block, size_t size, size_t alignment,
                         rill_stream stream)
{
    (void)context, (void)size, (void)alignment, (void)stream;
    free(block);
}

static rill_status default_memory(int device, const rill_memory **out, rill_error *err)
{
    (void)device, (void)err;
    static const rill_memory heap = { heap_allocate, heap_release, NULL, false };
    *out = &heap;
    return RILL_OK;
}

static rill_status create_stream(rill_stream *out, rill_error *err)
{
    cpu_stream *self = calloc(1, sizeof *self);
    if (!self)
        return rill_no_host_memory(err);
    self->id = ++last_id;
    *out = (rill_stream)self;
    return RILL_OK;
}

static void destroy_stream(rill_stream stream)
{
    if (recording_of(stream))
        destroy_recording(recording_of(stream));
    free(stream);
}

static rill_status side_stream(int device, rill_stream *out, rill_error *err)
{
    (void)device, (void)err;
    *out = NULL;
    return RILL_OK;
}

static rill_status inspect(rill_stream stream, rill_stream_state *out, rill_error *err)
{
    (void)err;
    recording *open = recording_of(stream);
    const uint64_t stream_id = stream ? ((cpu_stream *)stream)->id : 0;
    *out = (rill_stream_state){ open != NULL, open ? open->id : stream_id, open };
    return RILL_OK;
}

static rill_status launch_kernel(rill_stream stream, const rill_kernel_launch *launch,
                                 rill_error *err)
{
    if (!recording_of(stream))
        return rill_cpu_run(launch, err);
    step *added = add_step(recording_of(stream));
    if (!added)
        return rill_no_host_memory(err);
    added->kind = LAUNCH;
    added->kernel = *launch->kernel;
    added->facts = *launch->facts;
    memcpy(added->params, launch->params, sizeof added->params);
    added->launch = (rill_kernel_launch){ &added->kernel, launch->blocks, added->params,
                                          false,          launch->seed,   &added->facts };
    return RILL_OK;
}

// The library never zeroes through a recording stream.
static rill_status zero(rill_stream stream, void *block, size_t size, rill_error *err)
{
    (void)stream, (void)err;
    memset(block, 0, size);
    return RILL_OK;
}

static rill_status copy(rill_stream stream, void *to, const void *from, size_t size,
                        rill_error *err)
{
    if (!recording_of(stream)) {
        memmove(to, from, size);
        return RILL_OK;
    }
    step *added = add_step(recording_of(stream));
    if (!added)
        return rill_no_host_memory(err);
    *added = (step){ .kind = COPY, .to = to, .from = from, .size = size };
    return RILL_OK;
}

static rill_status wait_for_device(rill_error *err)
{
    (void)err;
    return RILL_OK;
}

static rill_status wait_for_stream(rill_stream stream, rill_error *err)
{
    (void)stream;
    return wait_for_device(err);
}

static rill_status place_fence(rill_stream stream, void **fence)
{
    *fence = NULL;
    return wait_for_stream(stream, NULL);
}

static bool has_passed(void *fence)
{
    return fence == NULL;
}

static rill_status queue_wait(rill_stream stream, void *fence)
{
    return place_fence(stream, &fence);
}

static rill_status tie(const rill_stream_state *capture, void (*release)(void *), void *context,
                       rill_error *err)
{
    step *added = add_step(capture->graph);
    if (!added) {
        release(context);
        return rill_no_host_memory(err);
    }
    *added = (step){ .kind = TIE, .to = context, .release = release };
    return RILL_OK;
}

static void *last_node(rill_stream stream)
{
    return recording_of(stream)->last;
}

// A recording has no branches.
static bool follows(rill_stream stream, void *node)
{
    (void)stream, (void)node;
    return true;
}

static rill_status begin_recording(rill_stream stream, rill_error *err)
{
    recording *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return rill_no_host_memory(err);
    fresh->id = ++last_id;
    ((cpu_stream *)stream)->recording = fresh;
    return RILL_OK;
}

static rill_status end_recording(rill_stream stream, void **out, rill_error *err)
{
    (void)err;
    *out = recording_of(stream);
    ((cpu_stream *)stream)->recording = NULL;
    return RILL_OK;
}

static rill_status replay(void *handle, rill_stream stream, rill_error *err)
{
    if (recording_of(stream))
        return rill_refuse(err, "stream is recording, and a replay cannot be recorded");
    rill_status status = RILL_OK;
    for (step *next = ((recording *)handle)->first; next && status == RILL_OK; next = next->next) {
        next->launch.seed++; // Each replay runs in another order.
        if (next->kind == LAUNCH)
            status = rill_cpu_run(&next->launch, err);
        else if (next->kind == COPY)
            status = copy(stream, next->to, next->from, next->size, err);
    }
    return status;
}

const rill_runtime rill_cpu_runtime = {
    .enter = enter,
    .leave = leave,
    .current_device = current_device,
    .default_memory = default_memory,
    .load = rill_cpu_load,
    .unload = rill_cpu_unload,
    .prepare = rill_cpu_prepare,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .side_stream = side_stream,
    .inspect = inspect,
    .launch = launch_kernel,
    .zero = zero,
    .copy = copy,
    .wait = wait_for_stream,
    .wait_for_device = wait_for_device,
    .place_fence = place_fence,
    .has_passed = has_passed,
    .queue_wait = queue_wait,
    .destroy_fence = free,
    .tie = tie,
    .last_node = last_node,
    .follows = follows,
    .begin_recording = begin_recording,
    .end_recording = end_recording,
    .replay = replay,
    .destroy_recording = destroy_recording,
};
