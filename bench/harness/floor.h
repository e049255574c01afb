// The time that no implementation should beat by much.
#ifndef BENCH_FLOOR_H
#define BENCH_FLOOR_H

#include "harness/operation.h"
#include "harness/timer.h"

// The copy whose best time, by rill or any peer, sets the speed of memory.
Case copy_case();

// The larger of an empty launch and the problem's least traffic at that speed. Each is measured
// when it is first needed.
double floor_us(const Problem &problem, Path path, bool cold);

#endif
