// Lets the run go on after a case fails.
#ifndef BENCH_ATTEMPT_H
#define BENCH_ATTEMPT_H

#include <functional>
#include <string>

// Runs `work`, and reports and counts its failure. Throws GpuLost if CUDA is unusable afterwards.
bool attempt(const std::string &label, const std::function<void()> &work);

int failure_count();

// From now on, ends the process if an attempt hangs, naming it.
void watch_for_hangs();

// Not a std::exception, so that enclosing attempts let it through.
struct GpuLost {
};

#endif
