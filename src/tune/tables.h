// The tables that this process uses: the user's and the shipped one. They are read once.
#ifndef RILL_SRC_TUNE_TABLES_H
#define RILL_SRC_TUNE_TABLES_H

#include "src/tune/table.h"

#include <limits.h>
#include <rill/env.h>

typedef struct {
    char path[PATH_MAX]; // Of the user's table. Empty if that is off.
    bool is_named;       // By RILL_TUNING.
    rill_error fault;    // Why the user's table is ignored, unless the status is RILL_OK.
    rill_table user, shipped;
} rill_stored_tables;

// Fails only for want of memory.
rill_status rill_load_tables(const rill_stored_tables **out, rill_error *err);

// The first that has an entry for a rung decides.
typedef struct {
    rill_table user, shipped;
} rill_tables;

// Those that apply to a create. They last as long as the process.
rill_status rill_tables_for(rill_target_kind target, rill_tables *out, rill_error *err);

#endif
