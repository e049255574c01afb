// The part of a launch's arguments that decides its plan, and the checks that only the host makes.
#ifndef RILL_SRC_RUN_REQUEST_H
#define RILL_SRC_RUN_REQUEST_H

#include "src/run/program.h"

// Which counts add up to a request's, which is what `options.max_count` bounds.
bool rill_divides_count(const rill_shape *shape);
bool rill_divides_other_count(const rill_shape *shape);

// Refuses counts, bits and axes that the program cannot take.
rill_status rill_make_request(const rill_program *program, const rill_args *args, rill_request *out,
                              rill_error *err);

// The same for the largest launch from device code. Also refuses what the program does not use.
rill_status rill_request_for_device(const rill_program *program, const rill_capacity *capacity,
                                    rill_request *out, rill_error *err);

rill_status rill_check_range(const rill_shape *shape, const rill_interval *range, rill_error *err);

#endif
