// Writes an operation as CUDA source, with a function that launches it from any kernel by dynamic
// parallelism. The `rill emit` command calls this.
#ifndef RILL_EMIT_H
#define RILL_EMIT_H

#include <rill/op.h>

typedef struct rill_emit_desc {
    const char *name;           // Required: a C identifier, for the function.
    const rill_bit_range *bits; // For every launch of a sort. NULL means all.
    const rill_axes *axes;      // For every launch of an axis reduce.
} rill_emit_desc;

// Release each with free(). The header says how to call the function, and the source how to
// compile.
typedef struct rill_emitted {
    char *header, *source;
} rill_emitted;

// The source is tuned for the operation's target, which is a GPU or RILL_COMPILE_ONLY.
RILL_API rill_status rill_op_emit(const rill_op *op, const rill_emit_desc *desc, rill_emitted *out,
                                  rill_error *err);

#endif
