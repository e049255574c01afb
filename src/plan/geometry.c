#include "src/plan/geometry.h"

typedef struct {
    uint64_t extent, rank;                 // Axes of lower rank go inside.
    uint64_t strides[RILL_MAX_INPUTS + 1]; // These wrap, as positions do.
} axis;

rl_axis rill_make_divisor(uint64_t extent)
{
    const uint32_t shift = 31 + (extent > 1 ? rill_log2(extent - 1) + 1 : 0);
    if (extent == 0 || shift > 62)
        return (rl_axis){ extent, 0, 0 };
    return (rl_axis){ extent, (uint32_t)rill_divide_up(UINT64_C(1) << shift, extent), shift - 31 };
}

// Lists the axes of one kind that have more than one item, innermost first.
static uint32_t list_axes(const rill_axes *axes, uint32_t inputs, bool is_reduced, axis *list)
{
    uint32_t count = 0, kept = axes->rank - (uint32_t)__builtin_popcount(axes->reduced);
    uint64_t dense = 1, dense_out = 1;
    for (uint32_t a = axes->rank; a-- > 0;) {
        axis next = { axes->extents[a], 0, { 0 } };
        for (uint32_t k = 0; k < inputs; k++)
            next.strides[k] = axes->strides ? (uint64_t)axes->strides[k * axes->rank + a] : dense;
        dense *= next.extent;
        if (!(axes->reduced >> a & 1)) {
            next.strides[inputs] =
                axes->out_strides ? (uint64_t)axes->out_strides[--kept] : dense_out;
            dense_out *= next.extent;
        }
        if ((axes->reduced >> a & 1) != is_reduced || next.extent == 1)
            continue;
        // Outputs may be made in any order, so those that repeat the same items go outside.
        next.rank = rill_min(next.strides[0], -next.strides[0]) - !is_reduced;
        uint32_t at = count++;
        for (; at > 0 && list[at - 1].rank > next.rank; at--)
            list[at] = list[at - 1];
        list[at] = next;
    }
    return count;
}

static bool continues(const axis *inner, const axis *outer, uint32_t inputs)
{
    for (uint32_t k = 0; k <= inputs; k++)
        if (outer->strides[k] != inner->strides[k] * inner->extent)
            return false;
    return true;
}

// Adds the axes of one kind from the index `first`, and returns how many they come to.
static uint32_t add_axes(const rill_axes *axes, uint32_t inputs, bool is_reduced, uint32_t first,
                         rill_geometry *out)
{
    axis list[RILL_MAX_AXES];
    list[0] = (axis){ .extent = 1 };
    const bool is_empty = rill_items_along(axes, is_reduced ? axes->reduced : ~axes->reduced) == 0;
    const uint32_t listed = is_empty ? 0 : list_axes(axes, inputs, is_reduced, list);
    uint32_t count = 1;
    for (uint32_t a = 1; a < listed; a++) {
        if (continues(&list[count - 1], &list[a], inputs))
            list[count - 1].extent *= list[a].extent;
        else
            list[count++] = list[a];
    }
    for (size_t a = 0; a < count; a++) {
        out->head.axes[first + a] = rill_make_divisor(list[a].extent);
        memcpy(&out->strides[(first + a) * (inputs + 1)], list[a].strides,
               (inputs + 1) * sizeof(uint64_t));
    }
    return count;
}

void rill_simplify_axes(const rill_axes *axes, uint32_t inputs, rill_geometry *out)
{
    memset(out, 0, RL_GEOMETRY_BYTES(inputs));
    out->head.outputs = rill_items_along(axes, ~axes->reduced);
    out->head.length = out->head.outputs ? rill_items_along(axes, axes->reduced) : 0;
    out->head.kept = add_axes(axes, inputs, false, 0, out);
    out->head.reduced = add_axes(axes, inputs, true, out->head.kept, out);
    const int64_t *stride = &out->strides[inputs];
    out->head.is_output_even = true;
    for (uint32_t a = 0; a + 1 < out->head.kept; a++, stride += inputs + 1)
        out->head.is_output_even &=
            (uint64_t)stride[inputs + 1] == (uint64_t)*stride * out->head.axes[a].extent;
}

void rill_pass_geometry(const rill_shape *shape, const rill_request *request,
                        const rill_geometry *geometry)
{
    if (request->tail)
        memcpy(request->tail, geometry, shape->tail.planned_size);
}
