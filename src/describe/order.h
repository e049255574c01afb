// Describes the order of an operation's keys, and the positions that it gives.
#ifndef RILL_SRC_DESCRIBE_ORDER_H
#define RILL_SRC_DESCRIBE_ORDER_H

#include "src/describe/spec.h"

// Orders the keys, as kernels hold them, by `less` or else as numbers.
rill_status rill_use_order(rill_spec *spec, const char *less, bool descending, rill_error *err);

typedef struct {
    const rill_type *key, *value, *index;
    const char *less, *bits;
    bool descending;
} rill_sorting;

// Uses the keys, and the values or positions that move with them.
rill_status rill_use_sorting(rill_spec *spec, rill_sorting sorting, rill_error *err);

// Has `values_out` hold integers that go up to the count. A NULL type means u64.
rill_status rill_use_counting_output(rill_spec *spec, const rill_type *type, const char *field,
                                     rill_error *err);

// Gives a slot a view of the library's own. The description's must be unset.
rill_status rill_fix_view(rill_spec *spec, uint32_t slot, const rill_view *view, rill_error *err);

#endif
