#include "column.h"
#include "scope.h"

#include <string.h>

column zero_column(const rill_type *type, size_t count)
{
    u8 *block = scoped_bytes(count * type->size + type->alignment);
    return (column){ type, count, block + (0 - (uintptr_t)block) % type->alignment };
}

column poison_column(const rill_type *type, size_t count)
{
    const column c = zero_column(type, count);
    memset(c.items, POISON, count * type->size);
    return c;
}

column column_of(const rill_type *type, size_t count, const void *items)
{
    const column c = zero_column(type, count);
    memcpy(c.items, items, count * type->size);
    return c;
}

column sequence(const rill_type *type, size_t count, long double start, long double step)
{
    const column c = zero_column(type, count);
    for (size_t i = 0; i < count; i++)
        number_set(type, item(c, i), start + step * i);
    return c;
}

column repeated(const rill_type *type, size_t count, long double value)
{
    const column c = zero_column(type, count);
    for (size_t i = 0; i < count; i++)
        number_set(type, item(c, i), value);
    return c;
}

// SplitMix64.
static u64 random_bits(u64 *seed)
{
    u64 bits = *seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

u64 random_below(u64 *seed, u64 limit)
{
    return random_bits(seed) % limit;
}

column random_column(const rill_type *type, size_t count, u64 *seed)
{
    const column c = zero_column(type, count);
    if (is_float(type)) {
        for (size_t i = 0; i < count; i++) {
            const u64 bits = random_bits(seed);
            number_set(type, item(c, i), (double)(i64)bits * 0x1p-65 * (1 << bits % 8));
        }
        return c;
    }
    for (size_t at = 0, size = count * type->size; at < size; at += sizeof(u64)) {
        const u64 bits = random_bits(seed);
        memcpy((u8 *)c.items + at, &bits, size - at < sizeof bits ? size - at : sizeof bits);
    }
    return c;
}

column converted(column c, const rill_type *type)
{
    if (c.type == type)
        return c;
    const column out = zero_column(type, c.count);
    for (size_t i = 0; i < c.count; i++)
        number_convert(type, item(out, i), c.type, item(c, i));
    return out;
}

column joined(column first, column second)
{
    const column out = zero_column(first.type, first.count + second.count);
    memcpy(out.items, first.items, first.count * out.type->size);
    memcpy(item(out, first.count), second.items, second.count * out.type->size);
    return out;
}

column gathered(column c, column positions)
{
    const column out = zero_column(c.type, positions.count);
    for (size_t i = 0; i < out.count; i++)
        memcpy(item(out, i), item(c, *(u64 *)item(positions, i)), c.type->size);
    return out;
}
