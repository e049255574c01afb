// The table that `rill tune` writes. These end the process if they fail, and the file is then as it
// was.
#ifndef RILL_TOOL_TUNE_STORE_H
#define RILL_TOOL_TUNE_STORE_H

#include "src/tune/table.h"

// The caller frees the items.
rill_table read_stored(const char *path);

// Keeps the file's other entries, also those that another run has saved meanwhile. With no entry,
// it shows that the file can be written.
void store(const char *path, const rill_table_entry *entry);

#endif
