#include "src/run/holding.h"

#include <stdlib.h>

rill_holding *rill_new_holding(size_t program_count)
{
    rill_holding *self = calloc(1, sizeof *self + program_count * sizeof(rill_program *));
    if (self)
        self->program_count = program_count;
    return self;
}

void rill_release_holding(void *holding)
{
    rill_holding *self = holding;
    for (size_t k = 0; self && k < COUNT_OF(self->blocks); k++)
        rill_block_drop(self->blocks[k]);
    for (size_t k = 0; self && k < self->program_count; k++)
        rill_program_drop(self->programs[k]);
    free(self);
}
