// A memory resource that is as unhelpful as a resource may be, and notes how it is called. Its
// blocks start as junk, are aligned no more than asked, and are poisoned when they are released.
#ifndef TESTS_SPY_H
#define TESTS_SPY_H

#include "number.h"

#include <rill/rill.h>
#include <stdatomic.h>

typedef struct spy {
    rill_memory memory;
    rill_env env;        // The test's, with this resource.
    atomic_long allowed; // Requests left to grant before all fail.
    atomic_size_t bytes, grants;
    atomic_size_t capturing_calls; // Made with a CUDA stream that was capturing.
    atomic_size_t bad_calls;       // With a stream, or a block and size, that was not valid.
    _Atomic(rill_stream) last_release_stream;
    u8 *slab;
    atomic_size_t slab_used;
} spy;

// When the scope closes, expects no bad calls and every block back.
spy *spy_new(void);

// Collects until nothing of `memory` is held, and fails if that takes more than a few seconds.
void expect_all_collected(const rill_memory *memory);

#endif
