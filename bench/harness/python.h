// The peers that run in Python: PyTorch and CuPy.
#ifndef BENCH_PYTHON_H
#define BENCH_PYTHON_H

#include "harness/trial.h"

#include <map>

using Timings = std::map<std::string, Timing>;

// The best time for each case's `request`, from one run of peers/arrays.py. If Python or a package
// is missing, says so and leaves those times out.
Timings time_in_python(const std::vector<Case> &cases);

#endif
