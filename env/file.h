// Whole-file reads and writes.
#ifndef RILL_ENV_FILE_H
#define RILL_ENV_FILE_H

#include "env/target.h"

// The contents are followed by a NUL that `size` leaves out.
bool rill_read_file(const char *path, rill_bytes *out);

// Makes a file that only its owner can read, named by filling in the XXXXXX that ends `path`.
bool rill_write_new_file(char *path, const rill_bytes *parts, size_t part_count);

#endif
