// The serial model of the primitives that take them.
#ifndef TESTS_SEGMENTS_H
#define TESTS_SEGMENTS_H

#include "reference.h"

typedef struct segment {
    size_t begin, length; // Within the live items.
    bool cut;
} segment;

segment segment_at(const job *j, const problem *p, size_t s);

// RILL_SEGMENT_CUT, or 0.
u32 segment_overflow(const job *j, const problem *p);

// For each item, whether a segment starts at it, and whether it is in none.
const bool *segment_heads(const job *j, const problem *p);
const bool *segment_gaps(const job *j, const problem *p);

// These give each segment to reference() as an input of its own.
answer reduce_segments(const job *j, const problem *p);
answer sort_segments(const job *j, const problem *p);
answer top_of_rows(const job *j, const problem *p);

answer expand_segments(const job *j, const problem *p);

#endif
