// Fibers: stacks that one host thread switches between.
#ifndef RILL_ENV_CPU_FIBER_H
#define RILL_ENV_CPU_FIBER_H

#include <stdbool.h>
#include <stddef.h>

// All zero stands for the host thread's own stack.
typedef struct {
    void *registers[5]; // As __builtin_setjmp() wants.
    void *stack;
    void (*entry)(void); // Until it has started.
} rill_fiber;

// Has the next switch to the fiber call `entry`, which must not return. Stacks are kept for reuse.
bool rill_fiber_restart(rill_fiber *fiber, void (*entry)(void));

// Only between the host thread and a fiber, and from one host thread at a time.
void rill_fiber_switch(rill_fiber *from, rill_fiber *to);

#endif
