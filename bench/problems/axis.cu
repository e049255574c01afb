#include "problems/axis.h"
#include "problems/loops.cuh"
#include "problems/random.cuh"

#include <algorithm>

// Where an output's item lies. Both are numbered with their last axis innermost.
__device__ u32 position(const rill_axes &axes, u32 output, u32 item)
{
    u32 sum = 0;
    u32 stride = 1;
    for (u32 a = axes.rank; a-- > 0;) {
        const u32 extent = axes.extents[a];
        u32 &number = axes.reduced >> a & 1 ? item : output;
        sum += number % extent * stride;
        number /= extent;
        stride *= extent;
    }
    return sum;
}

void pose_axis_sum(Problem &p, const rill_axes &axes)
{
    float *const values = p.input<float>();
    for_each(p.extent.count, [=] __device__(u64 i) { values[i] = random_float(i); });

    u64 outputs = 1;
    for (u32 a = 0; a < axes.rank; a++)
        outputs *= axes.reduced >> a & 1 ? 1 : axes.extents[a];
    const u64 items = p.extent.count / outputs;

    // A thread sums at most 256 items, so there are many threads and few atomics at any shape.
    const u64 parts = (items + 255) / 256;
    const rill_axes *const shape = p.scalar(axes);
    double *const want = p.array<double>(outputs);
    clear(want, outputs);
    for_each(outputs * parts, [=] __device__(u64 thread) {
        const u64 output = thread % outputs;
        double sum = 0;
        for (u64 item = thread / outputs; item < items; item += parts)
            sum += values[position(*shape, output, item)];
        atomicAdd(&want[output], sum);
    });

    p.axes = axes;
    p.job.count = 0;
    p.job.values = values;
    p.job.values_out = p.expect("values_out", p.array<float>(outputs), want, outputs);
}

void pose_row_sums(Problem &p, u32 length)
{
    const u64 columns = std::min<u64>(length, p.extent.count);
    const u64 rows = p.extent.count / columns;
    p.extent = { rows * columns, rows * columns };
    pose_axis_sum(p, { .rank = 2, .reduced = 1U << 1, .extents = { rows, columns } });
    p.job.other_count = static_cast<int>(rows);
    p.job.segment_length = static_cast<int>(columns);
    p.erratic_peers = true;
}
