// Tuning tables, and their text. docs/tuning.md gives the format.
#ifndef RILL_SRC_TUNE_TABLE_H
#define RILL_SRC_TUNE_TABLE_H

#include "env/list.h"

#include <rill/error.h>
#include <rill/policy.h>

// One rung of one kind of operation, on one kind of GPU.
typedef struct {
    uint32_t architecture, key_bytes, value_bytes;
    uint64_t max_count;
    char form[64];
} rill_table_key;

// As in a policy, a zero takes the default.
typedef struct {
    uint32_t threads, items;
    int32_t prefetch_kib;
} rill_tiling;

static inline rill_policy rill_policy_of(rill_tiling tiling)
{
    return (rill_policy){ RILL_TILES,
                          .tiles = { tiling.threads, tiling.items, 0, tiling.prefetch_kib } };
}

typedef struct {
    rill_table_key key;
    rill_tiling tiling;
} rill_table_entry;

// In the order of the keys.
typedef RILL_LIST(rill_table_entry) rill_table;

// NULL if there is no such entry.
const rill_tiling *rill_find_tiling(const rill_table *table, const rill_table_key *key);

// Replaces any entry with the same key.
rill_status rill_put_entry(rill_table *table, const rill_table_entry *entry, rill_error *err);

// These two leave `out` empty if they fail. A file that does not exist is an empty table.
rill_status rill_parse_table(const char *text, size_t size, rill_table *out, rill_error *err);
rill_status rill_read_table(const char *path, rill_table *out, rill_error *err);

// The caller frees `*text`.
rill_status rill_print_table(const rill_table *table, char **text, rill_error *err);

#endif
