// What a test acquires is released, newest first, when the enclosing scope closes. Every test runs
// inside one. For the test's main thread only.
#ifndef TESTS_SCOPE_H
#define TESTS_SCOPE_H

#include <stddef.h>

typedef struct scope {
    const struct cleanup *newest;
} scope;

scope scope_open(void);
void scope_close(scope opened);
void defer(void (*release)(void *), void *thing);

// Zeroed host memory.
void *scoped_bytes(size_t size);
char *scoped_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
