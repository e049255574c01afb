// Where segments lie.

typedef struct {
    rl_index first, size;
} rl_extent;

#if !SEGMENTED
// A top-k's whole input is its one segment.
#define rl_segment_count(p) 1UL

DEVICE rl_extent rl_extent_of(const rl_params *p, u64 segment, u64 count, u64 n)
{
    const rl_extent extent = { 0, segment < count ? n : 0 };
    return extent;
}
#else
#define rl_segment_count rl_other_live_count

#if EQUAL_LENGTHS
typedef u64 rl_bound;
#else
typedef rl_working_other_keys rl_bound;
#endif

typedef struct {
    rl_bound begin, end;
} rl_bounds;

// As they are given.
DEVICE rl_bounds rl_read_live_bounds(const rl_params *p, u64 segment, u64 count)
{
    rl_bounds bounds;
#if EQUAL_LENGTHS
    const u64 length = p->head.segment_length;
    bounds.begin = (f32)segment * (f32)length > 0x1p41F ? 1UL << 41 : segment * length;
    bounds.end = bounds.begin + length;
#elif HAS_ENDS
    rl_load_other_keys(p, segment, count, &bounds.begin);
    rl_load_other_values(p, segment, count, &bounds.end);
#else
    rl_load_other_keys(p, segment, count + 1, &bounds.begin);
    rl_load_other_keys(p, segment + 1, count + 1, &bounds.end);
#endif
    return bounds;
}

// A segment past the last has empty ones.
DEVICE rl_bounds rl_read_bounds(const rl_params *p, u64 segment, u64 count)
{
    const rl_bounds none = { 0, 0 };
    return segment < count ? rl_read_live_bounds(p, segment, count) : none;
}

DEVICE rl_index rl_cut_bound(rl_bound x, u64 n)
{
    return x > 0 ? (rl_index)min((u64)x, n) : 0;
}

// The part of the `n` live items that lies between them.
DEVICE rl_extent rl_cut_bounds(const rl_params *p, rl_bounds bounds, u64 n)
{
    rl_index first = (rl_index)bounds.begin, end = (rl_index)bounds.end;
    if (sizeof(rl_bound) > sizeof(rl_index) ? max((u64)bounds.begin, (u64)bounds.end) > n
                                            : max(first, end) > (rl_index)n) {
        rl_atomic_or(p->head.overflow, RL_SEGMENT_CUT);
        first = rl_cut_bound(bounds.begin, n);
        end = rl_cut_bound(bounds.end, n);
    }
    const rl_extent extent = { first, max(end, first) - first };
    return extent;
}

DEVICE rl_extent rl_extent_of(const rl_params *p, u64 segment, u64 count, u64 n)
{
    return rl_cut_bounds(p, rl_read_bounds(p, segment, count), n);
}

// From the first segment's begin to the last one's end. Without `ends`, segments cover just that.
DEVICE rl_extent rl_extent_of_all(const rl_params *p, u64 count, u64 n)
{
    const rl_bounds all = { rl_read_bounds(p, 0, count).begin,
                            rl_read_bounds(p, count - 1, count).end };
    return rl_cut_bounds(p, all, n);
}

// Every lane calls.
DEVICE rl_extent rl_shuffle_extent(rl_extent extent, u32 lane)
{
    const rl_extent other = { rl_shuffle_index(extent.first, lane),
                              rl_shuffle_index(extent.size, lane) };
    return other;
}
#endif
