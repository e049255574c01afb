#include "src/tune/key.h"

#include "env/fail.h"
#include "env/integers.h"

#include <stdio.h>

enum {
    MOST_NAMED_K = 4096 // Any more gets the kernels of an unbounded k.
};

rill_table_key rill_key_of_rung(const rill_shape *shape, uint32_t architecture, uint64_t max_count)
{
    const rill_traits *is = &shape->is;
    // What picks other kernels within one primitive. Few of these go together, so the name fits.
    const struct {
        const char *name;
        bool holds;
    } marks[] = {
        { "+any_order", is->any_order },
        { "+index", is->finds_index },
        { "+bits", shape->key_bits > 0 },
        { "+unordered", is->unordered },
        { "+sorted", is->sorted_needles },
        { "+rows", is->searches_rows || shape->width > 0 || (is->picks_top && shape->segments) },
        { "+edges", is->bins && !rill_takes_range(shape) },
        { "+keep", is->drops },
    };
    rill_table_key key = { architecture, shape->key.size, shape->value.size, max_count, "" };
    char *end = stpcpy(key.form, shape->name);
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        end = stpcpy(end, marks[k].holds ? marks[k].name : "");
    if (is->picks_top && shape->max_k <= MOST_NAMED_K)
        (void)sprintf(end, "+k%u", 1U << rill_log2(2 * shape->max_k - 1));
    return key;
}
