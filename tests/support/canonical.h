// The canonical order of combination. An aligned block is 2^k items from a multiple of 2^k, and its
// value is its left half combined with its right half.
#ifndef TESTS_CANONICAL_H
#define TESTS_CANONICAL_H

#include "column.h"

typedef struct folding {
    column items;
    combine_fn *combine;
    const void *initial; // NULL for none.
    const bool *heads;   // Where runs start. NULL for none.
} folding;

// The initial value, combined with the smallest aligned block that covers the items.
column canonical_reduce(const folding *f);

typedef struct prefixes {
    column exclusive, inclusive, total;
} prefixes;

// Exclusive value i folds, from the left, the fewest aligned blocks that make up the items before
// i.
prefixes canonical_scan(const folding *f);

#endif
