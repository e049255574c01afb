// A table's text, and what the planners make of its tilings.
#include "input.h"

#include "src/tune/key.h"
#include "tool/tune/workloads.h"

static char *printed(const rill_table *table)
{
    char *text = NULL;
    REQUIRE(is_accepted(rill_print_table(table, &text, &error)));
    return text;
}

// Few texts would name a rung, so the tiling is given to every rung of some operation.
static void plan_with(const rill_table_entry *entry)
{
    const workload work = { entry->key.key_bytes % WORKLOAD_KINDS,
                            1U << entry->key.value_bytes % 8 };
    const rill_env env = { .target = { RILL_COMPILE_ONLY,
                                       .architecture = entry->key.max_count % 2 ? 75 : 90 } };
    rill_shape shape;
    const rill_planner *planner = NULL;
    rill_facts facts;
    if (!describe_workload(work, &shape, &planner))
        return;
    REQUIRE(is_accepted(rill_env_facts(&env, &facts, &error)));
    rill_rung rungs[RILL_MAX_VARIANTS] = { 0 };
    planner->tune(&shape, rungs);
    rill_tables tables = { 0 };
    for (size_t k = 0; k < COUNT_OF(rungs); k++) {
        const rill_table_entry aimed = {
            rill_key_of_rung(&shape, facts.architecture, rungs[k].max_count), entry->tiling
        };
        REQUIRE(is_accepted(rill_put_entry(&tables.user, &aimed, &error)));
    }
    rill_variant variants[RILL_MAX_VARIANTS];
    uint32_t count = 0;
    REQUIRE(is_accepted(rill_choose_variants(&shape, planner, &(rill_policy){ 0 }, &tables, &facts,
                                             variants, &count, &error)));
    for (uint32_t k = 0; k < count; k++)
        for (uint32_t kernel = 0; kernel < RILL_KERNELS; kernel++)
            REQUIRE(rill_shared_bytes(&variants[k], kernel) <= facts.shared_bytes_per_block);
    free(tables.user.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rill_table table, again;
    if (!is_accepted(rill_parse_table((const char *)data, size, &table, &error)))
        return 0;
    char *text = printed(&table);
    REQUIRE(is_accepted(rill_parse_table(text, strlen(text), &again, &error)));
    REQUIRE(again.count == table.count);
    for (size_t k = 0; k < table.count; k++) {
        const rill_tiling *kept = rill_find_tiling(&again, &table.items[k].key);
        REQUIRE(kept && memcmp(kept, &table.items[k].tiling, sizeof *kept) == 0);
        plan_with(&table.items[k]);
    }
    free(text);
    free(again.items);
    free(table.items);
    return 0;
}
