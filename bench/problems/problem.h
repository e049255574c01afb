// One case at one size: its inputs, room for its outputs, and the answers that they must hold.
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include "harness/gpu.h"
#include "problems/job.h"

#include <functional>
#include <optional>
#include <rill/op.h>
#include <vector>

// Arrays hold `capacity` items, of which the first `count` are live.
struct Extent {
    u64 capacity, count;
};

// Whose answer an array holds, where rill and CUB lay their outputs out differently.
enum class Side {
    both,
    rill,
    peer,
};

class Problem
{
  public:
    explicit Problem(Extent size);

    template <class T> T *array(u64 count)
    {
        buffers.push_back(allocate(count * sizeof(T)));
        return static_cast<T *>(buffers.back().get());
    }

    template <class T> T *array()
    {
        return array<T>(extent.capacity);
    }

    // An array of which so many items count as traffic.
    template <class T> T *input(u64 items_read)
    {
        input_bytes += items_read * sizeof(T);
        const size_t shift = misaligned ? alignof(T) : 0;
        return reinterpret_cast<T *>(array<u8>(extent.capacity * sizeof(T) + shift) + shift);
    }

    template <class T> T *input()
    {
        return input<T>(extent.count);
    }

    template <class T> T *scalar(T value)
    {
        T *const item = array<T>(1);
        transfer(item, &value, sizeof value);
        return item;
    }

    // Requires `got` to start with the `count` items of `want`, and returns `got`. Integers must be
    // equal, and floats close to doubles.
    template <class Got, class Want>
    Got *expect(const char *name, Got *got, const Want *want, u64 count, Side side = Side::both);

    // An output that `test` judges, by throwing if it is wrong. A null test leaves that to another
    // output's.
    void require(void *got, size_t size, std::function<void()> test, Side side = Side::both);

    // Fills the outputs with ones, so that an earlier call's answer cannot pass.
    void poison() const;

    // Throws at the first wrong item.
    void verify(Side side) const;

    Extent extent;
    Job job{};
    std::optional<rill_interval> range;
    std::optional<rill_axes> axes;
    const u64 *live_count = nullptr; // Set if rill is to read `job.count` on the device.
    std::vector<u8> initial;         // Empty if rill needs none.
    bool misaligned = false;         // Inputs get no more alignment than their type needs.
    u64 input_bytes = 0, output_bytes = 0;
    bool slow = false; // A call costs many passes over memory, so fewer are timed.
    bool erratic_peers =
        false; // They may take hundreds of times the floor, so each is tried first.

  private:
    struct Output {
        void *data;
        size_t size;
        Side side;
        std::function<void()> verify;
    };

    std::vector<Buffer> buffers;
    std::vector<Output> outputs;
};

using Pose = std::function<void(Problem &)>;

template <class... Parameters, class... Arguments>
Pose posing(void (*pose)(Problem &, Parameters...), Arguments... arguments)
{
    return [=](Problem &p) { pose(p, arguments...); };
}

#endif
