// makecontext() starts a fiber, and the compiler's own jump resumes it. swapcontext() would make a
// system call at every switch, and so would the C library's jump under AddressSanitizer.
#include "env/cpu/fiber.h"

#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define start_switch __sanitizer_start_switch_fiber
#define finish_switch __sanitizer_finish_switch_fiber
#else
#define start_switch(save, stack, size) ((void)(save), (void)(stack), (void)(size))
#define finish_switch(save, stack, size) ((void)(save), (void)(stack), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

// Room for many copies of the largest item. Only the pages that are touched cost memory.
enum {
    STACK_BYTES = 1 << 20,
    GUARD_BYTES = 1 << 16
};

static const void *host_stack;
static size_t host_stack_bytes;
static rill_fiber *starting;

bool rill_fiber_restart(rill_fiber *fiber, void (*entry)(void))
{
    if (!fiber->stack) {
        char *pages = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (pages == MAP_FAILED)
            return false;
        (void)mprotect(pages, GUARD_BYTES, PROT_NONE);
        fiber->stack = pages + GUARD_BYTES;
    } else {
        ASAN_UNPOISON_MEMORY_REGION(fiber->stack, STACK_BYTES);
    }
    fiber->entry = entry;
    return true;
}

static void begin(void)
{
    finish_switch(NULL, &host_stack, &host_stack_bytes);
    void (*entry)(void) = starting->entry;
    starting->entry = NULL;
    entry();
}

static void start(rill_fiber *fiber)
{
    static ucontext_t context;
    (void)getcontext(&context);
    context.uc_stack = (stack_t){ .ss_sp = fiber->stack, .ss_size = STACK_BYTES };
    makecontext(&context, begin, 0);
    starting = fiber;
    (void)setcontext(&context);
}

// The jump may not share a function with its setjmp. Neither is sanitized, since a sanitizer would
// take the stack that is left for dead.
__attribute__((noinline, no_sanitize_address)) static void resume(rill_fiber *fiber)
{
    __builtin_longjmp(fiber->registers, 1);
}

__attribute__((no_sanitize_address)) void rill_fiber_switch(rill_fiber *from, rill_fiber *to)
{
    void *sanitizer_stack = NULL;
    if (__builtin_setjmp(from->registers) == 0) {
        start_switch(&sanitizer_stack, to->stack ? to->stack : host_stack,
                     to->stack ? (size_t)STACK_BYTES : host_stack_bytes);
        if (to->entry)
            start(to);
        resume(to);
    }
    // A fiber is always resumed by a host thread, though not always by the same one.
    finish_switch(sanitizer_stack, from->stack ? &host_stack : NULL,
                  from->stack ? &host_stack_bytes : NULL);
}
