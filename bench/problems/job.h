// The arrays of one problem, as rill and its peers are given them. Names follow rill_args.
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <cstdint>

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

struct Job {
    int count; // CUB is fastest with 32-bit counts.
    const void *keys, *values, *flags;
    int other_count;                       // Or of segments or bins.
    const void *other_keys, *other_values; // The former also holds offsets or edges.
    void *keys_out, *values_out, *rejected_out;
    u64 *count_out;
    std::int64_t *index_out;
    int segment_length, k, out_capacity;
    u32 *peer_array; // What only a peer needs: each item's segment, or room for offsets.
};

#endif
