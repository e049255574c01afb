// The serial model of views: where in memory a view expects to find, or to put, each item.
//
// A zip here names every field of a struct without padding, in order. A computed view here acts as
// a reversed one. Maps have tests of their own.
#ifndef TESTS_LAYOUT_H
#define TESTS_LAYOUT_H

#include "trial.h"

// Changes `items` to ones that `view` can produce.
void fit_to_view(const rill_view *view, column items);

typedef struct site {
    trial *trial;
    const char *name;
    bool output;
    size_t n;            // What the view knows as `n`.
    size_t capacity;     // In items.
    size_t origin;       // The item that the view knows as number 0. Not for a reversed view.
    const bool *skipped; // As in an answer.
} site;

// Adds the buffers that present, or receive, `items` through `view`. Gives the launch's pointer.
void *lay_out(const site *at, const rill_view *view, column items, rill_binding *binding);

// `c`, followed by poison up to `capacity`.
column padded(column c, size_t capacity);

#endif
