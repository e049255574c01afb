// The canonical order across the lanes of a warp. `heads` has a bit for each lane that holds a
// head.

DEVICE bool rl_has_head(u32 heads, u32 first, u32 size)
{
    return MARKS_HEADS && (heads & rl_bit_range(first, size)) != 0;
}

// Within one lane, where `heads` has a bit for each leaf: sets nodes[k] to the largest aligned
// block that ends at leaf k, given the blocks before it.
DEVICE void rl_grow_node(const rl_params *p, rl_value *nodes, u32 k, rl_value leaf, u32 heads)
{
    UNROLL
    for (u32 size = 1; size < 32; size *= 2)
        if ((k + 1) % (2 * size) == 0 && !rl_has_head(heads, k + 1 - size, size))
            leaf = rl_combine(p, nodes[k - size], leaf);
    nodes[k] = leaf;
}

// Leaves in each `whole` lane the sum of the largest aligned block of lanes that ends there.
DEVICE rl_value rl_up_sweep(const rl_params *p, rl_value x, u32 heads, u32 lanes, bool whole)
{
    const u32 end = rl_lane() + 1;
    UNROLL
    for (u32 size = 1; size < lanes; size *= 2) {
        const rl_value left = rl_shuffle_partial(x, rl_lane() - size);
        if (IF_LIVE(whole) && end % (2 * size) == 0 && !rl_has_head(heads, end - size, size))
            x = rl_combine(p, left, x);
    }
    return x;
}

// Appends to `prefix` the aligned blocks that make up the lanes before `place`, largest first.
DEVICE void rl_append_lanes(const rl_params *p, rl_prefix *prefix, rl_value swept, u32 heads,
                            u32 lanes, u32 place, bool live)
{
    UNROLL
    for (u32 size = lanes / 2; size > 0; size /= 2) {
        const u32 end = place / size * size;
        const rl_value block = rl_shuffle_partial(swept, end - 1);
        if (IF_LIVE(live) && (place & size))
            rl_append(p, prefix, block, rl_has_head(heads, end - size, size));
    }
}
