// Segments divide an input into parts that a reduce, a scan or a sort treats each on its own.
#ifndef RILL_SEGMENTS_H
#define RILL_SEGMENTS_H

#include <rill/type.h>

// How a launch gives its `segment_count` segments, or with `live_segment_count` their capacity.
// An end at or before its begin makes an empty segment. A bound outside the live items is moved to
// their nearest end, and sets RILL_SEGMENT_CUT.
typedef enum rill_segment_kind {
    RILL_NO_SEGMENTS,
    RILL_OFFSETS,         // Segment s is from offsets[s] up to offsets[s + 1].
    RILL_BEGINS_AND_ENDS, // From offsets[s] up to ends[s], in any order.
    RILL_EQUAL_LENGTHS,   // The `segment_length` items from s * segment_length.
} rill_segment_kind;

// Segments of a reduce may overlap. If those of a scan or a sort do, the output is unspecified, but
// no other memory is touched.
typedef struct rill_segments {
    rill_segment_kind kind;
    const rill_type *offset; // The integer type of `offsets` and `ends`. NULL means u64.
} rill_segments;

#endif
