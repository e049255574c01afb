// Plans top-k: a tournament for a small k, and otherwise a radix select, or a sort that drops what
// lies past k.
#include "src/plan/sort.h"

enum {
    THREADS = 512,
    MOST_RANKED = 512, // Ranking takes the square of this.
    MOST_COMPARED_BYTES = 16,
    LEAST_FAN = 4,
    USUAL_FAN_BITS = 5, // Only a large k makes the groups smaller.
    MOST_FAN_BITS = 7,
    CLIMBED_BYTES = 4096, // By a warp at once.
};

static rill_layout comparand_of(const rill_shape *shape)
{
    const uint32_t bits = shape->key_bits > 32 ? sizeof(uint64_t) : sizeof(uint32_t);
    return shape->key_bits > 0 ? (rill_layout){ bits, bits } : shape->key;
}

static uint64_t most_candidates(uint64_t threads)
{
    return rill_min(threads * RL_PICKED_FROM, RL_MOST_CANDIDATES);
}

// The largest k of a tournament in blocks of so many threads.
static uint64_t most_picked(const rill_shape *shape, uint32_t threads)
{
    if (shape->key_bits > 0)
        return shape->is.unordered ? most_candidates(threads) / LEAST_FAN
                                   : rill_min(threads, MOST_RANKED);
    return shape->key.size <= MOST_COMPARED_BYTES ? rill_min(threads, MOST_RANKED) / 2 : 0;
}

static const rill_planner *sorter(const rill_shape *shape)
{
    return shape->segments ? &rill_segment_sort_planner : &rill_sort_planner;
}

static void tune(const rill_shape *shape, rill_rung rungs[RILL_MAX_VARIANTS])
{
    if (shape->max_k <= most_picked(shape, THREADS))
        rungs[0] = (rill_rung){ RILL_MAX_COUNT, THREADS, 1, 1, -1, true };
    else
        sorter(shape)->tune(shape, rungs);
    // One radix select serves every count that buckets would.
    if (shape->is.unordered && !shape->segments && rill_sorts_by_bits(shape))
        rungs[RILL_RANKED_RUNGS] = rill_largest_sort_rung(shape);
    // Larger blocks would slow a tournament.
    for (uint32_t k = 0; k == 0 || rungs[k - 1].max_count < RILL_MAX_COUNT; k++) {
        if (rungs[k].threads > THREADS)
            rungs[k] = (rill_rung){ rungs[k].max_count,        THREADS, 2 * rungs[k].items,
                                    2 * rungs[k].thread_bytes, -1,      true };
    }
}

static bool sorts(const rill_shape *shape, const rill_variant *variant)
{
    return shape->max_k > most_picked(shape, variant->threads);
}

// Follows rl_pick_shared in kernels/pick_team.h, which checks the sum.
static bool fit(const rill_shape *shape, rill_variant *variant)
{
    const uint64_t threads = variant->threads, warps = threads / RILL_WARP_SIZE;
    const rill_layout comparand = comparand_of(shape);
    rill_layout entry = { sizeof(uint32_t), sizeof(uint64_t) };
    rill_reserve(&entry, comparand.size, comparand.alignment);
    variant->registers = 128;
    variant->kernels[RILL_MAIN_KERNEL] = sorts(shape, variant) ? RILL_TILE_KERNEL : RILL_NO_KERNEL;
    const bool fits = !sorts(shape, variant) || sorter(shape)->fit(shape, variant);
    if (most_picked(shape, variant->threads) == 0)
        return fits;
    const uint64_t entries = (threads + warps) * rill_round_up(entry.size, entry.alignment);
    const uint64_t places =
        rill_max(most_picked(shape, variant->threads), threads) * 2 * sizeof(uint64_t);
    const uint64_t counts = (threads + 2 * warps) * sizeof(uint32_t);
    const uint64_t own = shape->key_bits > 0
                             ? threads * 16
                             : threads * RL_PICKED_FROM * (comparand.size + 2 * sizeof(uint16_t));
    variant->pick_shared_bytes = (uint32_t)rill_round_up(entries + places + counts + own + 16, 16);
    variant->vector = (uint32_t)rill_min(rill_widest_vector(shape, RL_KEYS), 4);
    variant->registers = comparand.size > 4      ? (uint32_t)rill_max(variant->registers, 128)
                         : sorts(shape, variant) ? variant->registers
                                                 : 64;
    variant->kernels[RILL_CLIMB_KERNEL] = RILL_PLAIN_KERNEL;
    variant->kernels[RILL_PICK_KERNEL] = RILL_PICKING_KERNEL;
    return fits;
}

static void list_files(const rill_variant *variant, const rill_shape *shape,
                       rill_kernel_file files[RILL_MAX_KERNEL_FILES])
{
    const bool picks = variant->kernels[RILL_PICK_KERNEL] != RILL_NO_KERNEL;
    const rill_kernel_file first[] = { { &rill_text_warp, true },
                                       { &rill_text_order, true },
                                       { &rill_text_segments, true },
                                       { &rill_text_top_places, true } };
    const rill_kernel_file last[] = {
        { &rill_text_vector, picks },
        { &rill_text_tournament, picks },
        { &rill_text_sieve, rill_can_sift(shape, variant) },
        { &rill_text_radix_select, rill_selects(shape, variant) },
        { &rill_text_pick_team, picks },
        { shape->key_bits > 0 ? &rill_text_pick_by_bits : &rill_text_pick_by_comparing, picks },
        { &rill_text_pick, picks }
    };
    if (sorts(shape, variant))
        sorter(shape)->list_files(variant, shape, files);
    else
        memcpy(files, first, sizeof first);
    memcpy(&files[RILL_MAX_KERNEL_FILES - COUNT_OF(last)], last, sizeof last);
}

static uint64_t level_size(uint64_t length, uint32_t bits)
{
    return rill_divide_up(length, UINT64_C(1) << bits);
}

static void plan_tournament(const rill_shape *shape, const rill_request *request, uint32_t resident,
                            rill_plan *out)
{
    const uint64_t threads = out->variant->threads, warps = threads / RILL_WARP_SIZE,
                   candidates = most_candidates(out->variant->threads);
    const uint64_t length = request->longest_segment,
                   rows = shape->segments ? request->other_count : 1;
    const uint32_t most_bits =
        (uint32_t)rill_min(rill_log2(candidates / rill_max(request->k, 1)), MOST_FAN_BITS);
    uint32_t fan_bits = most_bits, levels = 0;
    while (level_size(length, fan_bits * levels) > candidates)
        levels++;
    // Smaller groups are quicker to pick from, until the highest level outgrows what lies under k.
    while (fan_bits > USUAL_FAN_BITS && length >> (fan_bits - 1) * levels < request->k
                                                                                << (fan_bits - 1))
        fan_bits--;
    out->head.tournament.fan_bits = (uint16_t)fan_bits;
    out->head.tournament.levels = (uint16_t)levels;
    const uint32_t climbs =
        shape->is.unordered && fan_bits < RL_LEAST_CLIMB_BITS ? (levels + 1) / 2 : levels;
    const uint64_t pieces =
        rill_divide_up(request->count * comparand_of(shape).size, CLIMBED_BYTES);
    out->launches[RILL_CLIMB_KERNEL] = (rill_launches){
        rill_grid(out, rill_max(rill_divide_up(pieces, warps), rill_min(pieces, resident / 2)),
                  resident),
        climbs
    };
    out->launches[RILL_PICK_KERNEL] = (rill_launches){ rill_grid(out, rows, resident), 1 };
    // A row that the input cuts short still has the nodes of a whole one.
    const uint64_t least_fan = 1U << rill_min(most_bits, USUAL_FAN_BITS), rounding = 32;
    const uint64_t row_nodes = request->count / (least_fan - 1) +
                               (request->count / candidates + 1) * rounding / 8 + rounding;
    const uint64_t nodes = request->count > candidates ? row_nodes * (rows > 1 ? 2 : 1) : 0;
    out->head.scratch_offsets[0] = rill_add_scratch(out, nodes * comparand_of(shape).size);
}

static void plan(const rill_shape *shape, const rill_request *request, uint32_t resident,
                 rill_plan *out)
{
    const uint64_t most = most_picked(shape, out->variant->threads);
    if (most > 0 && request->k <= most)
        plan_tournament(shape, request, resident, out);
    else
        sorter(shape)->plan(shape, request, resident, out);
}

const rill_planner rill_top_k_planner = { "top_k",    tune, fit,
                                          list_files, plan, &rill_rank_sort_planner };
