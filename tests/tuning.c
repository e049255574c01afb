// Tuning tables: their text, which of them applies, and what an entry does.
#include "support/files.h"
#include "support/harness.h"

#include "env/file.h"
#include "src/run/op.h"

#include <string.h>

#define TITLE "rill-tuning 1\n"
#define STORED_TABLE TABLES_FOLDER "/version-1.table"

static rill_table parsed(const char *text)
{
    rill_table table;
    REQUIRE_OK(rill_parse_table(text, strlen(text), &table, last_error()));
    defer(free, table.items);
    return table;
}

static const char *printed(rill_table table)
{
    char *text = NULL;
    REQUIRE_OK(rill_print_table(&table, &text, last_error()));
    defer(free, text);
    return text;
}

static const char *written(const char *path, const char *text)
{
    cr_assert(rill_publish_file(path, &(rill_bytes){ (char *)text, strlen(text) }, 1));
    return path;
}

static void use_table(const char *text)
{
    set_variable("RILL_TUNING", written(scoped_text("%s/table", scoped_folder()), text));
}

static job integer_scan(void)
{
    return with_policy(typed_job(INCLUSIVE_SCAN, NULL, RILL_U32), tuned);
}

static const char *tiling_text(rill_policy policy)
{
    return scoped_text("%u %u %d", policy.tiles.threads, policy.tiles.items,
                       policy.tiles.prefetch_kib);
}

static const char *tiling_at(job j, u64 count)
{
    j.options.max_count = count;
    return tiling_text(plan_of(scoped_op(&j, test_env()), count).policy);
}

static const rill_shape *shape_of(job j)
{
    j.options.max_count = 1;
    return &scoped_op(&j, test_env())->program->shape;
}

// Of an integer scan's rung for `count`, without compiling it.
static const char *chosen(const rill_facts *facts, const char *user, const char *shipped, u64 count)
{
    rill_shape shape = *shape_of(integer_scan());
    shape.max_count = count;
    const rill_tables tables = { parsed(scoped_text(TITLE "%s", user)),
                                 parsed(scoped_text(TITLE "%s", shipped)) };
    rill_variant variants[RILL_MAX_VARIANTS];
    u32 rungs = 0;
    REQUIRE_OK(rill_choose_variants(&shape, &rill_prefix_planner, &tuned, &tables, facts, variants,
                                    &rungs, last_error()));
    return tiling_text(variants[rungs - 1].policy);
}

static rill_facts test_facts(void)
{
    rill_facts facts;
    REQUIRE_OK(rill_env_facts(test_env(), &facts, last_error()));
    return facts;
}

CPU_TEST(tuning, a_stored_table_of_version_1_still_applies)
{
    set_variable("RILL_TUNING", STORED_TABLE);
    cr_expect_str_eq(tiling_at(integer_scan(), 1000), "64 2 -1");
    cr_expect_str_eq(tiling_at(integer_scan(), 1 << 30), "128 16 4608");
    const job pairs = typed_job(SORT_PAIRS, RILL_U32, RILL_U32);
    cr_expect_str_eq(tiling_at(with_policy(pairs, tuned), 20000), "128 8 -1");
    const job top = { TOP_K, .key = RILL_F32, .index = RILL_U32, .max_k = 20 };
    cr_expect_str_eq(tiling_at(top, 1000), "256 1 -1");
}

CPU_TEST(tuning, text_as_editors_save_it_reads_alike)
{
    static const char *const texts[] = {
        "\xef\xbb\xbfrill-tuning 1\r\nsm_90 scan 0 4 100 64 2 -1\r\nsm_80 sort 8 0 5 0 0 0\r\n",
        "rill-tuning 1\rsm_90 scan 0 4 100 64 2 -1\rsm_80 sort 8 0 5 0 0 0",
        "# Mine.\n\n rill-tuning\t1 \nsm_80\tsort 8 0 5 0 0 0# Odd.\n  sm_90 scan 0 4 100 64 2 "
        "-1\n\n",
    };
    const char *plain =
        printed(parsed(TITLE "sm_90 scan 0 4 100 64 2 -1\nsm_80 sort 8 0 5 0 0 0\n"));
    cr_expect(parsed(plain).count == 2 && parsed("").count == 0);
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        cr_expect_str_eq(printed(parsed(texts[k])), plain);
}

CPU_TEST(tuning, damage_is_named_with_its_line)
{
    const char *const cases[][2] = {
        { "sm_90 scan 0 4 100 64 2 -1", "line 1: expected \"rill-tuning 1\"" },
        { "rill-tuning 2 with news\n?", "line 1: the table's version is 2" },
        { "rill-tuning 1 sm_90", "nothing after the version" },
        { TITLE "\r\nsm_90 scan 0 4 100 64", "line 3: the entry has too few columns" },
        { TITLE "sm_90 scan 0 4 100 64 2 -1 7", "too many columns" },
        { TITLE "90 scan 0 4 100 64 2 -1", "gpu is \"90\", expected sm_1" },
        { TITLE "sm_90 scan 0 4 1e6 64 2 -1", "up_to is \"1e6\"" },
        { TITLE "sm_90 scan 0 4 100 4294967360 2 -1", "threads is \"4294967360\"" },
        { TITLE "sm_90 scan 0 4 100 64 -2 -1", "items is \"-2\"" },
        { TITLE "sm_90 a 0 4 1 0 0 0\nsm_90 a 0 4 1 64 0 0", "line 3: an earlier line" },
        { scoped_text(TITLE "sm_90 %064d 0 4 1 0 0 0", 0), "the form is longer" },
        { scoped_text(TITLE "%0256d", 0), "the line is longer" },
    };
    rill_table table;
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        expect_refusal(rill_parse_table(cases[k][0], strlen(cases[k][0]), &table, last_error()),
                       RILL_INVALID_ARGUMENT, cases[k][1]);
        cr_expect(table.count == 0);
    }
    expect_refusal(rill_parse_table("\xff\xfer\0", 4, &table, last_error()), RILL_INVALID_ARGUMENT,
                   "UTF-8");
    expect_refusal(rill_read_table(scoped_folder(), &table, last_error()), RILL_INVALID_ARGUMENT,
                   "a plain file");
}

CPU_TEST(tuning, a_damaged_table_is_ignored_whole)
{
    use_table(TITLE "sm_90 scan+any_order 0 4 131072 32 1 -1\nsm_90 sc");
    cr_expect_str_neq(tiling_at(integer_scan(), 1000), "32 1 -1");
}

CPU_TEST(tuning, the_users_entry_beats_the_shipped_one)
{
    const rill_facts facts = test_facts();
    const char *shipped = "sm_90 scan+any_order 0 4 131072 64 8 -1";
    cr_expect_str_eq(chosen(&facts, "", shipped, 1000), "64 8 -1");
    cr_expect_str_eq(chosen(&facts, "sm_90 scan+any_order 0 4 131072 32 1 5", shipped, 1000),
                     "32 1 5");
    cr_expect_str_eq(chosen(&facts, "sm_90 scan+any_order 0 4 131072 0 0 0", shipped, 1000),
                     chosen(&facts, "", "", 1000));
}

CPU_TEST(tuning, entries_for_other_things_or_that_do_not_fit_leave_the_default)
{
    static const char *const entries[] = {
        "sm_80 scan+any_order 0 4 131072 32 1 -1",
        "sm_90 scan 0 4 131072 32 1 -1",
        "sm_90 scan+any_order+gone 0 4 131072 32 1 -1",
        "sm_90 scan+any_order 4 4 131072 32 1 -1",
        "sm_90 scan+any_order 0 8 131072 32 1 -1",
        "sm_90 scan+any_order 0 4 131071 32 1 -1",
        "sm_90 scan+any_order 0 4 524288 32 1 -1",
        "sm_90 scan+any_order 0 4 131072 48 1 -1",
        "sm_90 scan+any_order 0 4 131072 32 64 -1",
        "sm_90 scan+any_order 0 4 131072 1024 32 -1",
    };
    rill_facts facts = test_facts();
    facts.shared_bytes_per_block = 64 << 10;
    for (size_t k = 0; k < COUNT_OF(entries); k++)
        cr_expect_str_eq(chosen(&facts, entries[k], "", 1000), chosen(&facts, "", "", 1000), "%s",
                         entries[k]);
}

CPU_TEST(tuning, an_override_leaves_the_table_out)
{
    use_table(TITLE "sm_90 scan+any_order 0 4 131072 32 1 7");
    cr_expect_str_eq(
        tiling_at(with_policy(integer_scan(), (rill_policy){ .tiles = { 64, 4 } }), 1000),
        "64 4 -1");
}

CPU_TEST(tuning, the_default_prefetch_follows_the_l2_cache)
{
    rill_facts facts = test_facts();
    cr_expect_str_eq(strrchr(chosen(&facts, "", "", 1 << 30), ' '), " 9216");
    facts.l2_bytes /= 8;
    cr_expect_str_eq(strrchr(chosen(&facts, "", "", 1 << 30), ' '), " 1152");
}

static size_t user_entries(rill_target_kind target)
{
    rill_tables tables;
    REQUIRE_OK(rill_tables_for(target, &tables, last_error()));
    return tables.user.count;
}

CPU_TEST(tuning, the_table_at_home_serves_only_a_gpu_that_may_compile)
{
    const char *home = scoped_folder();
    written(scoped_text("%s/.config/rill/tuning.table", home), TITLE "sm_90 scan 0 4 1 0 0 0");
    set_variable("HOME", home);
    set_variable("XDG_CONFIG_HOME", NULL);
    set_variable("RILL_TUNING", NULL);
    cr_expect(user_entries(RILL_CUDA) == 1);
    cr_expect(user_entries(RILL_CPU) == 0 && user_entries(RILL_COMPILE_ONLY) == 0);
    set_variable("RILL_CACHE_ONLY", "1");
    cr_expect(user_entries(RILL_CUDA) == 0);
}

CPU_TEST(tuning, a_named_table_serves_a_cache_that_is_filled_ahead)
{
    set_variable("RILL_TUNING", STORED_TABLE);
    set_variable("RILL_CACHE_ONLY", "1");
    cr_expect(user_entries(RILL_COMPILE_ONLY) == 6 && user_entries(RILL_CUDA) == 6);
}

PATH_TEST(tuning, no_entry_changes_a_bit)
{
    const u32 gpu = test_facts().architecture;
    use_table(scoped_text(TITLE "sm_%u scan 0 4 131072 32 2 1\nsm_%u sort+bits 4 4 1536 64 1 -1",
                          gpu, gpu));
    const job jobs[] = { typed_job(INCLUSIVE_SCAN, NULL, RILL_F32),
                         typed_job(SORT_PAIRS, RILL_F32, RILL_U32) };
    for (size_t k = 0; k < COUNT_OF(jobs); k++) {
        job j = with_policy(jobs[k], tuned);
        j.options.max_count = 1536;
        subject *s = build_for_hopper(j);
        cr_expect(tile_size(s, 1) == 64);
        check_sizes(s, 1536);
    }
}
