// A block sorts a tile by its keys' bits. Keys that are spread evenly fall into about as many bins
// as there are keys, and each then only ranks itself within its bin. Others go digit by digit.

#define BINS (THREADS * ITEMS)
#define FULLEST_BIN 24U
#define BIN_BITS rl_highest_bit(BINS)
#define POSITION_BITS (1 + rl_highest_bit(SPAN_TILE))
// A bin and an entry together hold this many of a key's highest bits.
#define KEPT_BITS (32 + BIN_BITS - POSITION_BITS)

// Items stay where they were loaded. The result is the origin of each sorted item.
typedef struct {
    rl_key keys[SPAN_TILE];
#if HAS_VALUES
    rl_value values[SPAN_TILE];
#endif
    u32 entries[SPAN_TILE]; // In the order of the bins: a key's bits above its position.
    union {
        u32 bins[THREADS * (ITEMS + 1)]; // A count, and later the first entry above that.
        u16 origins[SPAN_TILE];
    };
    rl_digit_shared digits;
} rl_tile_shared;
_Static_assert(sizeof(rl_tile_shared) <= SHARED_BYTES, "the planner reserves enough shared memory");

#define RL_SORTED_KEY(shared, at) ((shared)->keys[(shared)->origins[at]])

// Each thread's bins start in a bank of their own.
DEVICE u32 *rl_bin_of(rl_tile_shared *shared, u32 kept)
{
    const u32 bin = kept >> (KEPT_BITS - BIN_BITS);
    return &shared->bins[bin + bin / ITEMS];
}

// Returns false, in every thread, if a bin is too full.
DEVICE bool rl_place_bins(rl_tile_shared *shared)
{
    u32 *mine = &shared->bins[rl_thread() * (ITEMS + 1)], counts[ITEMS], total = 0, fullest = 0;
    UNROLL
    for (u32 k = 0; k < ITEMS; k++) {
        counts[k] = mine[k];
        total += counts[k];
        fullest = max(fullest, counts[k]);
    }
    u32 start = rl_block_sum_before(total, shared->digits.sums);
    UNROLL
    for (u32 k = 0; k < ITEMS; k++) {
        mine[k] = start << 16 | counts[k];
        start += counts[k];
    }
    return !rl_block_any(fullest > FULLEST_BIN);
}

// Sorts by the `kept` bits of this thread's `mine` items, or returns false in every thread.
DEVICE bool rl_sort_by_bins(rl_tile_shared *shared, u32 kept[SPAN], u32 mine)
{
    u32 ranks[SPAN];
    UNROLL
    for (u32 k = 0; k < SPAN; k++)
        ranks[k] = k < mine ? atomic_add_u32(rl_bin_of(shared, kept[k]), 1) : 0;
    rl_block_sync();
    if (!rl_place_bins(shared))
        return false;

    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        const u32 bin = *rl_bin_of(shared, kept[k]);
        kept[k] = (kept[k] << POSITION_BITS) + rl_striped(k);
        if (k < mine)
            shared->entries[(bin >> 16) + ranks[k]] = kept[k];
        ranks[k] = bin;
    }
    rl_block_sync();
    UNROLL
    for (u32 k = 0; k < SPAN && k < mine; k++) {
        const u32 *entry = &shared->entries[ranks[k] >> 16], count = (u16)ranks[k];
        u32 rank = ranks[k] >> 16;
        UNROLL
        for (u32 other = 0; other < 4; other++)
            if (count > max(other, 1U))
                rank += entry[other] < kept[k];
        NO_UNROLL
        for (u32 other = 4; other < count; other++)
            rank += entry[other] < kept[k];
        shared->origins[rank] = (u16)rl_striped(k);
    }
    rl_block_sync();
    return true;
}

DEVICE void rl_sort_by_digits(const rl_params *p, rl_tile_shared *shared, rl_key_bits least,
                              u32 width, u32 mine)
{
    NO_UNROLL
    for (u32 shift = 0; shift == 0 || shift < width; shift += DIGIT_BITS) {
        u32 origins[SPAN], items[SPAN];
        UNROLL
        for (u32 k = 0; k < SPAN; k++) {
            origins[k] = shift > 0 ? shared->origins[rl_striped(k)] : rl_striped(k);
            items[k] = RADIX - 1;
            if (k < mine)
                items[k] =
                    (u32)((rl_sort_bits(p, shared->keys[origins[k]]) - least) >> shift) % RADIX;
        }
        rl_sort_digits(&shared->digits, items);
        UNROLL
        for (u32 k = 0; k < SPAN; k++)
            shared->origins[items[k]] = (u16)origins[k];
        rl_block_sync();
    }
}

// Whether the bits that were not kept change the order.
DEVICE bool rl_is_unsorted(const rl_params *p, const rl_tile_shared *shared, u32 live)
{
    bool is_unsorted = false;
    UNROLL_SOME
    for (u32 at = rl_thread() + 1; at < live; at += THREADS)
        is_unsorted |= rl_before(p, RL_SORTED_KEY(shared, at), RL_SORTED_KEY(shared, at - 1));
    return rl_block_any(is_unsorted);
}

// All threads call, once the items are staged. The result is ready on return.
DEVICE void rl_sort_tile(const rl_params *p, rl_tile_shared *shared, u32 live)
{
    const u32 mine = rl_striped_live(live);
    rl_key_bits bits[SPAN], least = ~(rl_key_bits)0, greatest = 0;
    UNROLL
    for (u32 k = 0; k < SPAN; k++) {
        bits[k] = rl_sort_bits(p, shared->keys[k < mine ? rl_striped(k) : 0]);
        least = min(least, bits[k]);
        greatest = max(greatest, bits[k]);
    }
    UNROLL
    for (u32 k = 0; k < ITEMS + 1; k++)
        shared->bins[k * THREADS + rl_thread()] = 0;
    rl_join_extremes(&shared->digits, &least, &greatest);

    const u32 width = rl_width_of(greatest - least), key_bits = 8 * sizeof least;
    if (width > DIGIT_BITS) {
        u32 kept[SPAN];
        UNROLL
        for (u32 k = 0; k < SPAN; k++)
            kept[k] = (u32)((rl_key_bits)((bits[k] - least) << (key_bits - width)) >>
                            (key_bits - KEPT_BITS));
        if (rl_sort_by_bins(shared, kept, mine) &&
            (width <= KEPT_BITS || !rl_is_unsorted(p, shared, live)))
            return;
    }
    rl_sort_by_digits(p, shared, least, width, mine);
}
