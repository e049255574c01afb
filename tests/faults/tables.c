// Tuning tables when the host's memory is short.
#include "../support/files.h"
#include "../support/harness.h"
#include "sweep.h"

#include "src/tune/tables.h"

#define STORED_TABLE TABLES_FOLDER "/version-1.table"

static rill_status rewrite(world *w, rill_error *err)
{
    rill_table table;
    rill_status status = rill_read_table(STORED_TABLE, &table, err);
    if (status == RILL_OK)
        status = rill_print_table(&table, &w->drawing, err);
    free(table.items);
    return status;
}

static void verify_rewritten(world *w, const char *label)
{
    cr_expect(strstr(w->drawing, "sm_80 scan") && strstr(w->drawing, "sm_90 top_k"), "%s", label);
}

CPU_TEST(faults, in_rewriting_a_tuning_table)
{
    sweep(&(story){ "rewriting a table", NULL, { rewrite }, .verify = verify_rewritten });
}

// Or the process would go without the user's table for good.
CPU_TEST(faults, in_loading_the_tuning_tables_are_not_final)
{
    set_variable("RILL_TUNING", STORED_TABLE);
    const rill_stored_tables *tables = NULL;
    long failures = 0;
    for (bool was_struck = true; was_struck; failures += was_struck) {
        fault planned = { HOST_MEMORY, .spared = failures };
        watch(&planned);
        const rill_status status = rill_load_tables(&tables, last_error());
        watch(NULL);
        was_struck = planned.struck;
        cr_assert(was_struck ? status == RILL_OUT_OF_MEMORY && !find_leak() : status == RILL_OK);
    }
    cr_expect(failures > 1 && tables->user.count == 6);
}
