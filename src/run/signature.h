// What an operation makes of each word of its arguments. Every way of launching goes by this.
#ifndef RILL_SRC_RUN_SIGNATURE_H
#define RILL_SRC_RUN_SIGNATURE_H

#include "src/describe/spec.h"

#include <rill/device_graph.h>

// Tells types apart once their descriptions are gone. All zero stands for any type.
typedef struct {
    uint64_t digest;
    char name[32]; // Perhaps cut short.
} rill_type_mark;

rill_type_mark rill_mark_type(const rill_type *type);

// What the host knows of a field besides.
typedef struct {
    const char *member;
    uint8_t view; // Whose data or binding it is, or RILL_MAX_VIEWS.
    bool is_data;
    bool is_array; // It points to device memory.
    rill_type_mark type;
} rill_field_note;

// The fields store into an image: the kernels' header, then the whole tail.
typedef struct {
    rill_form form;
    rill_field *fields;
    rill_field_note *notes;
    uint32_t tail_offset, image_size;
} rill_signature;

rill_status rill_make_signature(const rill_spec *spec, rill_signature *out, rill_error *err);
void rill_free_signature(const rill_signature *signature);

// As users spell it.
rill_label rill_field_name(const rill_shape *shape, const rill_field_note *note);

// Whether the field is the member of rill_args at this offset.
static inline bool rill_is_member(const rill_field *field, size_t offset)
{
    return field->table == 0 && field->from == offset;
}

// The field as device code binds it: its counts have limits, and the bits and axes are part of the
// plan.
rill_field rill_field_for_device(const rill_field *field, const rill_capacity *most,
                                 bool takes_scratch);

// How many bytes of the image a field stores.
uint32_t rill_stored_bytes(const rill_field *field);

#endif
