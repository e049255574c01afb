#include "problems/items.h"
#include "problems/loops.cuh"
#include "problems/problem.h"

#include <sstream>
#include <stdexcept>

template <class T> __device__ bool agrees(T got, T want)
{
    return got == want;
}

// The inputs are not negative, so sums do not cancel and a relative bound holds. A NaN fails.
__device__ bool agrees(float got, double want)
{
    return fabs(got - want) <= 1e-4 * want;
}

template <class Got, class Want>
void compare(const char *name, const Got *got, const Want *want, u64 count)
{
    const u64 i = find_first(count, [=] __device__(u64 k) { return !agrees(got[k], want[k]); });
    if (i == count)
        return;
    std::ostringstream text;
    text.precision(9);
    Got found = fetch(got + i);
    Want expected = fetch(want + i);
    text << name << '[' << i << (std::is_class_v<Got> ? "] differs, and starts with " : "] is ")
         << +lead(found) << ", expected " << +lead(expected);
    throw std::runtime_error(text.str());
}

Problem::Problem(Extent size) : extent(size)
{
    job.count = static_cast<int>(size.count);
    if (size.count < size.capacity)
        live_count = scalar(size.count);
}

void Problem::require(void *got, size_t size, std::function<void()> test, Side side)
{
    outputs.push_back({ got, size, side, std::move(test) });
    if (side != Side::peer)
        output_bytes += size;
}

template <class Got, class Want>
Got *Problem::expect(const char *name, Got *got, const Want *want, u64 count, Side side)
{
    const auto test = [=] { compare(name, got, want, count); };
    require(got, count * sizeof(Got), test, side);
    return got;
}

template u8 *Problem::expect(const char *, u8 *, const u8 *, u64, Side);
template u16 *Problem::expect(const char *, u16 *, const u16 *, u64, Side);
template u32 *Problem::expect(const char *, u32 *, const u32 *, u64, Side);
template u64 *Problem::expect(const char *, u64 *, const u64 *, u64, Side);
template int64_t *Problem::expect(const char *, int64_t *, const int64_t *, u64, Side);
template float *Problem::expect(const char *, float *, const double *, u64, Side);
template double *Problem::expect(const char *, double *, const double *, u64, Side);
template Struct<12> *Problem::expect(const char *, Struct<12> *, const Struct<12> *, u64, Side);
template Struct<32> *Problem::expect(const char *, Struct<32> *, const Struct<32> *, u64, Side);
template Struct<64> *Problem::expect(const char *, Struct<64> *, const Struct<64> *, u64, Side);

void Problem::poison() const
{
    for (const Output &output : outputs)
        check(cudaMemsetAsync(output.data, 0xff, output.size, stream()), "poisoning an output");
}

void Problem::verify(Side side) const
{
    for (const Output &output : outputs) {
        if (output.verify && (output.side == Side::both || output.side == side))
            output.verify();
    }
}
