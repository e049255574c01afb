// Empties the L2 cache of a problem's arrays.
#ifndef BENCH_CACHE_FLUSH_H
#define BENCH_CACHE_FLUSH_H

// Allocates on the first call, which must not be captured.
void queue_cache_flush();

#endif
