// Counting samples, or summing their weights, in bins.
#ifndef RILL_HISTOGRAM_H
#define RILL_HISTOGRAM_H

#include <rill/op.h>

#define RILL_MAX_BINS (1 << 24)

// Writes `bin_count` items to `values_out`: how many of the samples in `keys` fall in each bin. A
// bin holds its lower edge but not its upper one. Samples in no bin, and NaNs, are left out.
//
// Even bins divide `args.range`, whose bounds must be finite and rise. For integer samples they
// must be whole numbers from -2^63 to 2^64, at most 2^64 apart, and x falls in the bin (x - low) *
// bin_count / (high - low), rounded down exactly. For floats, edge b is the double low + b * ((high
// - low) / bin_count), or `high` if that is less or b is the last.
typedef struct rill_histogram_desc {
    const rill_type *key; // Required: a number type.
    // Set this number type to give the `bin_count` + 1 `edges` instead, which must not decrease.
    // Samples are compared with them in a type that holds both exactly.
    const rill_type *edge;
    // Set this number type to sum weights, from `values`. Integer sums wrap. Floats are added in no
    // fixed order, so they reach only RILL_NOT_GUARANTEED.
    const rill_type *value;
    // A number type. NULL means what the output's view stores, if it has no `map` or `source`; else
    // `value`, or with no weights u64. Sums are kept in 32 bits, or 64 if a weight or an output
    // has. Integers are summed as integers, in 64 bits if the output is a float.
    const rill_type *output;
    rill_views views;
    rill_options options; // `max_count` bounds count + bin_count.
} rill_histogram_desc;

RILL_API rill_status rill_histogram_create(const rill_histogram_desc *desc, const rill_env *env,
                                           rill_op **out, rill_error *err);
RILL_API rill_status rill_histogram_determinism(const rill_histogram_desc *desc,
                                                rill_determinism *out, rill_error *err);

#endif
