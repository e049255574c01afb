#include "tool/tune/store.h"

#include "env/file.h"

#include <err.h>
#include <limits.h>

rill_table read_stored(const char *path)
{
    rill_table table;
    rill_error error;
    if (rill_read_table(path, &table, &error) != RILL_OK)
        errx(EXIT_FAILURE,
             "%s\nThe file is unchanged. Mend or move it, or name another with --output.",
             error.message);
    return table;
}

// Keeps a symbolic link, and the mode that lets others read a shared table.
static void replace(const char *path, char *text)
{
    char resolved[PATH_MAX];
    struct stat before;
    const bool exists = realpath(path, resolved) && stat(resolved, &before) == 0;
    if (!rill_publish_file(exists ? resolved : path, &(rill_bytes){ text, strlen(text) }, 1) ||
        (exists && chmod(resolved, before.st_mode & ACCESSPERMS) != 0))
        err(EXIT_FAILURE, "%s", path);
}

void store(const char *path, const rill_table_entry *entry)
{
    rill_table table = read_stored(path);
    rill_error error;
    char *text = NULL;
    if ((entry && rill_put_entry(&table, entry, &error) != RILL_OK) ||
        rill_print_table(&table, &text, &error) != RILL_OK)
        errx(EXIT_FAILURE, "%s", error.message);
    replace(path, text);
    free(text);
    free(table.items);
}
