#include "spy.h"
#include "scope.h"
#include "suite.h"
#include "trial.h"

#include <cuda_runtime_api.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    SLAB_BYTES = 64 << 20,
    JUNK = 0x01, // Looks more like a tag or a count than poison does.
};

static bool note_capture(spy *s, rill_stream stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (on_gpu() && cudaStreamIsCapturing(stream, &status) != cudaSuccess)
        s->bad_calls++;
    s->capturing_calls += status != cudaStreamCaptureStatusNone;
    return status != cudaStreamCaptureStatusNone;
}

static bool fill(void *block, int byte, size_t size, rill_stream stream)
{
    if (on_gpu())
        return cudaMemsetAsync(block, byte, size, stream) == cudaSuccess;
    memset(block, byte, size);
    return true;
}

// No byte is handed out twice, which keeps a block valid for any graph.
static void *allocate(void *context, size_t size, size_t alignment, rill_stream stream)
{
    spy *s = context;
    note_capture(s, stream);
    const size_t room = size + 3 * alignment, at = atomic_fetch_add(&s->slab_used, room);
    if (s->allowed-- <= 0 || at + room > SLAB_BYTES)
        return NULL;
    s->bytes += size;
    s->grants++;
    u8 *block = s->slab + at;
    return block + (0 - (uintptr_t)block) % (2 * alignment) + alignment;
}

static void release(void *context, void *block, size_t size, size_t alignment, rill_stream stream)
{
    spy *s = context;
    const uintptr_t at = (uintptr_t)block - (uintptr_t)s->slab;
    const bool valid = at < SLAB_BYTES && size <= s->bytes && (uintptr_t)block % alignment == 0;
    const bool capturing = note_capture(s, stream);
    if (!valid || (!capturing && !fill(block, POISON, size, stream)))
        s->bad_calls++;
    s->last_release_stream = stream;
    s->bytes -= size;
}

void expect_all_collected(const rill_memory *memory)
{
    size_t held = 0;
    REQUIRE_OK(rill_collect(memory, &held, last_error()));
    for (int tries = 0; held && on_gpu() && tries < 1000; tries++) {
        usleep(10000);
        REQUIRE_OK(rill_collect(memory, &held, last_error()));
    }
    cr_assert(held == 0, "%zu bytes are still held", held);
}

static void finish(void *thing)
{
    spy *s = thing;
    REQUIRE_OK(rill_stream_wait(test_env(), last_error()));
    expect_all_collected(&s->memory);
    if (on_gpu())
        REQUIRE_CUDA(cudaDeviceSynchronize()); // Poisoning may be queued on any stream.
    cr_expect(s->bytes == 0, "%zu bytes were never released", (size_t)s->bytes);
    cr_expect(s->bad_calls == 0, "the resource got %zu bad calls", (size_t)s->bad_calls);
    cr_expect(s->memory.capture_aware || s->capturing_calls == 0,
              "a resource that knows nothing of graphs was given a capturing stream");
}

spy *spy_new(void)
{
    spy *s = scoped_bytes(sizeof *s);
    s->memory = (rill_memory){ .allocate = allocate, .release = release, .context = s };
    s->env = *test_env();
    s->env.memory = &s->memory;
    s->allowed = LONG_MAX;
    s->slab = scoped_device_bytes(SLAB_BYTES);
    cr_assert(fill(s->slab, JUNK, SLAB_BYTES, s->env.stream));
    REQUIRE_OK(rill_stream_wait(test_env(), last_error()));
    defer(finish, s);
    return s;
}
