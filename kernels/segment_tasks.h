// Long segments of a reduce are cut into aligned spans, and a later launch shares those out among
// all warps. The board's cursor counts them. The host includes this file too.
#ifndef RILL_KERNELS_SEGMENT_TASKS_H
#define RILL_KERNELS_SEGMENT_TASKS_H

// The arrays in scratch.
enum {
    RL_SPAN_TASKS,
    RL_SPAN_PARTIALS,
};

enum {
    RL_STEPS_ALONE = 2, // A warp keeps a segment of up to so many steps for itself.
};

// No segment of so many items or fewer is listed.
#define RL_LEAST_LISTED(step) ((step) / 4)

typedef struct {
    uint64_t segment;
    uint64_t first, size; // Of the segment. The size is zero if it found no room for all its spans.
    uint32_t span;
    uint32_t arrivals; // Of the group in which it is the second.
} rl_span_task;

// Segments that do not overlap need no more.
static inline uint64_t rl_most_span_tasks(uint64_t count, uint64_t step)
{
    return count / RL_LEAST_LISTED(step);
}

#endif
