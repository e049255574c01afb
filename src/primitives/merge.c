#include "src/primitives/primitive.h"

#include <rill/merge.h>

typedef struct {
    uint32_t slot;
    const char *field;
    const rill_type *type;
} column;

// Takes the first input, the second and the output, all as the output's type.
static rill_status use_columns(rill_spec *spec, column first, column second, column out,
                               rill_error *err)
{
    if (!first.type)
        return rill_refuse_null(err, first.field);
    second.type = second.type ? second.type : first.type;
    rill_status status = rill_use_slot(spec, first.slot, first.type, first.field, err);
    if (status == RILL_OK)
        status = rill_use_slot(spec, second.slot, second.type, second.field, err);
    if (status != RILL_OK)
        return status;
    out.type = out.type ? out.type : rill_common_type(first.type, second.type);
    if (!out.type)
        return rill_refuse(err,
                           "%s is NULL, expected a type, since none holds both %s and %s exactly",
                           out.field, first.type->name, second.type->name);
    spec->views[first.slot].working = spec->views[second.slot].working = out.type;
    status = rill_use_slot(spec, out.slot, out.type, out.field, err);
    if (status == RILL_OK)
        status = rill_check_conversion(first.type, out.type, first.field, err);
    return status == RILL_OK ? rill_check_conversion(second.type, out.type, second.field, err)
                             : status;
}

static rill_status describe_merge(const rill_merge_desc *desc, rill_spec *spec, rill_error *err)
{
    rill_begin_spec(spec, "merge", &rill_merge_planner, &desc->views, &desc->options);
    spec->shape.is.merges = true;
    rill_status status = use_columns(spec, (column){ RL_KEYS, "key", desc->key },
                                     (column){ RL_OTHER_KEYS, "other_key", desc->other_key },
                                     (column){ RL_KEYS_OUT, "key_out", desc->key_out }, err);
    if (status == RILL_OK && (desc->value || desc->other_value || desc->value_out))
        status = use_columns(spec, (column){ RL_VALUES, "value", desc->value },
                             (column){ RL_OTHER_VALUES, "other_value", desc->other_value },
                             (column){ RL_VALUES_OUT, "value_out", desc->value_out }, err);
    return status == RILL_OK ? rill_use_order(spec, desc->less, desc->descending, err) : status;
}

RILL_DEFINE_PRIMITIVE(merge)
