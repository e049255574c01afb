// Views say how an operation's inputs and outputs lie in memory, or are computed. A view's shape
// is compiled into the operation; its binding is given at each launch.
#ifndef RILL_VIEW_H
#define RILL_VIEW_H

#include <rill/type.h>

#define RILL_MAX_COLUMNS 32 // Over all the zips of one operation.

// Below, `data` is the launch's pointer for that input or output, `i` is the item's index, and `n`
// is the live count. For an output whose length depends on the data, `n` is its capacity.
typedef enum rill_view_kind {
    RILL_ARRAY,    // data[i]
    RILL_STRIDED,  // data[i * stride]
    RILL_REVERSED, // data[n - 1 - i]
    RILL_INDEXED,  // data[indices[i]]: a gather on input, a scatter on output.
    RILL_COUNTING, // start + i * step. Input only; no `data`.
    RILL_CONSTANT, // *value. Input only; no `data`.
    RILL_ZIP,      // A struct whose fields come from, or go to, views of their own. No `data`.
    RILL_COMPUTED, // Whatever `source` does. `data` is optional.
    RILL_DISCARD,  // Output only; no `data`.
} rill_view_kind;

typedef struct rill_column rill_column;

typedef struct rill_view {
    rill_view_kind kind;
    // The type of `data`'s elements, or of what the view counts, repeats or zips. NULL means the
    // item type. Numbers convert as in C, except that a float saturates into an integer (NaN to 0).
    const rill_type *stored;
    // An operator over `x` and `i` that replaces that conversion: from stored to item on input,
    // from item to stored on output. Not for RILL_COMPUTED or RILL_DISCARD.
    const char *map;
    // RILL_INDEXED: the integer type of the indices. NULL means u32.
    const rill_type *index;
    // RILL_COMPUTED. On input, an operator over `data`, `i` and `n` that gives the item. On output,
    // statements over those and the item `x`.
    const char *source;
    // RILL_ZIP. Fields that no column names read as zero and are not written.
    const rill_column *columns;
    size_t column_count;
} rill_view;

struct rill_column {
    const char *field;     // Required: a member of the zipped struct.
    const rill_type *type; // Required: that member's type.
    rill_view view;
};

// A view for each pointer of the same name in rill_args. Zero is a plain array.
typedef struct rill_views {
    rill_view keys, values, flags;
    union {
        rill_view other_keys, offsets, edges;
    };
    union {
        rill_view other_values, ends;
    };
    rill_view keys_out, values_out, rejected_out;
} rill_views;

typedef struct rill_column_binding rill_column_binding;

// The launch-time part of a view. Fields that its kind does not use must be zero.
typedef struct rill_binding {
    int64_t stride;      // RILL_STRIDED, in elements. May be negative, and on input zero.
    const void *indices; // RILL_INDEXED: device memory.
    int64_t start;       // RILL_COUNTING.
    int64_t step;        // RILL_COUNTING. 0 means 1.
    const void *value;   // RILL_CONSTANT: host memory, copied by the launch.
    const rill_column_binding *columns; // RILL_ZIP: one for each column.
} rill_binding;

struct rill_column_binding {
    const void *data; // Written through if the zip is an output.
    rill_binding view;
};

typedef struct rill_bindings {
    rill_binding keys, values, flags;
    union {
        rill_binding other_keys, offsets, edges;
    };
    union {
        rill_binding other_values, ends;
    };
    rill_binding keys_out, values_out, rejected_out;
} rill_bindings;

#endif
