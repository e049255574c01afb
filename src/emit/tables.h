#ifndef RILL_SRC_EMIT_TABLES_H
#define RILL_SRC_EMIT_TABLES_H

#include "src/run/op.h"

#include <stdio.h>

// Writes what launcher.cuh needs to know of the operation. `request` gives all but the counts.
rill_status rill_emit_tables(FILE *out, const rill_op *op, rill_request request,
                             const rill_bit_range *bits, rill_error *err);

#endif
