#ifndef RILL_ENV_FAIL_H
#define RILL_ENV_FAIL_H

#include <rill/error.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

__attribute__((format(printf, 3, 4))) void rill_set_error(rill_error *err, rill_status status,
                                                          const char *format, ...);

// Puts `subject` and a colon before the message of a failure, and returns `status`.
rill_status rill_blame(const char *subject, rill_status status, rill_error *err);

// Fills `err`, if given, and evaluates to `status`. A macro, so that analysers see the value.
#define rill_fail(err, status, ...) (rill_set_error(err, status, __VA_ARGS__), status)
#define rill_refuse(err, ...) rill_fail(err, RILL_INVALID_ARGUMENT, __VA_ARGS__)
#define rill_refuse_null(err, name) rill_refuse(err, "%s is NULL, expected a pointer", name)
#define rill_no_host_memory(err) rill_fail(err, RILL_OUT_OF_MEMORY, "out of host memory")

#endif
