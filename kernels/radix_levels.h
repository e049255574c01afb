// What all launches of a radix sort share: digits, buffers and the lists in scratch.

#define RADIX (1U << FAN_BITS)
#define RL_ARRAY(type, array) ((type *)(p->head.scratch + p->head.scratch_offsets[array]))
#define RL_HALF(type, array, level)                                                                \
    ((type *)((u8 *)RL_ARRAY(type, array) +                                                        \
              (level) % 2 *                                                                        \
                  (p->head.scratch_offsets[(array) + 1] - p->head.scratch_offsets[array]) / 2))
#define CONTROL RL_ARRAY(rl_radix_control, RL_RADIX_CONTROL)

// The bits that the launch sorts by, as a number that ascends.
DEVICE rl_key_bits rl_sort_bits(const rl_params *p, IN(rl_key) x)
{
    const rl_key_bits bits = rl_bits(p, x);
    return ((DESCENDING ? ~bits : bits) & (rl_key_bits)p->head.bit_mask) >> p->head.first_bit;
}

// The shift that leaves at most `bits` bits of any number up to `range`.
DEVICE u32 rl_shift_for(u64 range, u32 bits)
{
    const u32 high = (u32)(range >> 32);
    const u32 width = high ? 33 + rl_highest_bit(high) : 1 + rl_highest_bit((u32)range | 1);
    return max(width, bits) - bits;
}

DEVICE u32 rl_digit(const rl_segment *segment, rl_key_bits bits)
{
    const rl_key_bits low = (rl_key_bits)segment->low;
    return (u32)min((rl_key_bits)(max(bits, low) - low) >> segment->shift,
                    (rl_key_bits)(RADIX - 1));
}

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

// Item k of a thread. A warp's items are neighbours, and rise with k and then with the lane.
DEVICE u32 rl_striped(u32 k)
{
    return rl_warp() * WARP_SIZE * SPAN + rl_lane() + k * WARP_SIZE;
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
                if (rl_striped(k) < live)                                                          \
                    items[k] = array[mine + (u64)k * WARP_SIZE];                                   \
            return;                                                                                \
        }                                                                                          \
        UNROLL                                                                                     \
        for (u32 k = 0; k < SPAN; k++)                                                             \
            if (rl_striped(k) < live)                                                              \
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

DEVICE rl_key_bits rl_warp_greatest(rl_key_bits x)
{
    UNROLL
    for (u32 distance = 1; distance < WARP_SIZE; distance *= 2) {
        u64 other = rl_shuffle((u32)x, rl_lane() ^ distance);
        if (sizeof x > sizeof(u32))
            other |= (u64)rl_shuffle((u32)((u64)x >> 32), rl_lane() ^ distance) << 32;
        x = max(x, (rl_key_bits)other);
    }
    return x;
}

// The sum of `x` over the threads before this one. All threads call, and `sums` is free again after
// the next barrier.
DEVICE u32 rl_block_sum_before(u32 x, u32 sums[WARPS])
{
    const u32 inclusive = rl_warp_inclusive_sum(x);
    if (rl_lane() == WARP_SIZE - 1)
        sums[rl_warp()] = inclusive;
    rl_block_sync();
    return inclusive - x + rl_warp_sum(rl_lane() < rl_warp() ? sums[rl_lane()] : 0);
}

DEVICE void rl_add_segment(const rl_params *p, u32 level, u64 first, u64 size, u64 low, u64 high,
                           u64 chunk_items)
{
    const u32 chunks = (u32)((size + chunk_items - 1) / chunk_items);
    const u32 index = atomic_add_u32(&CONTROL->segments[level], 1);
    const rl_segment segment = { first,
                                 size,
                                 low,
                                 rl_shift_for(high - low, FAN_BITS),
                                 atomic_add_u32(&CONTROL->chunks[level], chunks),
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

// Blocks start with the chunk of their own index, and then take what is left. All threads call.
DEVICE u32 rl_next_chunk(u32 *taken, u32 chunks, u32 *broadcast)
{
    if (chunks <= rl_blocks())
        return chunks;
    if (rl_thread() == 0)
        *broadcast = rl_blocks() + atomic_add_u32(taken, 1);
    rl_block_sync();
    return *broadcast;
}
