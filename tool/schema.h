// The members that a description file can set, by the names that they have in C.
#ifndef RILL_TOOL_SCHEMA_H
#define RILL_TOOL_SCHEMA_H

#include <rill/rill.h>

typedef enum {
    TEXT,
    COMBINE, // Text, or the name of a built-in.
    TYPE,
    BOOLEAN,
    NUMBER,
    SIGNED_NUMBER,
    NUMBERS,        // A `list`, divided by commas.
    SIGNED_NUMBERS, // The same.
    CHOICE,
    STRUCT,
    COLUMNS, // Of the rill_view that has the member.
} member_kind;

// Lists of these end in a NULL name. A choice lists its options, with their values as offsets.
typedef struct member {
    const char *name;
    member_kind kind;
    ptrdiff_t offset;
    size_t size;
    const struct member *members;
} member;

typedef struct {
    const struct setting *at; // NULL if the file does not give the list.
    size_t count;
    int64_t *numbers;
} list;

// A rill_axes, whose rank is the number of extents. `reduced` lists axes in place of bits.
typedef struct {
    list extents, reduced, strides, out_strides;
} axis_lists;

// What a file says besides the primitive's own description.
typedef struct {
    uint32_t format;
    const char *name, *primitive;
    rill_determinism determinism;
    uint32_t architecture, multiprocessors;
    rill_bit_range bit_range;
    axis_lists axes;
} heading;

typedef struct {
    const char *name;
    const member *members;
    size_t size;
    rill_status (*create)(const void *desc, const rill_env *env, rill_op **out, rill_error *err);
} primitive;

extern const member heading_members[], type_members[];
extern const primitive primitives[]; // Ends in a NULL name.

#endif
