#include "problems/loops.cuh"
#include "problems/random.cuh"
#include "problems/top_k.h"

#include <algorithm>
#include <stdexcept>
#include <string>

// The keys are not negative, so their bits order as they do. The checks read only those.
const u32 *make_keys(Problem &p, Keys kind)
{
    const u64 count = p.extent.count;
    u32 *const keys = p.input<u32>();
    for_each(count, [=] __device__(u64 i) {
        const float rising = static_cast<float>(static_cast<double>(i) / count);
        keys[i] = __float_as_uint(kind == Keys::uniform     ? random_float(i)
                                  : kind == Keys::ascending ? rising
                                                            : 0.5F);
    });
    p.job.keys = keys;
    return keys;
}

template <class Test> void refuse_any(u64 count, const char *fault, Test test)
{
    const u64 i = find_first(count, test);
    if (i < count)
        throw std::runtime_error(fault + std::to_string(i));
}

// A whole input

struct Least {
    u32 inverted; // So that zero changes nothing.

    __device__ Least operator+(Least other) const
    {
        return { max(inverted, other.inverted) };
    }
};

// How keys stand to a bar: a checksum of those above it, and how many equal it.
struct Tally {
    u64 above, equal;

    __device__ Tally operator+(Tally other) const
    {
        return { above + other.above, equal + other.equal };
    }
};

Tally tally(const u32 *keys, u64 count, u32 bar)
{
    return fold<Tally>(
        count,
        [=] __device__(u64 i) {
            return Tally{ keys[i] > bar ? random_bits(KEYS, keys[i]) : 0, keys[i] == bar };
        },
        NoVisit<Tally>{});
}

// The output must have every key above its least, and no more copies of that than there are.
void check_top(const u32 *keys, u64 count, const u32 *got, u64 k)
{
    const Least least = fold<Least>(
        k, [=] __device__(u64 i) { return Least{ ~got[i] }; }, NoVisit<Least>{});
    const Tally in = tally(keys, count, ~least.inverted);
    const Tally out = tally(got, k, ~least.inverted);
    if (out.above != in.above || out.equal > in.equal)
        throw std::runtime_error("the output's keys are not the input's largest");
}

void check_falling(const u32 *got, u64 k)
{
    refuse_any(k - 1, "keys rise after item ",
               [=] __device__(u64 i) { return got[i] < got[i + 1]; });
}

void pose_top_k(Problem &p, Keys kind, u64 k, bool sorted)
{
    const u64 count = p.extent.count;
    k = std::clamp<u64>(k, 1, count);
    const u32 *const keys = make_keys(p, kind);
    u32 *const got = p.array<u32>(); // One peer sorts all the keys.
    p.require(got, k * sizeof(u32), [=] { check_top(keys, count, got, k); });
    if (sorted)
        p.require(
            got, 0, [=] { check_falling(got, k); }, Side::rill);
    p.job.k = static_cast<int>(k);
    p.job.keys_out = got;
    p.erratic_peers = true;
}

// Rows

struct TopOfRows {
    const u32 *keys;
    u64 rows, length, k;
    u32 *keys_out;
    u64 *indices;

    // Whether the key at `index` in its row goes before output `j`.
    __device__ bool precedes(u32 key, u64 index, u64 j) const
    {
        return key > keys_out[j] || (key == keys_out[j] && index < indices[j]);
    }
};

// If a row's outputs are its items, in order, and only k - 1 items precede the last, they are
// right.
void check_rows(TopOfRows t)
{
    refuse_any(t.rows * t.k, "the key is not at its index in output ", [=] __device__(u64 j) {
        return t.indices[j] >= t.length ||
               t.keys[j / t.k * t.length + t.indices[j]] != t.keys_out[j];
    });
    refuse_any(t.rows * t.k, "the order is wrong at output ", [=] __device__(u64 j) {
        return j % t.k > 0 && !t.precedes(t.keys_out[j - 1], t.indices[j - 1], j);
    });

    const Buffer buffer = allocate(t.rows * sizeof(u32));
    u32 *const ahead = static_cast<u32 *>(buffer.get());
    clear(ahead, t.rows);
    for_each(t.rows * t.length, [=] __device__(u64 i) {
        const u64 row = i / t.length;
        if (t.precedes(t.keys[i], i % t.length, (row + 1) * t.k - 1))
            atomicAdd(&ahead[row], 1);
    });
    refuse_any(t.rows, "an item is missed in row ",
               [=] __device__(u64 row) { return ahead[row] != t.k - 1; });
}

void pose_top_k_of_rows(Problem &p, u64 row_length, u64 k)
{
    const u64 rows = p.extent.count / row_length;
    const TopOfRows top{
        make_keys(p, Keys::uniform), rows, row_length, k, p.array<u32>(rows * k),
        p.array<u64>(rows * k),
    };
    p.require(top.indices, rows * k * sizeof(u64), nullptr);
    p.require(top.keys_out, rows * k * sizeof(u32), [=] { check_rows(top); });
    p.job.other_count = static_cast<int>(rows);
    p.job.segment_length = static_cast<int>(row_length);
    p.job.k = static_cast<int>(k);
    p.job.keys_out = top.keys_out;
    p.job.values_out = top.indices;
}
