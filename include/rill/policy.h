// Policies say how an operation's kernels divide the work. No policy changes a result's bits.
#ifndef RILL_POLICY_H
#define RILL_POLICY_H

#include <stdint.h>

typedef enum rill_algorithm {
    RILL_TUNED,  // rill chooses.
    RILL_TILES,  // One launch, in which blocks work on tiles held in registers or shared memory.
    RILL_LEVELS, // A launch for each level of a tree held in scratch. Slower, but takes any item
                 // size. Not for transform, for-each, search or offsets.
} rill_algorithm;

// In an override, zero fields take defaults, and only the named algorithm's may be set.
// `tiles` may also be set under RILL_TUNED, which then means RILL_TILES. No tuning table applies.
typedef struct rill_policy {
    rill_algorithm algorithm;
    struct {
        uint32_t threads; // A block: a power of two from 32 to 1024.
        uint32_t items;   // A thread: a power of two up to 32. A tile is threads * items,
        // but sort and merge make an even number odd by adding one.
        uint32_t max_blocks;  // The largest grid. Blocks loop over what is left.
        int32_t prefetch_kib; // How far ahead input is pulled into the L2 cache. -1 for not at all.
    } tiles;
    struct {
        uint32_t threads; // A block: a power of two from 32 to 1024.
    } levels;
} rill_policy;

#endif
