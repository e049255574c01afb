#include "problems/loops.cuh"
#include "problems/random.cuh"
#include "problems/sort.h"

#include <stdexcept>
#include <string>

// Inputs

// Where a key lies in its type's range, in units of 2^-64.
__device__ u64 place(Distribution distribution, u64 i, u64 count)
{
    const u64 bits = random_bits(KEYS, i);
    const u64 step = UINT64_MAX / count;
    switch (distribution) {
    case Distribution::few:
        return random_bits(VALUES, bits % 16);
    case Distribution::zipf:
        return random_bits(VALUES, static_cast<u64>(exp2(20 * fraction(bits))));
    case Distribution::sorted:
        return i * step + bits % step;
    case Distribution::reversed:
        return (count - 1 - i) * step + bits % step;
    case Distribution::nearly_sorted:
        return random_bits(FLAGS, i) % 100 == 0 ? bits : i * step + bits % step;
    default:
        return bits;
    }
}

template <class Key> __device__ Key make_key(Distribution distribution, u64 i, u64 count)
{
    const u64 bits = place(distribution, i, count);
    if constexpr (std::is_same_v<Key, Record>)
        return { bits, static_cast<u32>(random_bits(OTHER_KEYS, i) % 4), static_cast<u32>(i) };
    else if constexpr (std::is_same_v<Key, float>)
        return distribution == Distribution::normal ? static_cast<float>(normcdfinv(fraction(bits)))
                                                    : __ull2float_rz(bits) * 0x1p-64F;
    else
        return bits >> (64 - (distribution == Distribution::small ? 20 : 8 * sizeof(Key)));
}

// Rises in steps of 0 to 3, so that two such inputs interleave and have many ties.
void fill_ascending(u32 *keys, u64 count, Sequence sequence)
{
    if (count == 0)
        return;
    fold<u32>(
        count, [=] __device__(u64 i) -> u32 { return random_bits(sequence, i) % 4; },
        [=] __device__(u64 i, u32, u32 key) { keys[i] = key; });
}

// Answers

// Keys, with values that are their positions in the input, or with none.
template <class Key> struct Items {
    Key *keys;
    u32 *values;
    const u32 *segments; // The segment of each position. Null if there is just one.

    __device__ u64 segment(u64 i) const
    {
        return segments ? segments[i] : 0;
    }

    // Zero if nothing tells equal keys apart.
    __device__ u32 position(u64 i) const
    {
        if constexpr (std::is_same_v<Key, Record>)
            return keys[i].position;
        else
            return values ? values[i] : 0;
    }

    __device__ u64 hash(u64 i) const
    {
        const Key key = keys[i];
        u32 words[sizeof key / sizeof(u32)];
        memcpy(words, &key, sizeof key);
        u64 mixed = random_bits(VALUES, segment(i) << 32 | position(i));
        for (const u32 word : words)
            mixed = random_bits(VALUES, mixed ^ word);
        return mixed;
    }
};

// The same for the same items in any order within their segments.
template <class Key> u64 checksum(Items<Key> items, u64 count)
{
    return fold<u64>(
        count, [=] __device__(u64 i) { return items.hash(i); }, NoVisit<u64>{});
}

// Only one arrangement of the items passes, so no reference sort is needed, which would be slow.
template <class Key> void check_sorted(Items<Key> got, u64 count, u64 input_checksum)
{
    const u64 wrong = find_first(count - 1, [=] __device__(u64 i) {
        return got.segment(i) == got.segment(i + 1) && !(got.keys[i] < got.keys[i + 1]) &&
               (got.keys[i + 1] < got.keys[i] || got.position(i + 1) < got.position(i));
    });
    if (wrong < count - 1) {
        const u64 falls =
            find_first(1, [=] __device__(u64) { return got.keys[wrong + 1] < got.keys[wrong]; });
        throw std::runtime_error(
            (falls == 0 ? "keys fall after item " : "equal keys changed places at item ") +
            std::to_string(wrong));
    }
    if (checksum(got, count) != input_checksum)
        throw std::runtime_error("the output is in order, but its items are not the input's");
}

// Gives the keys their values if `pairs`, and requires the output to be their stable sort.
template <class Key>
void expect_sorted(Problem &p, Key *keys, bool pairs, const u32 *segments = nullptr)
{
    const u64 count = p.extent.count;
    const Items<Key> input{ keys, pairs ? p.input<u32>() : nullptr, segments };
    const Items<Key> output{ p.array<Key>(), pairs ? p.array<u32>() : nullptr, segments };
    if (pairs) {
        for_each(count, [=] __device__(u64 i) { input.values[i] = i; });
        p.require(output.values, count * sizeof(u32), nullptr);
    }
    const u64 sum = checksum(input, count);
    p.require(output.keys, count * sizeof(Key), [=] { check_sorted(output, count, sum); });
    p.job.keys = input.keys;
    p.job.values = input.values;
    p.job.keys_out = output.keys;
    p.job.values_out = output.values;
}

// Problems

template <class Key> void pose_sort(Problem &p, Distribution distribution, bool pairs)
{
    const u64 count = p.extent.count;
    Key *const keys = p.input<Key>();
    for_each(count, [=] __device__(u64 i) { keys[i] = make_key<Key>(distribution, i, count); });
    expect_sorted(p, keys, pairs);
    p.slow = true;
}

template void pose_sort<u32>(Problem &, Distribution, bool);
template void pose_sort<u64>(Problem &, Distribution, bool);
template void pose_sort<float>(Problem &, Distribution, bool);
template void pose_sort<Record>(Problem &, Distribution, bool);

void pose_sort_within(Problem &p, const u32 *segments, bool pairs)
{
    u32 *const keys = p.input<u32>();
    for_each(p.extent.count, [=] __device__(u64 i) { keys[i] = random_bits(KEYS, i) >> 32; });
    expect_sorted(p, keys, pairs, segments);
    p.slow = true;
}

// The inputs are the halves of one array, whose stable sort is their merge.
void pose_merge(Problem &p, bool pairs)
{
    const u64 half = p.extent.count / 2;
    const u64 rest = p.extent.count - half;
    u32 *const keys = p.input<u32>();
    fill_ascending(keys, half, KEYS);
    fill_ascending(keys + half, rest, OTHER_KEYS);
    expect_sorted(p, keys, pairs);
    p.job.count = static_cast<int>(half);
    p.job.other_count = static_cast<int>(rest);
    p.job.other_keys = keys + half;
    p.job.other_values = pairs ? static_cast<const u32 *>(p.job.values) + half : nullptr;
}

void pose_lower_bound(Problem &p, bool sorted_needles)
{
    const u64 count = p.extent.count;
    u32 *const keys = p.input<u32>();
    u32 *const needles = p.input<u32>();
    fill_ascending(keys, count, KEYS);
    if (sorted_needles)
        fill_ascending(needles, count, OTHER_KEYS);
    else
        for_each(count, [=] __device__(u64 i) {
            needles[i] = random_bits(OTHER_KEYS, i) % (keys[count - 1] + 2);
        });

    u32 *const want = p.array<u32>();
    for_each(count, [=] __device__(u64 i) {
        u64 low = 0;
        for (u64 high = count; low < high;) {
            const u64 middle = (low + high) / 2;
            if (keys[middle] < needles[i])
                low = middle + 1;
            else
                high = middle;
        }
        want[i] = low;
    });
    p.job.keys = keys;
    p.job.other_keys = needles;
    p.job.other_count = p.job.count;
    p.job.values_out = p.expect("values_out", p.array<u32>(), want, count);
    p.slow = true;
}
