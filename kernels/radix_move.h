// Moves a level's items to their buckets, in order. A block walks through its chunk a tile at a
// time, and gathers each digit's items in shared memory so that they are written together.

typedef struct {
    rl_key keys[SPAN_TILE];
#if HAS_VALUES
    rl_value values[SPAN_TILE];
#endif
    u64 places[RADIX + 1]; // In the buffer, less the digit's first position in the tile.
    u32 counts[WARPS][RADIX];
    u32 sums[2][WARPS], next;
} rl_move_shared;
_Static_assert(sizeof(rl_move_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

// The lanes that have this lane's digit.
DEVICE u32 rl_peers(u32 digit)
{
    u32 peers = ~0U;
    UNROLL
    for (u32 bit = 0; bit < FAN_BITS; bit++)
        peers &= rl_lanes_agreeing(digit, 1U << bit);
    return peers;
}

// Gives each item its digit, and above that how many of the warp's earlier items share it. Dead
// items take the last digit, and so end up after the live ones.
DEVICE void rl_rank_in_warp(const rl_params *p, const rl_segment *segment, const rl_key keys[SPAN],
                            u32 live, u32 counts[RADIX], u32 ranks[SPAN])
{
    UNROLL
    for (u32 k = rl_lane(); k < RADIX; k += WARP_SIZE)
        counts[k] = 0;
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const u32 digit =
            rl_striped(k) < live ? rl_digit(segment, rl_sort_bits(p, keys[k])) : RADIX - 1;
        const u32 peers = rl_peers(digit);
        rl_warp_sync();
        const u32 rank = counts[digit] + rl_popcount(peers & ((1U << rl_lane()) - 1));
        rl_warp_sync();
        if (peers >> rl_lane() == 1)
            counts[digit] = rank + 1;
        ranks[k] = rank * RADIX + digit;
    }
}

// Turns the warps' counts into positions in the tile, and moves each digit's `place` past the tile.
DEVICE void rl_place_digits(rl_move_shared *shared, u64 *place)
{
    const u32 digit = rl_thread();
    u32 counts[WARPS], total = 0;
    UNROLL
    for (u32 warp = 0; warp < WARPS; warp++) {
        counts[warp] = digit < RADIX ? shared->counts[warp][digit] : 0;
        total += counts[warp];
    }
    u32 position = rl_block_sum_before(total, shared->sums[0]);
    if (digit >= RADIX)
        return;
    shared->places[digit] = *place - position;
    *place += total;
    UNROLL
    for (u32 warp = 0; warp < WARPS; warp++) {
        shared->counts[warp][digit] = position;
        position += counts[warp];
    }
}

DEVICE void rl_move_tile(const rl_params *p, rl_move_shared *shared, const rl_pass *pass, u32 level,
                         const rl_segment *segment, u64 first, u32 live, u64 *place)
{
    rl_key keys[SPAN];
    u32 ranks[SPAN], *counts = shared->counts[rl_warp()];
    rl_read_keys(p, rl_level_keys(p, pass, level), first, live, pass->outputs, keys);
    rl_rank_in_warp(p, segment, keys, live, counts, ranks);
    rl_block_sync();
    rl_place_digits(shared, place);
    rl_block_sync();

    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        ranks[k] = counts[ranks[k] % RADIX] + ranks[k] / RADIX;
        shared->keys[ranks[k]] = keys[k];
    }
#if HAS_VALUES
    rl_value values[SPAN];
    rl_read_values(p, rl_level_values(p, pass, level), first, live, pass->outputs, values);
    UNROLL
    for (u32 k = 0; k < SPAN; k++)
        shared->values[ranks[k]] = values[k];
#endif
    rl_block_sync();

    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const u32 at = k * THREADS + rl_thread();
        if (at < live) {
            const rl_key key = shared->keys[at];
            const u64 to = shared->places[rl_digit(segment, rl_sort_bits(p, key))] + at;
            pass->keys_to[to] = key;
#if HAS_VALUES
            pass->values_to[to] = shared->values[at];
#endif
        }
    }
}

DEVICE void rl_move_chunk(const rl_params *p, rl_move_shared *shared, u32 level, u32 chunk,
                          u64 chunk_items, u64 n)
{
    const rl_chunk_range range = rl_chunk_of(p, level, chunk, chunk_items);
    const rl_segment segment = *range.segment;
    const rl_pass pass = rl_level_buffers(p, n, level);
    if (level > 0 && segment.greatest == ~segment.least_inverted) {
        if (rl_thread() == 0)
            rl_add_jobs(p, level, range.first, range.end - range.first, segment.greatest,
                        segment.greatest, chunk_items);
        rl_block_sync();
        return;
    }

    u64 place =
        rl_place_chunk(p, level, chunk, &segment, chunk_items, shared->places, shared->sums);
    NO_UNROLL
    for (u64 first = range.first; first < range.end; first += SPAN_TILE) {
        const u32 live = rl_live(first, SPAN_TILE, range.end);
        if (rl_thread() == 0) {
            rl_prefetch_range(rl_level_keys(p, &pass, level), sizeof(rl_key), first + SPAN_TILE,
                              rl_live(first + SPAN_TILE, SPAN_TILE, range.end));
            if (HAS_VALUES)
                rl_prefetch_range(rl_level_values(p, &pass, level), sizeof(rl_value), first, live);
        }
        rl_move_tile(p, shared, &pass, level, &segment, first, live, &place);
    }
}

KERNEL(rl_move)
{
    const rl_params *p = PARAMS;
    rl_move_shared *shared = (rl_move_shared *)rl_shared_memory();
    const u32 level = p->head.step;
    const u64 n = rl_begin(p), chunk_items = CONTROL->chunk_items;
    const u32 chunks = CONTROL->chunks[level];
    NO_UNROLL
    for (u32 chunk = rl_block(); chunk < chunks;
         chunk = rl_next_chunk(&CONTROL->taken[1][level], chunks, &shared->next))
        rl_move_chunk(p, shared, level, chunk, chunk_items, n);
}
