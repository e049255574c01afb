#include "problems/loops.cuh"
#include "problems/prefix.h"
#include "problems/random.cuh"

// Inputs

template <class T> T *random_values(Problem &p)
{
    T *const values = p.input<T>();
    for_each(p.extent.capacity, [=] __device__(u64 i) { values[i] = random_item<T>(i); });
    p.job.values = values;
    return values;
}

__device__ bool is_chosen(u64 i, u32 percent)
{
    return random_bits(FLAGS, i) % 100 < percent;
}

template <class Key> const Key *keys_in_runs(Problem &p, u32 run)
{
    Key *const keys = p.input<Key>();
    fold<u32>(
        p.extent.capacity,
        [=] __device__(u64 i) -> u32 { return random_bits(HEADS, i) % run == 0; },
        [=] __device__(u64 i, u32, u32 heads) {
            Key key{};
            lead(key) = heads;
            keys[i] = key;
        });
    p.job.keys = keys;
    return keys;
}

// Outputs

template <class Got, class Want> void expect_values(Problem &p, const Want *want, u64 count)
{
    p.job.values_out = p.expect("values_out", p.array<Got>(), want, count);
}

void expect_count(Problem &p, u64 count)
{
    p.job.count_out = p.expect("count_out", p.array<u64>(1), p.scalar(count), 1);
}

template <class T> void expect_value(Problem &p, Exact<T> want)
{
    p.job.values_out = p.expect("values_out", p.array<T>(1), p.scalar(want), 1);
}

// Transforms and reductions

void pose_copy(Problem &p)
{
    expect_values<u32>(p, random_values<u32>(p), p.extent.count);
}

void pose_affine(Problem &p)
{
    const float *const values = random_values<float>(p);
    double *const want = p.array<double>();
    for_each(p.extent.count, [=] __device__(u64 i) { want[i] = 2.5 * values[i] + 1.5; });
    expect_values<float>(p, want, p.extent.count);
}

template <class T> void pose_doubled(Problem &p)
{
    const T *const values = random_values<T>(p);
    T *const want = p.array<T>();
    for_each(p.extent.count, [=] __device__(u64 i) { want[i] = values[i] + values[i]; });
    expect_values<T>(p, want, p.extent.count);
}

template <class Total, class T> struct ItemOf {
    const T *items;

    __device__ Total operator()(u64 i) const
    {
        return Total{ items[i] };
    }
};

// Lets fold() combine by any operator.
template <class T, class Op> struct Combined {
    Exact<T> value;

    __device__ Combined operator+(Combined later) const
    {
        return { Op{}(value, later.value) };
    }
};

template <class T> void bound_by_a_ramp(T *values, u64 count)
{
    for_each(count, [=] __device__(u64 i) { values[i] = values[i] * (i + 1) / (count + 1); });
}

template <class T, class Op> ItemOf<Combined<T, Op>, T> operands(Problem &p)
{
    T *const values = random_values<T>(p);
    // The maximum of random bits would soon be all ones, as a poisoned output is.
    if constexpr (std::is_same_v<Op, Larger>)
        bound_by_a_ramp(values, p.extent.count);
    return { values };
}

template <class T, class Op> void pose_reduce(Problem &p)
{
    using Total = Combined<T, Op>;
    expect_value<T>(p, fold<Total>(p.extent.count, operands<T, Op>(p), NoVisit<Total>{}).value);
}

struct Greatest {
    double value; // Leaves no padding, whose copy initcheck would report.
    int64_t end;  // One past its index, or 0 if there is no item yet.

    __device__ Greatest operator+(Greatest later) const
    {
        return end == 0 || later.value > value ? later : *this;
    }
};

template <class T> void pose_extreme(Problem &p, bool least)
{
    const T *const values = random_values<T>(p);
    const double sign = least ? -1 : 1;
    const Greatest want = fold<Greatest>(
        p.extent.count,
        [=] __device__(u64 i) {
            return Greatest{ sign * values[i], int64_t(i + 1) };
        },
        NoVisit<Greatest>{});
    expect_value<T>(p, static_cast<T>(sign * want.value));
    p.job.index_out = p.expect("index_out", p.array<int64_t>(1), p.scalar(want.end - 1), 1);
}

// Scans

template <class T, class Op> void pose_scan(Problem &p, bool exclusive)
{
    using Total = Combined<T, Op>;
    Exact<T> *const want = p.array<Exact<T>>();
    fold<Total>(p.extent.count, operands<T, Op>(p),
                [=] __device__(u64 i, Total before, Total after) {
                    want[i] = exclusive ? before.value : after.value;
                });
    expect_values<T>(p, want, p.extent.count);
}

// Selections

template <class T> struct Selection {
    const T *items;
    u64 count;
};

// The items that pass `keep(i)`, in order.
template <class T, class Keep> Selection<T> select(Problem &p, const T *items, Keep keep)
{
    T *const kept = p.array<T>();
    const u64 count = fold<u64>(p.extent.count, keep, [=] __device__(u64 i, u64 before, u64 after) {
        if (after > before)
            kept[before] = items[i];
    });
    return { kept, count };
}

template <class T> Selection<T> select_by_parity(Problem &p, const T *values, u32 parity)
{
    return select(p, values, [=] __device__(u64 i) { return lead(values[i]) % 2 == parity; });
}

template <class T> void expect_selection(Problem &p, Selection<T> want)
{
    expect_count(p, want.count);
    expect_values<T>(p, want.items, want.count);
}

template <class T> void pose_select_odd(Problem &p, u32 percent)
{
    T *const values = random_values<T>(p);
    for_each(p.extent.capacity, [=] __device__(u64 i) {
        lead(values[i]) = lead(values[i]) / 2 * 2 + is_chosen(i, percent);
    });
    expect_selection(p, select_by_parity<T>(p, values, 1));
}

void pose_select_flagged(Problem &p, u32 percent)
{
    u8 *const flags = p.input<u8>();
    for_each(p.extent.capacity, [=] __device__(u64 i) { flags[i] = is_chosen(i, percent); });
    p.job.flags = flags;
    expect_selection(p, select<u32>(p, random_values<u32>(p), ItemOf<u64, u8>{ flags }));
}

template <class T> void pose_partition_odd(Problem &p, u32 percent)
{
    pose_select_odd<T>(p, percent);
    const Selection<T> even = select_by_parity(p, static_cast<const T *>(p.job.values), 0);
    p.job.rejected_out = p.expect("rejected_out", p.array<T>(), even.items, even.count, Side::rill);

    // CUB puts the rejected items in reverse at the end of its one output.
    T *const reversed = p.array<T>();
    for_each(even.count, [=] __device__(u64 i) { reversed[i] = even.items[even.count - 1 - i]; });
    T *const tail = static_cast<T *>(p.job.values_out) + p.extent.count - even.count;
    p.expect("the rejected part", tail, reversed, even.count, Side::peer);
}

// Runs

template <class Key> struct IsHead {
    const Key *keys;

    __device__ bool operator()(u64 i) const
    {
        return i == 0 || !(keys[i] == keys[i - 1]);
    }
};

// The number of runs so far, and the sum over the last of them.
template <class Total> struct RunTotal {
    u64 runs;
    Total sum;

    __device__ RunTotal operator+(RunTotal later) const
    {
        return { runs + later.runs, later.runs > 0 ? later.sum : Total(sum + later.sum) };
    }
};

// Sums `item(i)` within runs, giving a sum for each item or only each run's last.
template <class Key, class T, class Item> void expect_run_sums(Problem &p, Item item, bool each)
{
    using Total = Exact<T>;
    using Run = RunTotal<Total>;
    const IsHead<Key> is_head{ static_cast<const Key *>(p.job.keys) };
    const u64 count = p.extent.count;
    Total *const want = p.array<Total>();
    const Run last = fold<Run>(
        count,
        [=] __device__(u64 i) {
            return Run{ is_head(i), item(i) };
        },
        [=] __device__(u64 i, Run, Run after) {
            if (each)
                want[i] = after.sum;
            else if (i + 1 == count || is_head(i + 1))
                want[after.runs - 1] = after.sum;
        });
    expect_values<T>(p, want, each ? count : last.runs);
}

template <class Key, class T> void pose_scan_by_key(Problem &p, u32 run)
{
    keys_in_runs<Key>(p, run);
    expect_run_sums<Key, T>(p, ItemOf<Exact<T>, T>{ random_values<T>(p) }, true);
}

template <class Key> void pose_unique(Problem &p, u32 run)
{
    const Key *const keys = keys_in_runs<Key>(p, run);
    const Selection<Key> want = select(p, keys, IsHead<Key>{ keys });
    expect_count(p, want.count);
    p.job.keys_out = p.expect("keys_out", p.array<Key>(), want.items, want.count);
}

void pose_unique_by_key(Problem &p, u32 run)
{
    pose_unique<u32>(p, run);
    const IsHead<u32> is_head{ static_cast<const u32 *>(p.job.keys) };
    const Selection<u32> want = select<u32>(p, random_values<u32>(p), is_head);
    expect_values<u32>(p, want.items, want.count);
}

template <class Key, class T> void pose_reduce_by_key(Problem &p, u32 run)
{
    pose_unique<Key>(p, run);
    expect_run_sums<Key, T>(p, ItemOf<Exact<T>, T>{ random_values<T>(p) }, false);
}

template <class Key> void pose_run_length(Problem &p, u32 run)
{
    pose_unique<Key>(p, run);
    expect_run_sums<Key, u32>(
        p, [] __device__(u64) { return 1U; }, false);
}

template void pose_doubled<u8>(Problem &);
template void pose_doubled<u64>(Problem &);
template void pose_doubled<Struct<32>>(Problem &);
template void pose_reduce<u8, Larger>(Problem &);
template void pose_reduce<u32, Xor>(Problem &);
template void pose_reduce<float>(Problem &);
template void pose_reduce<double>(Problem &);
template void pose_reduce<Struct<64>>(Problem &);
template void pose_extreme<u16>(Problem &, bool);
template void pose_extreme<u32>(Problem &, bool);
template void pose_extreme<float>(Problem &, bool);
template void pose_scan<u16, Larger>(Problem &, bool);
template void pose_scan<u32>(Problem &, bool);
template void pose_scan<u64>(Problem &, bool);
template void pose_scan<float>(Problem &, bool);
template void pose_scan<Struct<12>, Shear>(Problem &, bool);
template void pose_scan<Struct<64>>(Problem &, bool);
template void pose_select_odd<u8>(Problem &, u32);
template void pose_select_odd<u32>(Problem &, u32);
template void pose_select_odd<Struct<64>>(Problem &, u32);
template void pose_partition_odd<u32>(Problem &, u32);
template void pose_partition_odd<u64>(Problem &, u32);
template void pose_partition_odd<Struct<12>>(Problem &, u32);
template void pose_scan_by_key<u32, u16>(Problem &, u32);
template void pose_scan_by_key<u32, float>(Problem &, u32);
template void pose_scan_by_key<u32, double>(Problem &, u32);
template void pose_unique<u32>(Problem &, u32);
template void pose_unique<Struct<32>>(Problem &, u32);
template void pose_reduce_by_key<u32, float>(Problem &, u32);
template void pose_reduce_by_key<u32, double>(Problem &, u32);
template void pose_reduce_by_key<u64, Struct<12>>(Problem &, u32);
template void pose_run_length<u8>(Problem &, u32);
template void pose_run_length<u32>(Problem &, u32);
template void pose_run_length<u64>(Problem &, u32);
