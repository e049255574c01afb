#include "src/describe/order.h"

#include "env/fail.h"
#include "src/describe/view.h"

rill_status rill_use_order(rill_spec *spec, const char *less, bool descending, rill_error *err)
{
    const rill_type *key = spec->views[RL_KEYS].working;
    const char *built_in = rill_is_integer(key) ? "a < b" : "a == a && !(a >= b)";
    spec->less = less ? less : built_in;
    spec->shape.is.descending = descending;
    return rill_require_operator(key, less, "less", err);
}

rill_status rill_use_bit_order(rill_spec *spec, const char *bits, bool descending, rill_error *err)
{
    const rill_type *key = spec->views[RL_KEYS].working;
    spec->bits = bits;
    spec->shape.key_bits = bits ? 64 : 8 * (uint32_t)key->size;
    spec->shape.is.built_in_test = !bits;
    spec->shape.is.descending = descending;
    return rill_require_operator(key, bits, "less", err);
}

rill_status rill_use_counting_output(rill_spec *spec, const rill_type *type, const char *field,
                                     rill_error *err)
{
    type = type ? type : RILL_U64;
    const rill_status status = rill_use_slot(spec, RL_VALUES_OUT, type, field, err);
    if (status != RILL_OK)
        return status;
    if (!rill_is_integer(type))
        return rill_refuse(err, "%s is %s, expected an integer type", field, type->name);
    spec->views[RL_VALUES_OUT].working = RILL_U64;
    spec->shape.max_length = rill_largest_integer(type);
    spec->shape.length_field = field;
    return RILL_OK;
}

rill_status rill_fix_view(rill_spec *spec, uint32_t slot, const rill_view *view, rill_error *err)
{
    const rill_status status = rill_check_unused_view(spec, slot, err);
    spec->views[slot].view = view;
    spec->shape.views[slot].is_fixed = true;
    return status;
}
