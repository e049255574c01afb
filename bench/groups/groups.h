// Each group is defined in the file of its name.
#ifndef BENCH_GROUPS_H
#define BENCH_GROUPS_H

#include "harness/group.h"
#include "harness/options.h"

Group prefix_group();
Group live_group();
Group sort_group();
Group comparator_group();
Group merge_group();
Group axis_group();
Group segments_group();
Group histogram_group();
Group topk_group();
Group create_group();
Group launch_group();
Group pipeline_group();
Group sweep_group(const Options &options);
Group growth_group();

#endif
