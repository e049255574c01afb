#ifndef RILL_TOOL_VARIABLES_H
#define RILL_TOOL_VARIABLES_H

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>

// Of the environment. Ends the process if it fails.
static inline void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, true) != 0)
        err(EXIT_FAILURE, NULL);
}

#endif
