#include "src/run/request.h"

#include <inttypes.h>
#include <math.h>

bool rill_divides_count(const rill_shape *shape)
{
    return !shape->is.searches && !shape->is.along_axes;
}

bool rill_divides_other_count(const rill_shape *shape)
{
    const rill_traits *is = &shape->is;
    return is->searches || is->merges || is->bins || is->expands;
}

static rill_status check_count(const rill_shape *shape, uint32_t length, uint64_t count,
                               rill_error *err)
{
    const uint64_t most = rill_most(shape, length);
    if (count <= most)
        return RILL_OK;
    const rill_label given = rill_format("%s is %" PRIu64, rill_count_name(shape, length), count);
    if (count > RILL_MAX_COUNT)
        return rill_fail(err, RILL_LIMIT_EXCEEDED, "%s, and the limit is 2^40", given.text);
    if (length == shape->bounded_length)
        return rill_fail(err, RILL_LIMIT_EXCEEDED, "%s, and the %s type holds at most %" PRIu64,
                         given.text, shape->length_field, most);
    return rill_fail(err, RILL_LIMIT_EXCEEDED, "%s, and %s is %" PRIu64, given.text,
                     length == RILL_K_ITEMS ? "max_k" : "the limit", most);
}

static rill_status refuse_total(const rill_shape *shape, uint64_t count, rill_error *err)
{
    const char *other = rill_count_name(shape, RILL_OTHER_ITEMS);
    rill_label name = rill_format("count");
    if (shape->is.along_axes)
        name = rill_format("the reach of axes.extents and their strides");
    else if (shape->is.merges || shape->is.bins)
        name = rill_format("count + %s", other);
    else if (shape->is.searches || (shape->is.expands && shape->segments))
        name = rill_format("%s", other);
    return rill_fail(err, RILL_LIMIT_EXCEEDED,
                     "%s is %" PRIu64 ", and options.max_count is %" PRIu64, name.text, count,
                     shape->max_count);
}

// An empty reduced axis leaves more outputs than inputs.
static uint64_t most_items(const rill_axes *axes)
{
    return rill_max(rill_items_along(axes, ~0U), rill_items_along(axes, ~axes->reduced));
}

static rill_status check_axes(const rill_axes *axes, rill_error *err)
{
    if (!axes)
        return rill_refuse_null(err, "axes");
    if (axes->rank > RILL_MAX_AXES)
        return rill_fail(err, RILL_LIMIT_EXCEEDED, "axes.rank is %" PRIu32 ", and the limit is %d",
                         axes->rank, RILL_MAX_AXES);
    if ((uint64_t)axes->reduced >> axes->rank != 0)
        return rill_refuse(err,
                           "axes.reduced is %#" PRIx32 ", expected bits below the rank, %" PRIu32,
                           axes->reduced, axes->rank);
    if (most_items(axes) > RILL_MAX_COUNT)
        return rill_fail(err, RILL_LIMIT_EXCEEDED,
                         "axes.extents make more items than the limit of 2^40");
    for (uint32_t a = 0, kept = 0; a < axes->rank && axes->out_strides; a++) {
        if (axes->reduced >> a & 1)
            continue;
        if (axes->out_strides[kept++] == 0 && axes->extents[a] > 1 &&
            rill_items_along(axes, ~axes->reduced) > 0)
            return rill_refuse(
                err, "axes.out_strides[%" PRIu32 "] is 0, expected a nonzero stride for an output",
                kept - 1);
    }
    return RILL_OK;
}

// Its items, or if some position outgrows 32 bits, a count that does too.
static uint64_t count_along(const rill_shape *shape, const rill_axes *axes)
{
    const uint32_t inputs = rill_input_count(shape);
    const uint64_t count = most_items(axes);
    double farthest = 0;
    for (uint32_t k = 0; k <= inputs; k++) {
        const int64_t *stride = k == inputs     ? axes->out_strides
                                : axes->strides ? axes->strides + (size_t)k * axes->rank
                                                : NULL;
        double reach = 0;
        for (uint32_t a = 0; stride && a < axes->rank; a++)
            if (k < inputs || !(axes->reduced >> a & 1))
                reach += fabs((double)*stride++) * (double)(rill_max(axes->extents[a], 1) - 1);
        farthest = reach > farthest ? reach : farthest;
    }
    return farthest > INT32_MAX ? rill_max(count, UINT32_MAX) : count;
}

rill_status rill_make_request(const rill_program *program, const rill_args *args, rill_request *out,
                              rill_error *err)
{
    const rill_shape *shape = &program->shape;
    const rill_bit_range *bits = rill_takes_bits(shape) ? args->bits : NULL;
    const bool has_rows = shape->segments == RILL_EQUAL_LENGTHS;
    rill_status status = check_count(shape, RILL_INPUT_ITEMS, args->count, err);
    if (status == RILL_OK && args->other_count)
        status = check_count(shape, RILL_OTHER_ITEMS, args->other_count, err);
    if (status == RILL_OK && has_rows)
        status = check_count(shape, RILL_ROW_ITEMS, args->segment_length, err);
    if (status == RILL_OK && shape->is.picks_top)
        status = check_count(shape, RILL_K_ITEMS, args->k, err);
    if (status == RILL_OK && shape->is.along_axes)
        status = check_axes(args->axes, err);
    if (status != RILL_OK)
        return status;
    const uint64_t count = shape->is.along_axes
                               ? count_along(shape, args->axes)
                               : rill_divides_count(shape) * args->count +
                                     rill_divides_other_count(shape) * args->other_count;
    if (count > shape->max_count)
        return refuse_total(shape, count, err);
    if (bits && (bits->first > bits->end || bits->end > shape->key_bits))
        return rill_refuse(err, "bits is [%u, %u), expected a range within [0, %u)", bits->first,
                           bits->end, shape->key_bits);
    memset(out, 0, sizeof *out);
    out->count = count;
    out->other_count = args->other_count;
    out->longest_segment = has_rows ? rill_min(args->segment_length, count) : count;
    if (shape->is.searches) // What each needle is sought in.
        out->longest_segment = args->count;
    out->k = args->k;
    out->out_capacity = args->out_capacity ? args->out_capacity : count;
    out->bits = bits ? bits->end - bits->first : shape->key_bits;
    out->has_live_count = args->live_count || args->other_live_count;
    out->has_total = args->total_out != NULL;
    out->axes = shape->is.along_axes ? args->axes : NULL;
    return RILL_OK;
}

rill_status rill_request_for_device(const rill_program *program, const rill_capacity *capacity,
                                    rill_request *out, rill_error *err)
{
    const rill_signature *signature = &program->signature;
    const rill_args largest = { .count = capacity->count,
                                .other_count = capacity->other_count,
                                .k = capacity->k,
                                .bits = capacity->bits,
                                .axes = capacity->axes };
    for (uint32_t k = signature->form.essential; k < signature->form.count; k++)
        if (signature->fields[k].table == 0 &&
            rill_read_word((const char *)&largest, signature->fields[k].from))
            return rill_refuse(err, "%s is set, but the operation does not use it",
                               rill_field_name(&program->shape, &signature->notes[k]).text);
    return rill_make_request(program, &largest, out, err);
}

rill_status rill_check_range(const rill_shape *shape, const rill_interval *range, rill_error *err)
{
    const double low = range->low, high = range->high;
    if (!(low < high) || !isfinite(high - low))
        return rill_refuse(err, "range is [%g, %g), expected rising bounds a finite way apart", low,
                           high);
    if (shape->has_integer_keys && (low != floor(low) || high != floor(high) || low < -0x1p63 ||
                                    high > 0x1p64 || high - 0x1p64 > low))
        return rill_refuse(err,
                           "range is [%.17g, %.17g), expected whole numbers from -2^63 to 2^64, at "
                           "most 2^64 apart, since the samples are integers",
                           low, high);
    return RILL_OK;
}
