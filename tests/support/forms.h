// Every primitive in each of its forms, over u32 keys and f32 values, whose sums show their order.
// Tests that use these as they are share their compiled kernels.
#ifndef TESTS_FORMS_H
#define TESTS_FORMS_H

#include "job.h"

typedef enum form {
    COPY,
    SUM,
    ARG_MAX,
    INCLUSIVE_SCAN,
    EXCLUSIVE_SCAN,
    INCLUSIVE_SCAN_BY_KEY,
    EXCLUSIVE_SCAN_BY_KEY,
    SELECT_NONZERO,
    SELECT_FLAGGED,
    SELECT_UNORDERED,
    PARTITION,
    UNIQUE_KEYS,
    UNIQUE_PAIRS,
    SUM_BY_KEY,
    RUN_LENGTHS,
    SORT_KEYS,
    SORT_PAIRS,
    ARG_SORT,
    MERGE_KEYS,
    MERGE_PAIRS,
    LOWER_BOUNDS,
    UPPER_BOUNDS_OF_SORTED,
    KEY_OFFSETS,
    SEGMENT_SUMS,
    SEGMENT_SCAN,
    SEGMENT_SORT,
    AXIS_SUMS,
    EXPAND_LENGTHS,
    EVEN_BINS,
    TOP_INDICES,
    FORMS,
} form;

// Tiles so small that a few thousand items reach the second level of the look-back tree.
enum {
    SMALL_TILE = 64
};

// A sort whose `max_count` is at most this merges its tiles by rank.
enum {
    RANKED_COUNT = 20480
};

// A top-k whose `max_k` is at most this is a tournament, and has no sort.
enum {
    SMALL_K = 256
};

extern const rill_policy small_tiles, levels, tuned;

// Under `small_tiles`.
job form_job(form f);

// The same with other types, where the form has them. Structs get operators over their bytes:
// `combine` does not commute, and `equal` and `less` read only the first and the last.
job typed_job(form f, const rill_type *key, const rill_type *value);

// The jobs that the build emits as source: the forms, and then these.
enum {
    TUNED_SELECT = FORMS, // Of several variants, some with more than 48 KiB of shared memory.
    TUNED_SORT,
    HELPED_TRANSFORM, // With functions in its source, and a state too large for parameters.
    EMITTED_JOBS,
    HELPER_TABLE = 1500,
};
job emitted_job(size_t number);

// The axes with which AXIS_SUMS is emitted.
extern const rill_axes emitted_axes;

job with_combine(job j, const char *combine);
job with_policy(job j, rill_policy policy);
job with_max_count(job j, u64 max_count);
job with_segments(job j, rill_segment_kind kind, const rill_type *offset);
job descending(job j);

#endif
