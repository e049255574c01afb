#include "keys.h"
#include "order.h"

#include <math.h>
#include <string.h>

static column drawn_from(column pool, size_t count, u64 *seed)
{
    const column picks = zero_column(RILL_U64, count);
    for (size_t i = 0; i < count; i++)
        *(u64 *)item(picks, i) = random_below(seed, pool.count);
    const column keys = gathered(pool, picks);
    const bool marked = !is_number(keys.type);
    for (size_t i = 0; marked && i < count; i++)
        ((u8 *)item(keys, i))[keys.type->size / 2] = (u8)i;
    return keys;
}

static column extremes(const rill_type *type, u64 *seed)
{
    enum {
        EDGES = 6,
        POOL = 4 * EDGES
    };
    const size_t size = type->size;
    const column pool = column_of(type, POOL, random_column(RILL_U8, POOL * size, seed).items);
    memset(pool.items, 0, EDGES * size);
    *(u8 *)item(pool, 1) = 1;
    memset(item(pool, 2), 0xff, size);
    for (int step = -1; is_number(type) && step <= 1; step++) {
        // Infinity, between the largest finite number and a signalling NaN.
        u64 bits = 0;
        number_set(type, item(pool, 3), INFINITY);
        memcpy(&bits, item(pool, 3), size);
        bits -= (u64)step;
        memcpy(item(pool, (size_t)(4 - step)), &bits, size);
    }
    memcpy(item(pool, EDGES), pool.items, EDGES * size);
    for (size_t i = 0; i < EDGES; i++)
        ((u8 *)item(pool, i))[size - 1] ^= 0x80;
    return pool;
}

column draw_keys(const job *j, size_t count, distribution d, u64 *seed)
{
    switch (d) {
    case FEW_DISTINCT:
        return drawn_from(random_column(j->key, 7, seed), count, seed);
    case ALL_EQUAL:
        return drawn_from(random_column(j->key, 1, seed), count, seed);
    case EXTREMES:
        return drawn_from(extremes(j->key, seed), count, seed);
    case SORTED:
    case REVERSED: {
        job directed = *j;
        directed.descending = j->descending != (d == REVERSED);
        return sorted(&directed, random_column(j->key, count, seed));
    }
    default:
        return random_column(j->key, count, seed);
    }
}
