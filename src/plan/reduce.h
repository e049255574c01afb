// What the planners of the reductions share.
#ifndef RILL_SRC_PLAN_REDUCE_H
#define RILL_SRC_PLAN_REDUCE_H

#include "src/plan/plan.h"

// For kernels/reduce_span.h.
bool rill_fit_spans(const rill_shape *shape, rill_variant *variant);

// Lists the files up to tree.h and then the `count` others.
void rill_list_tree_files(rill_kernel_file files[RILL_MAX_KERNEL_FILES],
                          const rill_text *const *others, size_t count);

#endif
