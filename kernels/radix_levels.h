// What all launches of a radix sort share: digits, buffers and the lists in scratch.

#define RL_HALF(type, array, level)                                                                \
    ((type *)((u8 *)RL_SCRATCH(p, type, array) +                                                   \
              (level) % 2 *                                                                        \
                  (p->head.scratch_offsets[(array) + 1] - p->head.scratch_offsets[array]) / 2))
#define CONTROL RL_SCRATCH(p, rl_radix_control, RL_RADIX_CONTROL)

DEVICE u32 rl_digit(rl_key_bits low, u32 shift, rl_key_bits bits)
{
    return (u32)min((rl_key_bits)(max(bits, low) - low) >> shift, (rl_key_bits)(RADIX - 1));
}

DEVICE rl_tile_plan *rl_tile_plan_at(const rl_params *p, u64 index)
{
    return (rl_tile_plan *)(RL_SCRATCH(p, u8, RL_RADIX_TILES) +
                            index * (sizeof(rl_tile_plan) + RADIX * 5));
}

#define RL_LOW_PLACES(plan) ((u32 *)((plan) + 1))
#define RL_HIGH_PLACES(plan) ((u8 *)(RL_LOW_PLACES(plan) + RADIX))

// Level 0 reads the input, and the first buffer that it fills is never the output.
DEVICE rl_pass rl_level_buffers(const rl_params *p, u64 n, u32 level)
{
    return rl_pass_between(p, n, level, level + 1, false);
}

DEVICE const rl_key *rl_level_keys(const rl_params *p, const rl_pass *pass, u32 level)
{
    return level > 0  ? pass->keys
           : KEYS_RAW ? (const rl_key *)p->head.data[RL_KEYS]
                      : (const rl_key *)0;
}

DEVICE const rl_value *rl_level_values(const rl_params *p, const rl_pass *pass, u32 level)
{
    return level > 0    ? pass->values
           : VALUES_RAW ? (const rl_value *)p->head.data[RL_VALUES]
                        : (const rl_value *)0;
}

// Defines rl_read_keys() or rl_read_values(). With no `array` they read the input's view.
// NOLINTBEGIN(bugprone-macro-parentheses): types cannot take them.
#define RL_DEFINE_READ(name, type, is_raw)                                                         \
    DEVICE void rl_read_##name(const rl_params *p, const type *array, u64 first, u32 live, u64 n,  \
                               type items[SPAN])                                                   \
    {                                                                                              \
        const u64 mine = first + rl_striped(0);                                                    \
        memset(items, 0, SPAN * sizeof(type));                                                     \
        if ((is_raw) || array) {                                                                   \
            UNROLL                                                                                 \
            for (u32 k = 0; k < SPAN; k++)                                                         \
                if (k < rl_striped_live(live))                                                     \
                    items[k] = array[mine + (u64)k * WARP_SIZE];                                   \
            return;                                                                                \
        }                                                                                          \
        UNROLL                                                                                     \
        for (u32 k = 0; k < SPAN; k++)                                                             \
            if (k < rl_striped_live(live))                                                         \
                rl_load_##name(p, mine + (u64)k * WARP_SIZE, n, &items[k]);                        \
    }
// NOLINTEND(bugprone-macro-parentheses)
RL_DEFINE_READ(keys, rl_key, KEYS_RAW)
#if HAS_VALUES
RL_DEFINE_READ(values, rl_value, VALUES_RAW)
#endif

// Pulls items that the block will soon read into the L2 cache. For one thread.
DEVICE void rl_prefetch_range(const void *array, u32 size, u64 first, u32 count)
{
    if (array && count * size >= 32) {
        const u8 *start = (const u8 *)array + first * size;
        rl_prefetch(start + -(u64)start % 16, count * size / 16 * 16 - 16);
    }
}

DEVICE void rl_add_segment(const rl_params *p, u32 level, u64 first, u64 size, u64 low, u64 high,
                           u64 chunk_items)
{
    const u32 chunks = (u32)((size + chunk_items - 1) / chunk_items);
    const u32 index = atomic_add_u32(&CONTROL->segments[level], 1);
    const rl_segment segment = { first,
                                 size,
                                 low,
                                 rl_shift_for(rl_width_of(high - low), DIGIT_BITS),
                                 atomic_add_u32(&CONTROL->chunks[level], chunks),
                                 STREAMS ? atomic_add_u32(&CONTROL->tiles[level],
                                                          (u32)((size + SPAN_TILE - 1) / SPAN_TILE))
                                         : 0,
                                 0,
                                 0 };
    RL_HALF(rl_segment, RL_RADIX_SEGMENTS, level)[index] = segment;
    for (u32 k = 0; k < chunks && level > 0; k++)
        RL_HALF(u32, RL_RADIX_OWNERS, level)[segment.first_chunk + k] = index;
}

// A block's share of a level.
typedef struct {
    rl_segment *segment;
    u64 first, end;
} rl_chunk_range;

DEVICE rl_chunk_range rl_chunk_of(const rl_params *p, u32 level, u32 chunk, u64 chunk_items)
{
    rl_segment *segment = RL_HALF(rl_segment, RL_RADIX_SEGMENTS, level) +
                          (level > 0 ? RL_HALF(u32, RL_RADIX_OWNERS, level)[chunk] : 0);
    const u64 first = segment->first + (chunk - segment->first_chunk) * chunk_items;
    const rl_chunk_range range = { segment, first,
                                   min(first + chunk_items, segment->first + segment->size) };
    return range;
}

DEVICE rl_tile_plan *rl_plan_of(const rl_params *p, const rl_segment *segment, u64 first)
{
    return rl_tile_plan_at(p, segment->first_tile + (first - segment->first) / SPAN_TILE);
}

// Blocks start with the piece of their own index, and then take what is left. All threads call,
// with a barrier between calls.
DEVICE u32 rl_take_next(u32 *taken, u32 pieces, u32 *broadcast)
{
    if (pieces <= rl_blocks())
        return pieces;
    if (rl_thread() == 0)
        *broadcast = rl_blocks() + atomic_add_u32(taken, 1);
    rl_block_sync();
    return *broadcast;
}
