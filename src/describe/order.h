// Describes the order of an operation's keys, and the positions that it gives.
#ifndef RILL_SRC_DESCRIBE_ORDER_H
#define RILL_SRC_DESCRIBE_ORDER_H

#include "src/describe/spec.h"

// Orders the keys, as kernels hold them, by `less` or else as numbers.
rill_status rill_use_order(rill_spec *spec, const char *less, bool descending, rill_error *err);

// Orders them by a launch's range of the bits that `bits` gives, or else of a number's own.
rill_status rill_use_bit_order(rill_spec *spec, const char *bits, bool descending, rill_error *err);

// Has `values_out` hold integers that go up to the count. A NULL type means u64.
rill_status rill_use_counting_output(rill_spec *spec, const rill_type *type, const char *field,
                                     rill_error *err);

// Gives a slot a view of the library's own. The description's must be unset.
rill_status rill_fix_view(rill_spec *spec, uint32_t slot, const rill_view *view, rill_error *err);

#endif
