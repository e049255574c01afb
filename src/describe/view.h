// Checks a description's views, and flattens them into the spec.
#ifndef RILL_SRC_DESCRIBE_VIEW_H
#define RILL_SRC_DESCRIBE_VIEW_H

#include "src/describe/spec.h"

// The members of a rill_views or rill_bindings, as an initialiser in the order of the slots.
#define RILL_SLOTS_OF(set)                                                                         \
    {                                                                                              \
        &(set)->keys, &(set)->values, &(set)->flags, &(set)->other_keys, &(set)->other_values,     \
            &(set)->keys_out, &(set)->values_out, &(set)->rejected_out                             \
    }

rill_status rill_check_views(rill_spec *spec, rill_error *err);

// Refuses a view for a slot that the description has no say in.
rill_status rill_check_unused_view(const rill_spec *spec, uint32_t slot, rill_error *err);

// Lists a checked type among those that the source must declare, if it is a new struct.
void rill_note_type(rill_spec *spec, const rill_type *type);

const char *rill_view_kind_name(rill_view_kind kind);

#endif
