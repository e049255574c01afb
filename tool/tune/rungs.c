#include "tool/tune/rungs.h"

#include "src/tune/key.h"

#include <math.h>

enum {
    FEWEST_ITEMS = 200,
    MOST_ON_CPU = 3000,
    MOST_ON_GPU = 1 << 28,
    L2_CACHES_OF_INPUT = 6,
    SPARE_SCRATCH_BYTES = 256 << 10,
    INPUT_PER_SPARE_BYTE = 50
};

static const uint64_t large_input_bytes = UINT64_C(2) << 30;
static const rill_tables no_tables;

uint64_t input_bytes(const rung *self, uint64_t count)
{
    return count * (self->shape.key.size + self->shape.value.size);
}

static rill_tiling tiling_of(const rill_variant *variant)
{
    return (rill_tiling){ variant->threads, variant->items, variant->policy.tiles.prefetch_kib };
}

// The counts are odd, and evenly spaced on a log scale. False if the rung is out of reach.
static bool place_probes(rung *self, uint64_t above, const workspace *space,
                         const rill_facts *facts)
{
    const uint64_t most = rill_min(space->env.target.kind == RILL_CPU ? MOST_ON_CPU : MOST_ON_GPU,
                                   rill_min(most_items(space, &self->shape), self->key.max_count));
    const uint64_t past_l2 = L2_CACHES_OF_INPUT * facts->l2_bytes / input_bytes(self, 1);
    const double high = 0.995 * (double)rill_min(rill_max(past_l2, 2 * above), most);
    const double low = fmax(1.1 * (double)above, FEWEST_ITEMS);
    for (uint32_t k = 0; k < PROBES; k++)
        self->probes[k] =
            (problem){ (uint64_t)(low * pow(high / low, k / (PROBES - 1.0))) | 1, k % SPREADS };
    return low < high;
}

uint32_t list_rungs(workload work, const workspace *space, const rill_facts *facts,
                    rung out[RILL_MAX_VARIANTS])
{
    rill_shape shape;
    const rill_planner *planner = NULL;
    const rill_stored_tables *stored = NULL;
    rill_variant defaults[RILL_MAX_VARIANTS], shipped[RILL_MAX_VARIANTS];
    const rill_policy no_override = { 0 };
    uint32_t count = 0, listed = 0;
    if (!describe_workload(work, &shape, &planner) || rill_load_tables(&stored, NULL) != RILL_OK ||
        rill_choose_variants(&shape, planner, &no_override, &no_tables, facts, defaults, &count,
                             NULL) != RILL_OK ||
        rill_choose_variants(&shape, planner, &no_override,
                             &(rill_tables){ .shipped = stored->shipped }, facts, shipped, &count,
                             NULL) != RILL_OK ||
        defaults->policy.algorithm != RILL_TILES)
        return 0;
    for (uint32_t k = 0; k < count; k++) {
        shape.max_count = defaults[k].max_count;
        out[listed] = (rung){ work,
                              shape,
                              planner,
                              rill_key_of_rung(&shape, facts->architecture, shape.max_count),
                              tiling_of(&defaults[k]),
                              .shipped = tiling_of(&shipped[k]) };
        listed += place_probes(&out[listed], k > 0 ? defaults[k - 1].max_count : 0, space, facts);
    }
    return listed;
}

static bool plan_with(const rung *self, const rill_facts *facts, rill_tiling tiling, uint64_t count,
                      rill_plan_info *out)
{
    const rill_policy policy = rill_policy_of(tiling);
    rill_variant variants[RILL_MAX_VARIANTS];
    uint32_t variant_count = 0;
    if (rill_choose_variants(&self->shape, self->planner, &policy, &no_tables, facts, variants,
                             &variant_count, NULL) != RILL_OK)
        return false;
    const rill_request request = rill_largest_request(&self->shape, count);
    rill_plan plan;
    rill_make_plan(&self->shape, variants, facts, &request, &plan);
    rill_explain_plan(&self->shape, &plan, out);
    return true;
}

bool is_worth_trying(const rung *self, const rill_facts *facts, rill_tiling tiling)
{
    const uint64_t large = rill_min(large_input_bytes / input_bytes(self, 1), MOST_ON_GPU);
    const uint64_t count = rill_min(self->key.max_count, large);
    rill_plan_info usual, tried;
    // A zero would mean the default, under another name.
    if (tiling.items == 0 || !plan_with(self, facts, self->by_default, count, &usual) ||
        !plan_with(self, facts, tiling, count, &tried))
        return false;
    const uint64_t spare = SPARE_SCRATCH_BYTES + input_bytes(self, count) / INPUT_PER_SPARE_BYTE;
    return tried.scratch_bytes <= usual.scratch_bytes + spare &&
           (count == self->key.max_count || tried.launches <= usual.launches);
}
