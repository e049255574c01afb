// Checks a user's policy, merges it with the tables and the defaults, and fits the result to the
// target.
#include "env/fail.h"
#include "env/trace.h"
#include "src/plan/plan.h"
#include "src/tune/key.h"

#include <inttypes.h>

enum {
    MAX_THREADS = 1024,
    MAX_ITEMS = 32,
    MAX_PREFETCH_KIB = 1 << 20,
    REGISTERS = 65536,        // A multiprocessor.
    MAX_RESIDENT_BLOCKS = 16, // The least of any supported GPU.
    RESERVED_SHARED_BYTES = 1024,
};

static rill_status check_size(uint32_t value, uint32_t least, uint32_t most, const char *field,
                              rill_error *err)
{
    if (value == 0 || (rill_is_power_of_two(value) && value >= least && value <= most))
        return RILL_OK;
    return rill_refuse(err,
                       "options.policy.%s is %" PRIu32 ", expected a power of two from %" PRIu32
                       " to %" PRIu32,
                       field, value, least, most);
}

static bool sets_tiles(const rill_policy *policy)
{
    return policy->tiles.threads || policy->tiles.items || policy->tiles.max_blocks ||
           policy->tiles.prefetch_kib;
}

static rill_status check_override(const rill_planner *tiles, const rill_policy *policy,
                                  rill_error *err)
{
    const bool by_levels = policy->algorithm == RILL_LEVELS;
    if ((unsigned)policy->algorithm > RILL_LEVELS)
        return rill_refuse(err,
                           "options.policy.algorithm is %d, expected RILL_TUNED, RILL_TILES or "
                           "RILL_LEVELS",
                           (int)policy->algorithm);
    if (by_levels && !tiles->levels)
        return rill_refuse(err, "options.policy.algorithm is RILL_LEVELS, expected RILL_TILES");
    if (by_levels ? sets_tiles(policy) : policy->levels.threads != 0)
        return rill_refuse(err, "options.policy.%s is set, but the algorithm is %sRILL_LEVELS",
                           by_levels ? "tiles" : "levels", by_levels ? "" : "not ");
    if (policy->tiles.prefetch_kib < -1 || policy->tiles.prefetch_kib > MAX_PREFETCH_KIB)
        return rill_refuse(err,
                           "options.policy.tiles.prefetch_kib is %" PRId32 ", expected -1 to %d",
                           policy->tiles.prefetch_kib, MAX_PREFETCH_KIB);
    if (by_levels)
        return check_size(policy->levels.threads, RILL_WARP_SIZE, MAX_THREADS, "levels.threads",
                          err);
    const rill_status status =
        check_size(policy->tiles.threads, RILL_WARP_SIZE, MAX_THREADS, "tiles.threads", err);
    return status == RILL_OK ? check_size(policy->tiles.items, 1, MAX_ITEMS, "tiles.items", err)
                             : status;
}

static uint32_t most_shared_bytes(const rill_variant *variant)
{
    return (uint32_t)rill_max(variant->shared_bytes,
                              rill_max(variant->lesser_shared_bytes, variant->pick_shared_bytes));
}

static void estimate_residency(const rill_facts *facts, rill_variant *variant)
{
    const uint64_t by_threads = facts->threads_per_multiprocessor / variant->threads;
    const uint64_t by_registers = REGISTERS / (variant->threads * variant->registers);
    const uint64_t by_shared = facts->shared_bytes_per_multiprocessor /
                               (most_shared_bytes(variant) + RESERVED_SHARED_BYTES);
    variant->resident_blocks = (uint32_t)rill_clamp(
        rill_min(by_threads, rill_min(by_registers, by_shared)), 1, MAX_RESIDENT_BLOCKS);
}

static rill_variant new_variant(const rill_shape *shape, const rill_planner *planner,
                                uint64_t max_count)
{
    return (rill_variant){ .planner = planner,
                           .max_count = max_count,
                           .kernels = { shape->tail.in_scratch ? RILL_PLAIN_KERNEL : RILL_NO_KERNEL,
                                        [RILL_MAIN_KERNEL] = RILL_TILE_KERNEL } };
}

static int32_t default_prefetch_kib(const rill_rung *rung, const rill_facts *facts)
{
    if (rung->prefetch_percent < 0)
        return -1;
    return (int32_t)(facts->l2_bytes / 1024 * (uint64_t)rung->prefetch_percent / 100);
}

// Shrinks what the override leaves free until two blocks share a multiprocessor, or one fits.
static bool fit_tiles(const rill_shape *shape, const rill_policy *override, const rill_rung *rung,
                      const rill_facts *facts, rill_variant *variant)
{
    const uint64_t item_bytes = rill_max(shape->key.size + shape->value.size, 1);
    const uint32_t tuned_items =
        1U << rill_log2(rill_min(rung->thread_bytes / item_bytes, rung->items));
    variant->threads = override->tiles.threads ? override->tiles.threads : rung->threads;
    variant->items = override->tiles.items ? override->tiles.items : tuned_items;
    variant->room = facts->shared_bytes_per_block;
    for (;;) {
        if (!variant->planner->fit(shape, variant))
            return false;
        const bool is_roomy =
            most_shared_bytes(variant) < facts->shared_bytes_per_block / (rung->is_greedy ? 1 : 2);
        if (!is_roomy && !override->tiles.items && variant->items > 1)
            variant->items /= 2;
        else if (!is_roomy && !override->tiles.threads && variant->threads > RILL_WARP_SIZE)
            variant->threads /= 2;
        else
            break;
    }
    variant->policy = (rill_policy){
        .algorithm = RILL_TILES,
        .tiles = { variant->threads, variant->items, override->tiles.max_blocks,
                   override->tiles.prefetch_kib ? override->tiles.prefetch_kib
                                                : default_prefetch_kib(rung, facts) },
    };
    estimate_residency(facts, variant);
    return most_shared_bytes(variant) <= facts->shared_bytes_per_block;
}

// Replaces a rung's default by a table's entry, if there is one and it fits.
static void apply_tables(const rill_shape *shape, const rill_tables *tables, const rill_rung *rung,
                         const rill_facts *facts, rill_variant *variant)
{
    const rill_table_key key = rill_key_of_rung(shape, facts->architecture, rung->max_count);
    const rill_tiling *own = rill_find_tiling(&tables->user, &key);
    const rill_tiling *tiling = own ? own : rill_find_tiling(&tables->shipped, &key);
    if (!tiling)
        return;
    const rill_policy policy = rill_policy_of(*tiling);
    rill_variant tuned = new_variant(shape, variant->planner, rung->max_count);
    const bool fits = check_override(variant->planner, &policy, NULL) == RILL_OK &&
                      fit_tiles(shape, &policy, rung, facts, &tuned);
    if (fits)
        *variant = tuned;
    rill_log("%s up to %" PRIu64 " items: the entry in the %s tuning table %s", key.form,
             key.max_count, own ? "user's" : "shipped", fits ? "applies" : "does not fit");
}

static uint64_t most_scratch(const rill_shape *shape, const rill_variant *variant,
                             const rill_facts *facts)
{
    const rill_request request = rill_largest_request(shape, variant->max_count);
    rill_plan plan;
    rill_make_plan(shape, variant, facts, &request, &plan);
    return plan.scratch_bytes;
}

static void choose_levels(const rill_shape *shape, const rill_planner *levels,
                          const rill_policy *override, const rill_facts *facts,
                          rill_variant *variant)
{
    rill_rung tuned[RILL_MAX_VARIANTS];
    levels->tune(shape, tuned);
    *variant = new_variant(shape, levels, RILL_MAX_COUNT);
    variant->threads = override->levels.threads ? override->levels.threads : tuned->threads;
    variant->items = 1;
    variant->policy = (rill_policy){ .algorithm = RILL_LEVELS, .levels = { variant->threads } };
    levels->fit(shape, variant);
    estimate_residency(facts, variant);
}

rill_status rill_choose_variants(const rill_shape *shape, const rill_planner *tiles,
                                 const rill_policy *override, const rill_tables *tables,
                                 const rill_facts *facts, rill_variant variants[RILL_MAX_VARIANTS],
                                 uint32_t *count, rill_error *err)
{
    const rill_status status = check_override(tiles, override, err);
    if (status != RILL_OK)
        return status;
    const bool forces_tiles = override->algorithm == RILL_TILES || sets_tiles(override);
    bool by_tiles = override->algorithm != RILL_LEVELS;
    *count = 0;
    rill_rung rungs[RILL_MAX_VARIANTS];
    tiles->tune(shape, rungs);
    for (const rill_rung *rung = rungs; by_tiles; rung++) {
        const bool is_last = rung->max_count >= shape->max_count;
        if (forces_tiles && !is_last)
            continue;
        rill_variant *variant = &variants[(*count)++];
        *variant = new_variant(shape, tiles, rung->max_count);
        by_tiles = fit_tiles(shape, override, rung, facts, variant);
        if (by_tiles && !forces_tiles)
            apply_tables(shape, tables, rung, facts, variant);
        if (by_tiles && variant > variants)
            variant->least_scratch = most_scratch(shape, variant - 1, facts);
        if (by_tiles && is_last)
            return RILL_OK;
    }
    if (forces_tiles || !tiles->levels)
        return rill_refuse(err,
                           "options.policy asks for tiles that outgrow the shared memory or the "
                           "registers of %s, expected smaller ones or RILL_LEVELS",
                           facts->name);
    choose_levels(shape, tiles->levels, override, facts, variants);
    *count = 1;
    return RILL_OK;
}
