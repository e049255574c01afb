#include "problems/loops.cuh"
#include "problems/random.cuh"
#include "problems/sort.h"

#include <algorithm>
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

// An item whose every word is its position in the input.
template <class T> __device__ T marked(u32 position)
{
    if constexpr (std::is_class_v<T>) {
        T item;
        for (u32 &word : item.word)
            word = position;
        return item;
    } else {
        return position;
    }
}

template <class Key> __device__ Key make_key(Distribution distribution, u64 i, u64 count)
{
    const u64 bits = place(distribution, i, count);
    const bool normal = distribution == Distribution::normal;
    if constexpr (std::is_same_v<Key, Record>) {
        return { bits, static_cast<u32>(random_bits(OTHER_KEYS, i) % 4), static_cast<u32>(i) };
    } else if constexpr (std::is_class_v<Key>) {
        Key key = marked<Key>(i);
        key.word[0] = bits >> 32;
        key.word[1] = bits;
        return key;
    } else if constexpr (std::is_same_v<Key, float>) {
        return normal ? static_cast<float>(normcdfinv(fraction(bits)))
                      : __ull2float_rz(bits) * 0x1p-64F;
    } else if constexpr (std::is_same_v<Key, double>) {
        return normal ? normcdfinv(fraction(bits)) : fraction(bits);
    } else {
        return bits >> (64 - (distribution == Distribution::small ? 20 : 8 * sizeof(Key)));
    }
}

template <class Key> __device__ Key key_of_rank(u32 rank, u32 position)
{
    if constexpr (std::is_same_v<Key, Record>)
        return { rank / 4, rank % 4, position };
    else
        return rank;
}

// One input of a merge or a search. Its keys rise from `least` in steps of 0 to 3 times `stride`,
// so that two such inputs interleave and have many ties.
struct Ascent {
    u64 count;
    u32 least, stride;
};

struct Ascents {
    Ascent first, second;
};

static Ascents ascents(Balance balance, u64 first_count, u64 second_count)
{
    const u32 stride = 256;
    return {
        { first_count, 0, balance == Balance::short_first ? stride : 1 },
        { second_count, balance == Balance::disjoint ? static_cast<u32>(3 * first_count + 1) : 0,
          balance == Balance::short_second ? stride : 1 },
    };
}

static u64 short_count(u64 count)
{
    return (count + 255) / 256;
}

// Returns the last key's rank.
template <class Key> u32 fill_ascending(Key *keys, Ascent ascent, Sequence sequence, u32 position)
{
    const u32 steps = fold<u32>(
        ascent.count, [=] __device__(u64 i) -> u32 { return random_bits(sequence, i) % 4; },
        [=] __device__(u64 i, u32, u32 so_far) {
            keys[i] = key_of_rank<Key>(ascent.least + so_far * ascent.stride, position + i);
        });
    return ascent.least + steps * ascent.stride;
}

// Answers

// Keys, with values that are their positions in the input, or with none.
template <class Key, class Value> struct Items {
    Key *keys;
    Value *values;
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
        else if constexpr (std::is_class_v<Key>)
            return keys[i].word[Key::words - 1];
        else
            return values ? lead(values[i]) : 0;
    }

    template <class T> __device__ static u64 mix(u64 mixed, T item)
    {
        u32 words[(sizeof item + 3) / 4] = {};
        memcpy(words, &item, sizeof item);
        for (const u32 word : words)
            mixed = random_bits(VALUES, mixed ^ word);
        return mixed;
    }

    __device__ u64 hash(u64 i) const
    {
        const u64 mixed = mix(random_bits(VALUES, segment(i)), keys[i]);
        return values ? mix(mixed, values[i]) : mixed;
    }
};

// The same for the same items in any order within their segments.
template <class Key, class Value> u64 checksum(Items<Key, Value> items, u64 count)
{
    return fold<u64>(
        count, [=] __device__(u64 i) { return items.hash(i); }, NoVisit<u64>{});
}

// Only one arrangement of the items passes, so no reference sort is needed, which would be slow.
template <class Key, class Value>
void check_sorted(Items<Key, Value> got, u64 count, u64 input_checksum)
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
template <class Key, class Value = u32>
void expect_sorted(Problem &p, Key *keys, bool pairs, const u32 *segments = nullptr)
{
    const u64 count = p.extent.count;
    const Items<Key, Value> input{ keys, pairs ? p.input<Value>() : nullptr, segments };
    const Items<Key, Value> output{ p.array<Key>(), pairs ? p.array<Value>() : nullptr, segments };
    if (pairs) {
        for_each(count, [=] __device__(u64 i) { input.values[i] = marked<Value>(i); });
        p.require(output.values, count * sizeof(Value), nullptr);
    }
    const u64 sum = checksum(input, count);
    p.require(output.keys, count * sizeof(Key), [=] { check_sorted(output, count, sum); });
    p.job.keys = input.keys;
    p.job.values = input.values;
    p.job.keys_out = output.keys;
    p.job.values_out = output.values;
}

// Problems

template <class Key, class Value> void pose_sort(Problem &p, Distribution distribution, bool pairs)
{
    const u64 count = p.extent.count;
    Key *const keys = p.input<Key>();
    for_each(count, [=] __device__(u64 i) { keys[i] = make_key<Key>(distribution, i, count); });
    expect_sorted<Key, Value>(p, keys, pairs);
    p.slow = true;
}

template void pose_sort<u8>(Problem &, Distribution, bool);
template void pose_sort<u16, Struct<32>>(Problem &, Distribution, bool);
template void pose_sort<u32>(Problem &, Distribution, bool);
template void pose_sort<u64>(Problem &, Distribution, bool);
template void pose_sort<float>(Problem &, Distribution, bool);
template void pose_sort<double>(Problem &, Distribution, bool);
template void pose_sort<Struct<64>>(Problem &, Distribution, bool);
template void pose_sort<Record>(Problem &, Distribution, bool);

void pose_sort_within(Problem &p, const u32 *segments, bool pairs)
{
    u32 *const keys = p.input<u32>();
    for_each(p.extent.count, [=] __device__(u64 i) { keys[i] = random_bits(KEYS, i) >> 32; });
    expect_sorted(p, keys, pairs, segments);
    p.slow = true;
}

// The inputs are the parts of one array, whose stable sort is their merge.
template <class Key> void pose_merge(Problem &p, Balance balance, bool pairs)
{
    const u64 count = p.extent.count;
    const u64 split = balance == Balance::short_first    ? short_count(count)
                      : balance == Balance::short_second ? count - short_count(count)
                                                         : count / 2;
    const Ascents inputs = ascents(balance, split, count - split);
    Key *const keys = p.input<Key>();
    fill_ascending(keys, inputs.first, KEYS, 0);
    fill_ascending(keys + split, inputs.second, OTHER_KEYS, split);
    expect_sorted(p, keys, pairs);
    p.job.count = static_cast<int>(split);
    p.job.other_count = static_cast<int>(count - split);
    p.job.other_keys = keys + split;
    p.job.other_values = pairs ? static_cast<const u32 *>(p.job.values) + split : nullptr;
}

template void pose_merge<u32>(Problem &, Balance, bool);
template void pose_merge<Record>(Problem &, Balance, bool);

template <class Key> void pose_lower_bound(Problem &p, Balance balance, bool sorted_needles)
{
    const u64 longer = p.extent.count;
    const u64 key_count = balance == Balance::short_first ? short_count(longer) : longer;
    const u64 count = balance == Balance::short_second ? short_count(longer) : longer;
    const Ascents inputs = ascents(balance, key_count, count);
    Key *const keys = p.input<Key>(std::min(key_count, count)); // Few needles meet few keys.
    Key *const needles = p.input<Key>(count);
    const u32 last = fill_ascending(keys, inputs.first, KEYS, 0);
    if (sorted_needles)
        fill_ascending(needles, inputs.second, OTHER_KEYS, 0);
    else
        for_each(count, [=] __device__(u64 i) {
            const u32 rank = inputs.second.least + random_bits(OTHER_KEYS, i) % (last + 2);
            needles[i] = key_of_rank<Key>(rank, i);
        });

    u32 *const want = p.array<u32>();
    for_each(count, [=] __device__(u64 i) {
        u64 low = 0;
        for (u64 high = key_count; low < high;) {
            const u64 middle = (low + high) / 2;
            if (keys[middle] < needles[i])
                low = middle + 1;
            else
                high = middle;
        }
        want[i] = low;
    });
    p.job.keys = keys;
    p.job.count = static_cast<int>(key_count);
    p.job.other_keys = needles;
    p.job.other_count = static_cast<int>(count);
    p.job.values_out = p.expect("values_out", p.array<u32>(), want, count);
    p.slow = true;
}

template void pose_lower_bound<u32>(Problem &, Balance, bool);
template void pose_lower_bound<float>(Problem &, Balance, bool);
template void pose_lower_bound<Record>(Problem &, Balance, bool);
