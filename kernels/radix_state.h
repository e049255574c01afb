// What the launches of a radix sort leave for each other in scratch. The host includes this file
// too.
//
// Each level splits every segment by the highest digit of its keys' range. A bucket too large for a
// tile becomes a segment of the next level, and the others become jobs for the last launch.
#ifndef RILL_KERNELS_RADIX_STATE_H
#define RILL_KERNELS_RADIX_STATE_H

enum {
    RL_MAX_DIGIT_BITS = 8,
    RL_MAX_RADIX_LEVELS =
        14, // 64 bits in the smallest digits, and one level for a misleading sample.
    RL_CHUNK_TARGET = 1024, // An input makes at most this many chunks.
    RL_GROUP_CHUNKS = 32,   // Digit counts are also summed over groups of this many.
};

// The scratch arrays after the two buffers for keys and the two for values.
enum {
    RL_RADIX_CONTROL = 4,
    RL_RADIX_SEGMENTS, // These three have a half for odd levels and one for even.
    RL_RADIX_OWNERS,
    RL_RADIX_GROUP_COUNTS,
    RL_RADIX_COUNTS,
    RL_RADIX_JOBS,
    RL_RADIX_TILES,
};

typedef struct {
    uint64_t chunk_items; // A chunk is the part of a segment that one block counts and moves.
    uint32_t jobs;
    uint32_t segments[RL_MAX_RADIX_LEVELS + 1], chunks[RL_MAX_RADIX_LEVELS + 1];
    uint32_t tiles[RL_MAX_RADIX_LEVELS + 1];
    uint32_t taken[2][RL_MAX_RADIX_LEVELS]; // Chunks or tiles, by the counting launch and by the
                                            // moving one.
} rl_radix_control;

typedef struct {
    uint64_t first, size;
    uint64_t low; // A key's digit is (bits - low) >> shift, cut to the digits that there are.
    uint32_t shift, first_chunk;
    uint64_t first_tile;
    uint64_t greatest, least_inverted; // Found while counting.
} rl_segment;

// Items for one block to finish. There are more than a tile only if they are sorted already.
typedef struct {
    uint64_t first;
    uint32_t size;
    uint8_t level; // That would have read them next.
    bool is_sorted;
} rl_job;

// For inputs larger than the L2 cache, each tile is told its places. Neighbouring tiles then move
// at the same time, and fill whole lines and pages of memory between them. A tile is followed by a
// u32 for each digit, and then by a u8 with the bits above. Until it is placed, the u32 counts the
// digit in the chunk's earlier tiles.
typedef struct {
    uint64_t first, low;
    uint32_t live, shift; // No item is live if the tile need not move.
    uint64_t unused;      // Keeps the digits' words in whole sectors.
} rl_tile_plan;

#endif
