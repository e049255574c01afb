// The disk cache of compiled images. It is disposable, so a failure only means compiling again.
#ifndef RILL_SRC_COMPILE_DISK_H
#define RILL_SRC_COMPILE_DISK_H

#include "env/target.h"

#include <xxhash.h>

bool rill_disk_read(XXH128_hash_t key, rill_bytes *image);
void rill_disk_write(XXH128_hash_t key, const rill_bytes *image);

// Writes the source to $RILL_DUMP_DIR/NAME-KEY.c.
const char *rill_dump_folder(void);
void rill_dump_source(const char *name, XXH128_hash_t key, const rill_bytes *source);

#endif
