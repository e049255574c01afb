// The input of one launch, and the way in which it is passed.
#ifndef TESTS_PROBLEM_H
#define TESTS_PROBLEM_H

#include "column.h"
#include "job.h"

typedef struct problem {
    size_t count;               // Of live items.
    column keys, values, flags; // As the operation sees them, after their views.
    const void *initial, *state;
    size_t dead_items; // With a device count: poisoned items between it and the capacity.
    u64 excess_count;  // With a device count and no dead items: how far it is above the capacity.
    size_t out_capacity, rejected_capacity;
    bool device_count, total;
    bool no_counts;  // Leaves out the optional counts, and arg-min's and arg-max's optional value.
    bool own_flag;   // Overflow goes to the operation's flag.
    bool in_place;   // Ignored where the job does not allow it.
    bool misaligned; // Each array is aligned to its items and no more.
} problem;

// Random items, with runs and kept items at a random density, passed in the plainest way.
problem plain_problem(const job *j, size_t count, u64 seed);

// The same, with the optional arguments and the way of passing drawn at random too.
problem random_problem(const job *j, size_t count, u64 seed);

#endif
