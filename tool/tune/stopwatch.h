#ifndef RILL_TOOL_TUNE_STOPWATCH_H
#define RILL_TOOL_TUNE_STOPWATCH_H

#include <rill/op.h>

double seconds_now(void);

// The time of a launch among others in a graph, from the quickest of a few replays. A small input
// gets more launches and more replays. For one thread at a time.
rill_status time_launch(rill_op *op, const rill_args *args, uint64_t input_bytes,
                        double *microseconds, rill_error *error);

#endif
