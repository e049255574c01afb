// From the number of an output, or of one of its items, to positions. Those of an item are the sums
// of the two.

#define GEOMETRY (&RL_BOUND(p, rl_geometry, 0))

// They wrap, so negative strides need no care.
typedef struct {
    u64 at[INPUTS + 1]; // In each input, and in the output.
} rl_position;

DEVICE u64 rl_stride(const rl_params *p, u32 axis, u32 input)
{
    return ((const u64 *)(GEOMETRY + 1))[axis * (INPUTS + 1) + input];
}

DEVICE u64 rl_quotient(u64 x, const rl_axis *by)
{
    return x >> 31 ? x / by->extent : (u64)(u32)x * by->factor >> by->shift;
}

// Along the axes from `axis` up to `end`, of which there is at least one.
DEVICE rl_position rl_locate(const rl_params *p, u32 axis, u32 end, u64 number)
{
    rl_position position = { { 0 } };
    NO_UNROLL
    for (; axis + 1 < end; axis++) {
        const u64 outer = rl_quotient(number, &GEOMETRY->axes[axis]);
        UNROLL
        for (u32 k = 0; k <= INPUTS; k++)
            position.at[k] +=
                (number - outer * GEOMETRY->axes[axis].extent) * rl_stride(p, axis, k);
        number = outer;
    }
    UNROLL
    for (u32 k = 0; k <= INPUTS; k++)
        position.at[k] += number * rl_stride(p, end - 1, k);
    return position;
}

DEVICE rl_position rl_locate_output(const rl_params *p, u64 output)
{
    return rl_locate(p, 0, GEOMETRY->kept, output);
}

DEVICE rl_position rl_locate_item(const rl_params *p, u64 item)
{
    return rl_locate(p, GEOMETRY->kept, GEOMETRY->kept + GEOMETRY->reduced, item);
}

DEVICE void rl_load_sum(const rl_params *p, const u64 *base, const u64 *offset, rl_value *x)
{
#if READS_ARRAY
    rl_load_near(p, base[0], (i64)offset[0], 0, x);
#else
    u64 at[INPUTS];
    UNROLL
    for (u32 k = 0; k < INPUTS; k++)
        at[k] = base[k] + offset[k];
    rl_load_inputs(p, at, GEOMETRY->outputs * GEOMETRY->length, x);
#endif
}

DEVICE void rl_finish_output(const rl_params *p, const rl_partial *total, u64 output)
{
    const u64 at = GEOMETRY->is_output_even ? output * rl_stride(p, 0, INPUTS)
                                            : rl_locate_output(p, output).at[INPUTS];
    rl_finish_reduce(p, total, GEOMETRY->length > 0, 0, at, GEOMETRY->outputs);
}
