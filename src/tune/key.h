#ifndef RILL_SRC_TUNE_KEY_H
#define RILL_SRC_TUNE_KEY_H

#include "src/describe/shape.h"
#include "src/tune/table.h"

// How a table names the shape's rung that ends at `max_count`. Stored tables rely on these names.
rill_table_key rill_key_of_rung(const rill_shape *shape, uint32_t architecture, uint64_t max_count);

#endif
