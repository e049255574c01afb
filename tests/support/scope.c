#include "scope.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct cleanup {
    void (*release)(void *);
    void *thing;
    struct cleanup *older;
};

static struct cleanup *newest;

scope scope_open(void)
{
    return (scope){ newest };
}

void scope_close(scope opened)
{
    while (newest != opened.newest) {
        struct cleanup *done = newest;
        newest = done->older;
        done->release(done->thing);
        free(done);
    }
}

static void *allocate(size_t size)
{
    void *block = calloc(size ? size : 1, 1);
    if (!block)
        abort();
    return block;
}

void defer(void (*release)(void *), void *thing)
{
    struct cleanup *added = allocate(sizeof *added);
    *added = (struct cleanup){ release, thing, newest };
    newest = added;
}

void *scoped_bytes(size_t size)
{
    void *block = allocate(size);
    defer(free, block);
    return block;
}

char *scoped_text(const char *format, ...)
{
    char *text = NULL;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    cr_assert(length >= 0);
    defer(free, text);
    return text;
}
