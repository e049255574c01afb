#ifndef TESTS_THREADS_H
#define TESTS_THREADS_H

#include <rill/error.h>
#include <stddef.h>

// Must neither assert nor use scopes, and reports through last_error().
typedef rill_status thread_fn(void *context, size_t thread);

// Starts the threads together, waits for them, and requires each to succeed.
void run_threads(size_t count, thread_fn *work, void *context);

#endif
