// Prefix scans, over a whole input or restarting at each segment or run of equal keys.
#ifndef RILL_SCAN_H
#define RILL_SCAN_H

#include <rill/op.h>

// Scans `values` into `values_out`, which may be the same array when the item sizes are equal.
//
// For a whole input, the optional `total_out` gets the exclusive value at the end, as an `output`.
// A user's operator needs `initial` for an exclusive scan or a total. With keys or segments there
// is no total, and `initial` joins each run or segment once. Outputs in no segment are not written.
typedef struct rill_scan_desc {
    const rill_type *value;       // Required.
    const rill_type *output;      // As in rill_reduce_desc.
    const rill_type *accumulator; // As in rill_reduce_desc.
    const char *combine;          // As in rill_reduce_desc.
    bool exclusive;               // Output i leaves out item i.
    const rill_type *key;         // Set this to scan by `keys`.
    const char *equal;            // As in rill_unique_desc.
    rill_segments segments;       // Not with `key`.
    rill_views views;
    rill_options options;
} rill_scan_desc;

RILL_API rill_status rill_scan_create(const rill_scan_desc *desc, const rill_env *env,
                                      rill_op **out, rill_error *err);
RILL_API rill_status rill_scan_determinism(const rill_scan_desc *desc, rill_determinism *out,
                                           rill_error *err);

#endif
