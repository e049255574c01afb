#include "trial.h"
#include "scope.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

enum {
    GUARD = RILL_MAX_ALIGNMENT,
    MOST_SCRATCH = 200 << 20
};

typedef struct device_block {
    void *address;
    size_t size;
} device_block;

static void free_block(void *thing)
{
    const device_block *block = thing;
    REQUIRE_OK(rill_free(test_env(), block->address, block->size, last_error()));
}

void *scoped_device_bytes(size_t size)
{
    if (!can_launch())
        return NULL;
    device_block *block = scoped_bytes(sizeof *block);
    block->size = size;
    REQUIRE_OK(rill_allocate(test_env(), size, &block->address, last_error()));
    defer(free_block, block);
    return block->address;
}

static size_t bytes_of(column c)
{
    return c.count * c.type->size;
}

static void *add_buffer(trial *t, const char *name, column before, column after, size_t end_guard)
{
    cr_assert(t->buffer_count < MAX_BUFFERS && bytes_of(before) == bytes_of(after));
    buffer *b = &t->buffers[t->buffer_count++];
    *b = (buffer){ .name = name, .after = after };
    b->start = GUARD + (t->misaligned ? after.type->alignment : 0);
    b->size = b->start + bytes_of(after) + end_guard;
    b->before = poison_column(RILL_U8, b->size).items;
    memcpy(b->before + b->start, before.items, bytes_of(before));
    b->device = scoped_device_bytes(b->size);
    return b->device ? b->device + b->start : NULL;
}

// An input ends where its allocation does, so that AddressSanitizer sees a read past it.
void *trial_input(trial *t, const char *name, column items)
{
    return add_buffer(t, name, items, items, 0);
}

void *trial_update(trial *t, const char *name, column before, column after)
{
    return add_buffer(t, name, before, after, GUARD);
}

void *trial_output(trial *t, const char *name, column after)
{
    return trial_update(t, name, poison_column(after.type, after.count), after);
}

void trial_scratch(trial *t, const rill_op *op, rill_args *args)
{
    rill_plan_info plan;
    REQUIRE_OK(rill_op_plan(op, args, &plan, last_error()));
    // The host would have to mirror it and fill it with junk, so more is left to the resource.
    if (plan.scratch_bytes <= MOST_SCRATCH)
        trial_exact_scratch(t, plan.scratch_bytes, args);
}

void trial_exact_scratch(trial *t, size_t bytes, rill_args *args)
{
    if (bytes == 0)
        return;
    t->misaligned = true;
    args->scratch_size = bytes;
    args->scratch = trial_output(t, "scratch", zero_column(RILL_U8, bytes));
    t->buffers[t->buffer_count - 1].scratch = true;
}

void trial_reset(const trial *t)
{
    static u64 junk_seed;
    for (const buffer *b = t->buffers; b < t->buffers + t->buffer_count; b++) {
        for (size_t i = 0; b->scratch && i < b->after.count; i++)
            b->before[b->start + i] = (u8)random_below(&junk_seed, 256);
        REQUIRE_OK(rill_copy(test_env(), b->device, b->before, b->size, last_error()));
    }
    REQUIRE_OK(rill_stream_wait(test_env(), last_error()));
}

static int compare_items(const void *a, const void *b, void *size)
{
    return memcmp(a, b, *(const size_t *)size);
}

static const char *item_text(const rill_type *type, const u8 *bytes)
{
    const char *text = "";
    for (size_t i = 0; i < type->size && i < 16; i++)
        text = scoped_text("%s%02x ", text, bytes[i]);
    return is_number(type) ? scoped_text("%.20Lg (%s)", number_get(type, bytes), text) : text;
}

static bool verify_items(const buffer *b, const u8 *got, const u8 *want, const char *label)
{
    const rill_type *type = b->after.type;
    if (!memcmp(got, want, bytes_of(b->after)))
        return true;
    size_t at = 0;
    while (!memcmp(got + at, want + at, type->size))
        at += type->size;
    cr_expect_fail("%s: %s[%zu] of %zu is %s, wanted %s", label, b->name, at / type->size,
                   b->after.count, item_text(type, got + at), item_text(type, want + at));
    return false;
}

static bool verify_buffer(const buffer *b, bool launched, const char *label)
{
    u8 *got = scoped_bytes(b->size);
    REQUIRE_OK(rill_copy(test_env(), got, b->device, b->size, last_error()));
    REQUIRE_OK(rill_stream_wait(test_env(), last_error()));

    const size_t end = b->start + bytes_of(b->after);
    const bool guarded =
        !memcmp(got, b->before, b->start) && !memcmp(got + end, b->before + end, b->size - end);
    cr_expect(guarded, "%s: written outside %s", label, b->name);
    if (!guarded || b->scratch || b->unspecified)
        return guarded;
    if (!launched)
        return verify_items(b, got + b->start, b->before + b->start, label);

    size_t size = b->after.type->size;
    const size_t row = b->row ? b->row : b->unordered;
    for (size_t i = 0; i < b->unordered; i += row) {
        qsort_r(got + b->start + i * size, row, size, compare_items, &size);
        qsort_r(item(b->after, i), row, size, compare_items, &size);
    }
    return verify_items(b, got + b->start, b->after.items, label);
}

static bool verify_all(const trial *t, bool launched, const char *label)
{
    bool right = true;
    for (size_t i = 0; right && i < t->buffer_count; i++) {
        const scope copies = scope_open();
        right = verify_buffer(&t->buffers[i], launched, label);
        scope_close(copies);
    }
    return right;
}

bool trial_verify(const trial *t, const char *label)
{
    return verify_all(t, true, label);
}

void trial_verify_untouched(const trial *t, const char *label)
{
    verify_all(t, false, label);
}
