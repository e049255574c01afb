// The environment variables that rill reads. A set-user-ID program sees none.
#ifndef RILL_ENV_VARIABLES_H
#define RILL_ENV_VARIABLES_H

#include <limits.h>
#include <stdbool.h>

// NULL if it is unset or empty.
const char *rill_variable(const char *name);

// A switch is off if it is unset, empty or 0.
bool rill_is_on(const char *name);

// `name` in the folder that XDG's variable gives, which by default is `in_home`.
typedef struct {
    const char *variable; // Gives the whole path instead. An empty one turns the thing off.
    const char *xdg_variable, *in_home, *name;
} rill_place;

// Leaves `path` empty if there is no such place. Returns whether rill's own variable decided.
bool rill_find_place(const rill_place *place, char path[PATH_MAX]);

// Switches that launches ask about, and that are therefore read only once.
typedef struct {
    bool logs, checks_pointers;
} rill_switches;

rill_switches rill_get_switches(void);

#endif
