// A trial is the device memory of one launch: what each buffer holds before it, and must hold
// after.
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "column.h"

#include <rill/rill.h>

enum {
    MAX_BUFFERS = 24
};

typedef struct buffer {
    const char *name;
    u8 *device; // `size` bytes: a guard, the items, and for an output another guard.
    size_t size, start;
    u8 *before;
    column after;
    size_t unordered; // This many of the first items may come in any order.
    size_t row;       // If not 0, those stay within rows of this length.
    bool unspecified; // The items may end up as anything.
    bool scratch;     // The same, and they start as junk.
} buffer;

typedef struct trial {
    bool misaligned; // Align the buffers added from now on to their items and no more.
    u32 own_flag;    // What the operation's own overflow flag must read.
    // Queues other work right before the launch, in the same capture if there is one.
    void (*precede)(const struct trial *t);
    void *context;
    size_t buffer_count;
    buffer buffers[MAX_BUFFERS];
} trial;

// Memory of the test's target, until the scope closes. NULL if the target cannot launch.
void *scoped_device_bytes(size_t size);

// Each adds a buffer and gives the address of its first item.
void *trial_input(trial *t, const char *name, column items);
void *trial_output(trial *t, const char *name, column after); // Starts as poison.
void *trial_update(trial *t, const char *name, column before, column after);

// Adds exactly the scratch that `args` needs, or so many bytes, at an odd address.
void trial_scratch(trial *t, const rill_op *op, rill_args *args);
void trial_exact_scratch(trial *t, size_t bytes, rill_args *args);

// Puts every buffer in its state before the launch, with new junk in scratch, and waits for that.
void trial_reset(const trial *t);

// Waits for the test's stream, then expects every buffer and guard to be right.
bool trial_verify(const trial *t, const char *label);

// The same after a launch that was refused.
void trial_verify_untouched(const trial *t, const char *label);

#endif
