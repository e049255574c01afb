// Planners turn a shape into kernel variants, and a variant and a count into launches. They are
// pure functions of those and of the target's facts.
#ifndef RILL_SRC_PLAN_PLAN_H
#define RILL_SRC_PLAN_PLAN_H

#include "embedded.h"
#include "env/fail.h"
#include "env/integers.h"
#include "src/describe/shape.h"
#include "src/tune/tables.h"

#include <string.h>

enum {
    RILL_MAX_VARIANTS = 5,
    RILL_MAX_KERNEL_FILES = 41,
    RILL_WARP_SIZE = 32
};

// Launched in this order, each as often as it repeats, but those from main to move take turns.
typedef enum {
    RILL_UPLOAD_KERNEL,
    RILL_CLEAR_KERNEL,
    RILL_PREPARE_KERNEL,
    RILL_MAIN_KERNEL,
    RILL_SURVEY_KERNEL,
    RILL_PLACE_KERNEL,
    RILL_MOVE_KERNEL,
    RILL_FINISH_KERNEL,
    RILL_CLIMB_KERNEL,
    RILL_PICK_KERNEL,
    RILL_KERNELS
} rill_kernel_id;

extern const char *const rill_kernel_names[RILL_KERNELS];

typedef enum {
    RILL_NO_KERNEL,
    RILL_PLAIN_KERNEL,
    // These take one of the variant's sizes of shared memory.
    RILL_TILE_KERNEL,
    RILL_LESSER_KERNEL,
    RILL_PICKING_KERNEL,
} rill_kernel_kind;

// One compiled form of an operation.
typedef struct {
    const struct rill_planner *planner;
    rill_policy policy;
    uint64_t max_count;     // The largest that it serves.
    uint64_t least_scratch; // What the variant before needs at most, so that none needs less.
    uint32_t threads, items, vector;
    rill_kernel_kind kernels[RILL_KERNELS];
    uint32_t fan_bits;          // Of the look-back tree, or of a sort's merges or levels.
    uint32_t row_bytes, listed; // Of the prefix engine, and the first also of kernels/wide.h.
    bool streams, defers;       // The same; or a sort has several levels, and stages values late.
    uint32_t room;              // The most shared memory that a block can have.
    uint32_t shared_bytes, lesser_shared_bytes, pick_shared_bytes;
    uint32_t cell_bytes;      // Of a histogram.
    uint32_t registers;       // That a thread should be left, at the least.
    uint32_t resident_blocks; // On one multiprocessor.
} rill_variant;

// Its reductions then number their items in 32 bits.
static inline bool rill_has_few_items(const rill_variant *variant)
{
    return variant->max_count <= INT32_MAX;
}

uint32_t rill_shared_bytes(const rill_variant *variant, uint32_t kernel);

typedef struct {
    uint64_t count; // Of the items that the work is divided by.
    uint64_t other_count, longest_segment, k, out_capacity;
    uint32_t bits; // That a sort compares.
    bool has_live_count, has_total;
    uint16_t unused; // Leaves no padding, since requests are compared as bytes.
    const rill_axes *axes;
    void *tail; // Gets the planner's part of the tail, unless it is NULL.
} rill_request;

typedef struct {
    uint32_t blocks, repeats;
} rill_launches;

typedef struct {
    const rill_variant *variant;
    rill_launches launches[RILL_KERNELS];
    rl_header head; // With the fields that do not come from the arguments.
    uint64_t scratch_bytes, board_words;
} rill_plan;

typedef struct {
    const rill_text *text;
    bool is_used;
} rill_kernel_file;

// A default policy, which a table may replace. A thread takes fewer items if they would exceed
// `thread_bytes`.
typedef struct {
    uint64_t max_count;
    uint32_t threads, items, thread_bytes;
    int32_t prefetch_percent; // Of the L2 cache, or -1.
    bool is_greedy; // Large tiles gain more than a second block on the multiprocessor would.
} rill_rung;

typedef struct rill_planner {
    const char *name;
    // In rising order, the last for RILL_MAX_COUNT.
    void (*tune)(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS]);
    // Fills in what follows from `max_count`, `threads` and `items`. False if no tile could take
    // such items.
    bool (*fit)(const rill_shape *shape, rill_variant *variant);
    void (*list_files)(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES]);
    // `resident` is how many blocks the whole target can run at once.
    void (*plan)(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *plan);
    const struct rill_planner *levels; // For items that no tile takes, if there can be any.
} rill_planner;

extern const rill_planner rill_transform_planner, rill_reduce_planner, rill_prefix_planner,
    rill_levels_planner, rill_sort_planner, rill_merge_planner, rill_search_planner,
    rill_segment_reduce_planner, rill_segment_rows_planner, rill_segment_sort_planner,
    rill_axis_planner, rill_serial_planner, rill_expand_planner, rill_histogram_planner,
    rill_top_k_planner;

// Chooses the variants that an operation needs, in rising order of count.
rill_status rill_choose_variants(const rill_shape *shape, const rill_planner *tiles,
                                 const rill_policy *override, const rill_tables *tables,
                                 const rill_facts *facts, rill_variant variants[RILL_MAX_VARIANTS],
                                 uint32_t *count, rill_error *err);

// A request whose plan serves any launch of up to `count` items.
rill_request rill_largest_request(const rill_shape *shape, uint64_t count);

// `request->count` is at most the last variant's limit.
void rill_make_plan(const rill_shape *shape, const rill_variant *variants, const rill_facts *facts,
                    const rill_request *request, rill_plan *plan);

void rill_explain_plan(const rill_shape *shape, const rill_plan *plan, rill_plan_info *out);

// The rest is for planners.

// Partial results larger than this would not stay in registers.
enum {
    RILL_MAX_PARTIAL_BYTES = 128
};

// Of what a tree's nodes hold.
rill_layout rill_partial_layout(const rill_shape *shape);
uint64_t rill_partial_words(const rill_shape *shape); // On the board.

// The widest vector that a view's array allows, in items. A view of another kind allows any.
uint32_t rill_widest_vector(const rill_shape *shape, uint32_t view);

// Whether kernels/wide.h suits the view.
bool rill_is_wide(const rill_shape *shape, uint32_t view);

// Makes room in the launch's scratch, and returns the offset.
uint64_t rill_add_scratch(rill_plan *plan, uint64_t bytes);

// The blocks to launch for `tiles`, given that no more than `useful` would gain anything.
uint32_t rill_grid(const rill_plan *plan, uint64_t tiles, uint64_t useful);

// The same, where only a count on the device limits what is useful: blocks past its end cost time.
uint32_t rill_live_grid(const rill_plan *plan, const rill_request *request, uint64_t tiles,
                        uint32_t resident);

// What a look-back over so many tiles takes of the board, and at most of shared memory.
uint64_t rill_lookback_words(const rill_shape *shape, const rill_variant *variant, uint64_t tiles);
rill_layout rill_lay_out_past(const rill_shape *shape);

// For a scan by either algorithm: the launches that mark its segments, if it has any that need it.
void rill_fit_heads(const rill_shape *shape, rill_variant *variant);
void rill_plan_heads(const rill_request *request, uint32_t resident, rill_plan *plan);

// For RILL_LEVELS, in which each thread works alone.
void rill_tune_levels(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS]);
bool rill_fit_levels(const rill_shape *shape, rill_variant *variant);

#endif
