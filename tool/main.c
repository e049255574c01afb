// The `rill` command's arguments.
#include "tool/commands.h"

#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: rill info\n"
    "       rill cache [list]\n"
    "       rill cache clear\n"
    "       rill cache fill --architecture N[,N...] FOLDER [DESCRIPTION...]\n"
    "       rill emit [--architecture N] DESCRIPTION SOURCE.cu HEADER.h\n"
    "       rill tune [--seconds S] [--bytes B[,B...]] [--jobs J] [--output FILE] [--cpu]\n"
    "                 [PRIMITIVE...]\n\n"
    "info         Shows the versions, the targets, the tuning tables and the cache.\n"
    "cache list   Lists the compiled kernels on disk, the most recently used first.\n"
    "cache clear  Removes them, and leaves any other file alone.\n"
    "cache fill   Compiles the described operations and rill's own graph kernels into FOLDER.\n"
    "emit         Writes the described operation as CUDA source, for dynamic parallelism.\n"
    "tune         Times policies on the GPU for up to S seconds (300), for items of B bytes, with\n"
    "             J compilers (one a core). Saves the best in your table, or in FILE. --cpu tries\n"
    "             the command on the CPU target.\n\n"
    "N is 90 for sm_90, and so on. It replaces a description's `architecture`.\n";

enum {
    MOST_LISTED = 32
};

// The arguments that are still to be read.
static char **next;

static bool take(const char *word)
{
    const bool is_next = *next && strcmp(*next, word) == 0;
    next += is_next;
    return is_next;
}

static void require(bool is_usage_right)
{
    if (is_usage_right)
        return;
    fputs(usage, stderr);
    exit(BAD_USAGE);
}

// Leaves `out`, which is zeroed, as it is if the option is not given.
static bool take_numbers(const char *option, uint32_t *out, size_t most)
{
    if (!take(option))
        return false;
    char *text = *next++, *end = NULL;
    require(text);
    for (size_t count = 0; !end || *end; count++) {
        const unsigned long number = strtoul(end ? end + 1 : text, &end, 10);
        if (count == most || number == 0 || number > UINT32_MAX || (*end && *end != ','))
            errx(BAD_USAGE, "%s is \"%s\", expected a whole number above 0%s", option, text,
                 most > 1 ? ", or several with commas between" : "");
        out[count] = (uint32_t)number;
    }
    return true;
}

static bool run_tune_command(void)
{
    uint32_t item_bytes[MOST_LISTED + 1] = { 0 };
    tuning_options options = { .item_bytes = item_bytes };
    while (*next && **next == '-') {
        if (take("--cpu")) {
            options.on_cpu = true;
        } else if (take("--output")) {
            options.output = *next++;
            require(options.output && *options.output);
        } else {
            require(take_numbers("--seconds", &options.seconds, 1) ||
                    take_numbers("--jobs", &options.jobs, 1) ||
                    (!item_bytes[0] && take_numbers("--bytes", item_bytes, MOST_LISTED)));
        }
    }
    options.primitives = next;
    return tune(&options);
}

static void run_cache_command(void)
{
    if (take("fill")) {
        uint32_t architectures[MOST_LISTED + 1] = { 0 };
        take_numbers("--architecture", architectures, MOST_LISTED);
        require(architectures[0] && next[0] && *next[0]);
        fill_cache(next[0], architectures, next + 1);
        return;
    }
    const bool clears = !take("list") && take("clear");
    require(!*next);
    if (clears)
        clear_cache();
    else
        list_cache();
}

int main(int argc, char **argv)
{
    bool is_sound = true;
    next = argv + 1;
    if (argc >= 2 && strcmp(argv[argc - 1], "--help") == 0) {
        fputs(usage, stdout);
    } else if (take("cache")) {
        run_cache_command();
    } else if (take("tune")) {
        is_sound = run_tune_command();
    } else if (take("emit")) {
        uint32_t architecture = 0;
        take_numbers("--architecture", &architecture, 1);
        require(argv + argc - next == 3);
        emit(next[0], architecture, next[1], next[2]);
    } else {
        require(take("info") && !*next);
        print_info();
    }
    if (fflush(stdout) != 0)
        err(EXIT_FAILURE, "standard output");
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
