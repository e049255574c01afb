// The references fold with a stack, for speed. This holds them to the order as it is defined.
#include "support/canonical.h"
#include "support/harness.h"

static f32 block_value(const f32 *items, size_t count, size_t start, size_t size)
{
    if (size == 1)
        return items[start];
    const size_t half = size / 2;
    const f32 left = block_value(items, count, start, half);
    return start + half < count ? left + block_value(items, count, start + half, half) : left;
}

static f32 exclusive_value(const f32 *items, size_t i, f32 initial)
{
    for (size_t size = 256, start = 0; size > 0; size /= 2) {
        if (i & size) {
            initial += block_value(items, i, start, size);
            start += size;
        }
    }
    return initial;
}

CPU_TEST(canonical_order, references_follow_the_definition)
{
    u64 seed = 1;
    const f32 initial = 0.3F;
    for (size_t count = 1; count < 300; count++) {
        const folding f = { random_column(RILL_F32, count, &seed), find_builtin(RILL_SUM)->combine,
                            &initial, NULL };
        const f32 *items = f.items.items;
        const prefixes scan = canonical_scan(&f);
        const size_t last = count - 1;
        const f32 before_last = exclusive_value(items, last, initial);
        cr_assert(*(f32 *)canonical_reduce(&f).items ==
                  initial + block_value(items, count, 0, 512));
        cr_assert(*(f32 *)item(scan.exclusive, last) == before_last);
        cr_assert(*(f32 *)item(scan.inclusive, last) == before_last + items[last]);
        cr_assert(*(f32 *)scan.total.items == exclusive_value(items, count, initial));
    }
}
