#include "src/tune/tables.h"

#include "embedded.h"
#include "env/fail.h"
#include "env/trace.h"
#include "env/variables.h"

#include <pthread.h>
#include <stdatomic.h>

static rill_stored_tables stored;

static rill_status load(rill_error *err)
{
    const rill_status status =
        rill_parse_table(rill_text_sm_90.data, rill_text_sm_90.size, &stored.shipped, err);
    if (status != RILL_OK)
        return rill_blame("the shipped tuning table", status, err);
    const rill_place place = { "RILL_TUNING", "XDG_CONFIG_HOME", ".config", "rill/tuning.table" };
    stored.is_named = rill_find_place(&place, stored.path);
    stored.fault.status = RILL_OK;
    if (*stored.path &&
        rill_read_table(stored.path, &stored.user, &stored.fault) == RILL_OUT_OF_MEMORY) {
        free(stored.shipped.items);
        return rill_no_host_memory(err);
    }
    // No table is needed for a right result, and one from a later rill must not stop this one.
    if (stored.fault.status != RILL_OK)
        rill_log("ignoring the tuning table %s", stored.fault.message);
    else if (stored.user.count > 0)
        rill_log("the tuning table %s has %zu entries", stored.path, stored.user.count);
    return RILL_OK;
}

rill_status rill_load_tables(const rill_stored_tables **out, rill_error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static atomic_bool is_loaded;
    rill_status status = RILL_OK;
    if (!is_loaded) {
        pthread_mutex_lock(&lock);
        status = is_loaded ? RILL_OK : load(err);
        is_loaded = status == RILL_OK;
        pthread_mutex_unlock(&lock);
    }
    *out = &stored;
    return status;
}

rill_status rill_tables_for(rill_target_kind target, rill_tables *out, rill_error *err)
{
    const rill_stored_tables *all = NULL;
    const rill_status status = rill_load_tables(&all, err);
    if (status != RILL_OK)
        return status;
    // What is built ahead of time must match where it runs, whatever is in either home folder.
    const bool is_local = target == RILL_CUDA && !rill_is_on("RILL_CACHE_ONLY");
    *out = (rill_tables){ all->is_named || is_local ? all->user : (rill_table){ 0 }, all->shipped };
    return RILL_OK;
}
