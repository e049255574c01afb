#ifndef RILL_SRC_GENERATE_VIEW_H
#define RILL_SRC_GENERATE_VIEW_H

#include "src/describe/spec.h"

#include <stdio.h>

// Writes rl_load_NAME() or rl_store_NAME() for a view, its typedefs, and where it has a stored form
// rl_convert_NAME(). Flags go by the name of keys.
void rill_write_view(FILE *out, const rill_spec *spec, uint32_t id);

// Defines rl_load_inputs(), which takes a position for each input of an axis reduce.
void rill_write_inputs(FILE *out, const rill_spec *spec);

#endif
