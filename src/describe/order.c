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

// Orders the keys by a launch's range of the bits that `bits` gives, or else of a number's own.
static rill_status use_bit_order(rill_spec *spec, const char *bits, bool descending,
                                 rill_error *err)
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
    const rill_status status = rill_use_integers(spec, RL_VALUES_OUT, type, field, err);
    if (status != RILL_OK)
        return status;
    spec->views[RL_VALUES_OUT].working = RILL_U64;
    spec->shape.max_length = rill_largest_integer(spec->views[RL_VALUES_OUT].item);
    spec->shape.length_field = field;
    return RILL_OK;
}

// Positions are values that count.
static rill_status use_positions(rill_spec *spec, const rill_type *index, rill_error *err)
{
    static const rill_view counting = { .kind = RILL_COUNTING };
    const rill_status status = rill_use_counting_output(spec, index, "index", err);
    spec->views[RL_VALUES_OUT].working = spec->views[RL_VALUES].item =
        spec->views[RL_VALUES].working = index;
    return status == RILL_OK ? rill_fix_view(spec, RL_VALUES, &counting, err) : status;
}

rill_status rill_use_sorting(rill_spec *spec, rill_sorting sorting, rill_error *err)
{
    if (sorting.value && sorting.index)
        return rill_refuse(err, "value and index are both set, expected at most one");
    if (sorting.less && sorting.bits)
        return rill_refuse(err, "less and bits are both set, expected at most one");
    rill_status status = rill_use_through(spec, RL_KEYS, sorting.key, err);
    if (status == RILL_OK && sorting.value)
        status = rill_use_through(spec, RL_VALUES, sorting.value, err);
    if (status == RILL_OK && sorting.index)
        status = use_positions(spec, sorting.index, err);
    if (status != RILL_OK)
        return status;
    return sorting.less ? rill_use_order(spec, sorting.less, sorting.descending, err)
                        : use_bit_order(spec, sorting.bits, sorting.descending, err);
}

rill_status rill_fix_view(rill_spec *spec, uint32_t slot, const rill_view *view, rill_error *err)
{
    const rill_status status = rill_check_unused_view(spec, slot, err);
    spec->views[slot].view = view;
    spec->shape.views[slot].is_fixed = true;
    return status;
}
