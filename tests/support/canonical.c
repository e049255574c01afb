#include "canonical.h"

#include <string.h>

enum {
    MAX_DEPTH = 64
};

// A missing left side leaves the right as it is.
static void join(const folding *f, void *out, const void *left, const void *right)
{
    if (left)
        f->combine(f->items.type, out, left, right);
    else
        memmove(out, right, f->items.type->size);
}

// The fewest aligned blocks that make up the items so far, largest first. A block that holds a head
// has the value of its items from the last head on.
typedef struct blocks {
    column values;
    bool has_head[MAX_DEPTH];
    size_t depth;
} blocks;

// Adds item i, then merges blocks of equal size as a binary counter carries.
static void push(const folding *f, blocks *b, size_t i)
{
    size_t top = b->depth;
    bool has_head = f->heads && f->heads[i];
    join(f, item(b->values, top), has_head ? f->initial : NULL, item(f->items, i));
    for (size_t carries = i; carries % 2; carries /= 2, top--) {
        void *left = item(b->values, top - 1);
        join(f, left, has_head ? NULL : left, item(b->values, top));
        has_head = has_head || b->has_head[top - 1];
    }
    b->has_head[top] = has_head;
    b->depth = top + 1;
}

column canonical_reduce(const folding *f)
{
    const column result = column_of(f->items.type, 1, f->initial);
    blocks b = { .values = zero_column(f->items.type, MAX_DEPTH) };
    for (size_t i = 0; i < f->items.count; i++)
        push(f, &b, i);
    // Leaving out the halves past the end nests the blocks to the right.
    for (size_t top = b.depth; top > 0; top--) {
        void *left = top > 1 ? item(b.values, top - 2) : result.items;
        f->combine(f->items.type, left, left, item(b.values, top - 1));
    }
    return result;
}

prefixes canonical_scan(const folding *f)
{
    const rill_type *type = f->items.type;
    const size_t count = f->items.count;
    const prefixes out = { zero_column(type, count), zero_column(type, count),
                           zero_column(type, 1) };
    blocks b = { .values = zero_column(type, MAX_DEPTH) };
    const column folded = zero_column(type, MAX_DEPTH); // Entry k: the fold through block k.

    const void *before = f->initial;
    for (size_t i = 0; i < count; i++) {
        if (f->heads && f->heads[i])
            before = f->initial;
        if (before)
            memcpy(item(out.exclusive, i), before, type->size);
        join(f, item(out.inclusive, i), before, item(f->items, i));

        push(f, &b, i);
        const size_t top = b.depth - 1;
        const void *earlier = top > 0 ? item(folded, top - 1) : f->initial;
        join(f, item(folded, top), b.has_head[top] ? NULL : earlier, item(b.values, top));
        before = item(folded, top);
    }
    if (before)
        memcpy(out.total.items, before, type->size);
    return out;
}
