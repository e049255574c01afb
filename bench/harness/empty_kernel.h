// The least that a launch can cost.
#ifndef BENCH_EMPTY_KERNEL_H
#define BENCH_EMPTY_KERNEL_H

#include <functional>

// A call that launches one warp that does nothing. With `overlap`, it may start before the
// previous kernel ends, and then waits for it as a dependent kernel must.
std::function<void()> empty_launch(bool overlap);

#endif
