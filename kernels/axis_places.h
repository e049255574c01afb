// From the number of an output, or of one of its items, to positions. Those of an item are the sums
// of the two.

#define GEOMETRY (&RL_BOUND(p, rl_geometry, 0))
#define OUTPUTS ((rl_index)GEOMETRY->outputs)
#define LENGTH ((rl_index)GEOMETRY->length)

// They wrap, so negative strides need no care.
typedef struct {
    rl_index at[INPUTS + 1]; // In each input, and in the output.
} rl_position;

DEVICE rl_index rl_stride(const rl_params *p, u32 axis, u32 input)
{
    return (rl_index)((const u64 *)(GEOMETRY + 1))[axis * (INPUTS + 1) + input];
}

DEVICE rl_index rl_quotient(rl_index x, const rl_axis *by)
{
    return !NARROW && x >> 31 ? (rl_index)(x / by->extent)
                              : (u32)((u64)((u32)x * 2) * by->factor >> 32) >> by->shift;
}

// Along the axes from `axis` up to `end`, of which there is at least one.
DEVICE rl_position rl_locate(const rl_params *p, u32 axis, u32 end, rl_index number)
{
    rl_position position = { { 0 } };
    NO_UNROLL
    for (; axis + 1 < end; axis++) {
        const rl_index outer = rl_quotient(number, &GEOMETRY->axes[axis]);
        UNROLL
        for (u32 k = 0; k <= INPUTS; k++)
            position.at[k] +=
                (number - outer * (rl_index)GEOMETRY->axes[axis].extent) * rl_stride(p, axis, k);
        number = outer;
    }
    UNROLL
    for (u32 k = 0; k <= INPUTS; k++)
        position.at[k] += number * rl_stride(p, end - 1, k);
    return position;
}

DEVICE rl_position rl_locate_output(const rl_params *p, rl_index output)
{
    return rl_locate(p, 0, GEOMETRY->kept, output);
}

DEVICE rl_position rl_locate_item(const rl_params *p, rl_index item)
{
    return rl_locate(p, GEOMETRY->kept, GEOMETRY->kept + GEOMETRY->reduced, item);
}

DEVICE void rl_load_sum(const rl_params *p, const rl_index *base, const rl_index *offset,
                        rl_value *x)
{
#if READS_ARRAY
    rl_load_near(p, base[0], (rl_signed_index)offset[0], 0, x);
#else
    u64 at[INPUTS];
    UNROLL
    for (u32 k = 0; k < INPUTS; k++)
        at[k] = (u64)(rl_signed_index)(base[k] + offset[k]);
    rl_load_inputs(p, at, GEOMETRY->outputs * GEOMETRY->length, x);
#endif
}

DEVICE rl_index rl_output_position(const rl_params *p, rl_index output)
{
    return GEOMETRY->is_output_even ? output * rl_stride(p, 0, INPUTS)
                                    : rl_locate_output(p, output).at[INPUTS];
}

DEVICE void rl_finish_output(const rl_params *p, const rl_partial *total, rl_index at)
{
    rl_finish_reduce(p, total, LENGTH > 0, 0, (u64)(rl_signed_index)at, OUTPUTS);
}
