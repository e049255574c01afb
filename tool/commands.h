// What the `rill` command does. Each of these ends the process if it fails.
#ifndef RILL_TOOL_COMMANDS_H
#define RILL_TOOL_COMMANDS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    BAD_USAGE = 2
};

// An `architecture` of 0 means the description's own.
void emit(const char *file, uint32_t architecture, const char *source, const char *header);

void print_info(void);

void summarise_cache(void);
void list_cache(void);
void clear_cache(void);

// `architectures` ends in 0, and `files` in NULL.
void fill_cache(const char *folder, const uint32_t *architectures, char *const *files);

typedef struct {
    const char *output;         // NULL means the user's table.
    const uint32_t *item_bytes; // Ends in 0. If it is empty, the usual sizes.
    char *const *primitives;    // Ends in NULL. If it is empty, all.
    uint32_t seconds, jobs;     // 0 means the default.
    bool on_cpu;
} tuning_options;

// Returns whether every candidate gave the right answer.
bool tune(const tuning_options *options);

#endif
