// The generated part of a kernel's source that all of an operation's variants share.
#ifndef RILL_SRC_GENERATE_PRELUDE_H
#define RILL_SRC_GENERATE_PRELUDE_H

#include "src/describe/spec.h"

#include <stdio.h>

// What the platform layer needs before it: the layout of the parameters.
void rill_write_tail_constants(FILE *out, const rill_tail *tail);

// The user's types, operators and views, and the constants that say what the kernels are to do.
void rill_write_prelude(FILE *out, const rill_spec *spec);

// The tail's layout in a kernel's parameters. If the tail is in scratch, this carries its pieces.
rill_layout rill_params_tail(const rill_tail *tail);

#endif
