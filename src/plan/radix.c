// Plans sorts by key value of large inputs. kernels/radix_state.h describes the method.
#include "src/plan/sort.h"

#include "kernels/radix_state.h"

static uint32_t digit_bits(const rill_variant *variant)
{
    return (uint32_t)rill_min(rill_log2(variant->threads), RL_MAX_DIGIT_BITS);
}

// Follows rl_tile_shared in kernels/tile_by_bits.h, which checks the sum. The other kernels need
// less.
void rill_fit_bit_tiles(const rill_shape *shape, rill_variant *variant)
{
    const uint64_t tile = rill_merge_tile(variant), warps = variant->threads / RILL_WARP_SIZE;
    const uint64_t bins = (uint64_t)variant->threads * (variant->items + 1),
                   word = sizeof(uint64_t);
    rill_layout shared = { 0, 0 };
    rill_reserve(&shared, tile * shape->key.size, shape->key.alignment);
    rill_reserve(&shared, tile * shape->value.size, shape->value.alignment);
    rill_reserve(&shared, (tile + bins) * sizeof(uint32_t), word);
    rill_reserve(&shared, warps * ((sizeof(uint16_t) << digit_bits(variant)) + 3 * word), word);
    variant->shared_bytes = (uint32_t)rill_round_up(shared.size, shared.alignment);
    const uint64_t words = rill_divide_up(shape->key.size, 4) + 1;
    variant->registers = (uint32_t)rill_min(30 + (variant->items | 1) * words, 255);
}

// The first level's range is a guess, and each later one takes a digit off the true range.
static uint32_t levels_for(const rill_variant *variant, uint32_t bits)
{
    return 1 + (uint32_t)rill_divide_up(bits, digit_bits(variant));
}

static void add_lists(const rill_shape *shape, uint64_t count, rill_plan *out)
{
    const rill_variant *variant = out->variant;
    const uint64_t tiles = rill_divide_up(count, rill_merge_tile(variant));
    const uint64_t radix = UINT64_C(1) << digit_bits(variant),
                   levels = levels_for(variant, shape->key_bits);
    // Segments are larger than a tile and have keys of their own, and each may end in a short
    // chunk.
    const uint64_t distinct = UINT64_C(1) << rill_min(shape->key_bits, 40);
    const uint64_t segments = 1 + rill_min(tiles, distinct / 2);
    const uint64_t chunks = rill_min(tiles, RL_CHUNK_TARGET) + segments;
    // A job is half of a set of buckets larger than a tile, or else is a chunk of equal keys.
    const uint64_t jobs =
        rill_min(levels * (tiles * digit_bits(variant) + segments), distinct) + levels * chunks;
    const uint64_t halves[] = { segments * sizeof(rl_segment), chunks * sizeof(uint32_t),
                                rill_divide_up(chunks, RL_GROUP_CHUNKS) * radix *
                                    sizeof(uint64_t) };
    uint64_t *offsets = out->head.scratch_offsets;
    offsets[RL_RADIX_CONTROL] = rill_add_scratch(out, sizeof(rl_radix_control));
    for (size_t k = 0; k < COUNT_OF(halves); k++)
        offsets[RL_RADIX_SEGMENTS + k] = rill_add_scratch(out, 2 * halves[k]);
    offsets[RL_RADIX_COUNTS] = rill_add_scratch(out, chunks * radix * sizeof(uint32_t));
    offsets[RL_RADIX_JOBS] = rill_add_scratch(out, jobs * sizeof(rl_job));
    if (variant->streams)
        offsets[RL_RADIX_TILES] =
            rill_add_scratch(out, (tiles + segments) * (sizeof(rl_tile_plan) + 5 * radix));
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
    if (out->variant->streams)
        out->launches[RILL_PLACE_KERNEL] = out->launches[RILL_MOVE_KERNEL];
    out->launches[RILL_FINISH_KERNEL] =
        (rill_launches){ rill_grid(out, 2 * (uint64_t)blocks, resident), 1 };
}
