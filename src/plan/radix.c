// Plans sorts by key value of large inputs. kernels/radix_state.h describes the method.
#include "src/plan/sort.h"

#include "kernels/radix_state.h"
#include <stdlib.h> //EXP

// These follow the kernels' shared structs, which check the sums.
static uint64_t shared_to_move(const rill_shape *shape, const rill_variant *variant)
{
    const uint64_t tile = rill_merge_tile(variant), warps = variant->threads / RILL_WARP_SIZE;
    const uint64_t radix = UINT64_C(1) << variant->fan_bits;
    rill_layout shared = { 0, 0 };
    rill_reserve(&shared, tile * shape->key.size, shape->key.alignment);
    rill_reserve(&shared, tile * shape->value.size, shape->value.alignment);
    rill_reserve(&shared,
                 (radix + 1) * sizeof(uint64_t) + (warps * (radix + 2) + 1) * sizeof(uint32_t),
                 sizeof(uint64_t));
    return shared.size;
}

static uint64_t shared_to_rank(const rill_shape *shape, const rill_variant *variant)
{
    const uint64_t bins = (uint64_t)variant->threads * (variant->items + 1);
    return rill_merge_tile(variant) * (shape->key_bits > 32 ? 8 : 4) +
           (bins + variant->threads / RILL_WARP_SIZE) * sizeof(uint32_t);
}

void rill_fit_radix(const rill_shape *shape, rill_variant *variant)
{
    const uint64_t words = rill_divide_up(shape->key.size, 4) + 1;
    variant->fan_bits = (uint32_t)rill_min(rill_log2(variant->threads), RL_MAX_DIGIT_BITS);
    variant->shared_bytes = (uint32_t)rill_round_up(
        rill_max(variant->shared_bytes,
                 rill_max(shared_to_move(shape, variant), shared_to_rank(shape, variant))),
        16);
    variant->registers =
        (uint32_t)rill_min(29 + (variant->items | 1) * words + (shape->value.size ? 16 : 0), 255);
    if (getenv("REG"))
        variant->registers = atoi(getenv("REG")); // EXP
    variant->kernels[RILL_SURVEY_KERNEL] = variant->kernels[RILL_FINISH_KERNEL] = RILL_TILE_KERNEL;
}

// The first level's range is a guess, and each later one takes a digit off the true range.
static uint32_t levels_for(const rill_variant *variant, uint32_t bits)
{
    return 1 + (uint32_t)rill_divide_up(bits, variant->fan_bits);
}

static void add_lists(const rill_shape *shape, uint64_t count, rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const uint64_t tiles = rill_divide_up(count, rill_merge_tile(variant));
    const uint64_t radix = UINT64_C(1) << variant->fan_bits,
                   levels = levels_for(variant, shape->key_bits);
    // Segments are larger than a tile and part their keys' range, and each may end in a short
    // chunk.
    const uint64_t segments =
        1 + rill_min(tiles, UINT64_C(1) << rill_min((levels - 1) * variant->fan_bits, 40));
    const uint64_t chunks = rill_min(tiles, RL_CHUNK_TARGET) + segments;
    // Each job is half of a set of buckets larger than a tile, or is no more than a chunk of equal
    // keys.
    const uint64_t jobs =
        levels * (rill_min(tiles * variant->fan_bits, segments * radix) + segments + chunks);
    const uint64_t halves[] = { segments * sizeof(rl_segment), chunks * sizeof(uint32_t),
                                rill_divide_up(chunks, RL_GROUP_CHUNKS) * radix *
                                    sizeof(uint64_t) };
    uint64_t *offsets = out->head.scratch_offsets;
    offsets[RL_RADIX_CONTROL] = rill_add_scratch(out, sizeof(rl_radix_control));
    for (size_t k = 0; k < COUNT_OF(halves); k++)
        offsets[RL_RADIX_SEGMENTS + k] = rill_add_scratch(out, 2 * halves[k]);
    offsets[RL_RADIX_COUNTS] = rill_add_scratch(out, chunks * radix * sizeof(uint32_t));
    offsets[RL_RADIX_JOBS] = rill_add_scratch(out, jobs * sizeof(rl_job));
    out->head.max_chunks = (uint32_t)chunks;
}

void rill_plan_radix(const rill_shape *shape, const rill_request *request, uint32_t resident,
                     rill_plan *out)
{
    const uint32_t blocks =
        rill_grid(out, rill_divide_up(request->count, rill_merge_tile(out->variant)), resident);
    const uint32_t levels = levels_for(out->variant, request->bits);
    add_lists(shape, request->count, out);
    out->launches[RILL_MAIN_KERNEL] = (rill_launches){ 1, 1 };
    out->launches[RILL_SURVEY_KERNEL] = out->launches[RILL_MOVE_KERNEL] =
        (rill_launches){ blocks, levels };
    out->launches[RILL_FINISH_KERNEL] =
        (rill_launches){ rill_grid(out, 2 * (uint64_t)blocks, resident), 1 };
}
