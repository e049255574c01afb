// Turns a description file into the structs that the library takes.
#ifndef RILL_TOOL_DESCRIPTION_H
#define RILL_TOOL_DESCRIPTION_H

#include "tool/schema.h"

typedef struct {
    heading heading;
    bool has_bit_range;
    const rill_axes *axes; // NULL if the file sets none.
    const primitive *primitive;
    void *desc;
} description;

// Ends the process at a mistake.
description read_description(const char *file);

#endif
