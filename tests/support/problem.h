// The input of one launch, and the way in which it is passed.
#ifndef TESTS_PROBLEM_H
#define TESTS_PROBLEM_H

#include "column.h"
#include "job.h"
#include "keys.h"

// The second input of a merge or a search, or the segments or bins, with their offsets or edges as
// keys and their ends as values. The fields are as in a problem.
typedef struct other_input {
    size_t count;
    column keys, values;
    size_t dead_items;
    u64 excess_count;
    bool device_count;
} other_input;

typedef struct problem {
    size_t count;               // Of live items.
    column keys, values, flags; // As the operation sees them, after their views.
    const void *initial, *state;
    const rill_bit_range *bits;
    const rill_interval *range;
    const rill_axes *axes;
    size_t origin; // With axes: the item of `values` that is at position 0.
    u64 segment_length, k;
    other_input other;
    size_t dead_items; // With a device count: poisoned items between it and the capacity.
    u64 excess_count;  // With a device count and no dead items: how far it is above the capacity.
    size_t out_capacity, rejected_capacity;
    bool device_count, total;
    bool no_counts;  // Leaves out the optional counts, and arg-min's and arg-max's optional value.
    bool own_flag;   // Overflow goes to the operation's flag.
    bool in_place;   // Ignored where the job does not allow it.
    bool misaligned; // Each array is aligned to its items and no more.
} problem;

// For a job that orders. Inputs that must be sorted are. Both come from one draw, so sorted keys
// put the whole first input before the second, and reversed keys after it.
problem ordering_problem(const job *j, size_t count, size_t other_count, distribution d, u64 seed);

// Random items, with runs and kept items at a random density, passed in the plainest way. Any
// shape is random too. For an expand, `count` is about the length of the output.
problem plain_problem(const job *j, size_t count, u64 seed);

// The same, with the optional arguments and the way of passing drawn at random too.
problem random_problem(const job *j, size_t count, u64 seed);

#endif
