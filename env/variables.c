#include "env/variables.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static rill_switches switches;

const char *rill_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

bool rill_is_on(const char *name)
{
    const char *value = rill_variable(name);
    return value && strcmp(value, "0") != 0;
}

bool rill_find_place(const rill_place *place, char path[PATH_MAX])
{
    const char *own = secure_getenv(place->variable), *xdg = rill_variable(place->xdg_variable);
    const char *home = rill_variable("HOME");
    int length = PATH_MAX;
    if (own)
        length = snprintf(path, PATH_MAX, "%s", own);
    else if (xdg && *xdg == '/') // XDG's rules void a relative path.
        length = snprintf(path, PATH_MAX, "%s/%s", xdg, place->name);
    else if (home)
        length = snprintf(path, PATH_MAX, "%s/%s/%s", home, place->in_home, place->name);
    if (length >= PATH_MAX)
        path[0] = '\0';
    return own != NULL;
}

static void read_switches(void)
{
    switches = (rill_switches){ rill_is_on("RILL_LOG"), rill_is_on("RILL_CHECK_POINTERS") };
}

rill_switches rill_get_switches(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_switches);
    return switches;
}
