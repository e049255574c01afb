// The `rill` command.
#include "tool/description.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: rill emit [--architecture N] DESCRIPTION SOURCE.cu HEADER.h\n\n"
    "Writes the described operation as CUDA source, which kernels launch by dynamic parallelism.\n"
    "N is 90 for sm_90, and so on. It replaces the description's `architecture`.\n";

enum {
    BAD_USAGE = 2
};

static bool is_same_file(const char *a, const char *b)
{
    struct stat x, y;
    return strcmp(a, b) == 0 || (stat(a, &x) == 0 && stat(b, &y) == 0 && S_ISREG(x.st_mode) &&
                                 x.st_dev == y.st_dev && x.st_ino == y.st_ino);
}

static void write_file(const char *path, char *text)
{
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) == EOF || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
    free(text);
}

static void emit(const char *file, uint32_t architecture, const char *source, const char *header)
{
    if (is_same_file(file, source) || is_same_file(file, header) || is_same_file(source, header))
        errx(BAD_USAGE, "the description, the source and the header must be three files");
    const description read = read_description(file);
    const heading *head = &read.heading;
    const rill_env env = {
        .determinism = head->determinism,
        .target = { RILL_COMPILE_ONLY, architecture ? architecture : head->architecture,
                    head->multiprocessors, 0 },
    };
    const rill_emit_desc desc = { head->name, read.has_bit_range ? &head->bit_range : NULL,
                                  read.axes };
    rill_op *op = NULL;
    rill_emitted text;
    rill_error error;
    if (read.primitive->create(read.desc, &env, &op, &error) != RILL_OK ||
        rill_op_emit(op, &desc, &text, &error) != RILL_OK)
        errx(EXIT_FAILURE, "%s: %s", file, error.message);
    rill_op_destroy(op);
    write_file(source, text.source);
    write_file(header, text.header);
}

int main(int argc, char **argv)
{
    if (argc >= 2 && argc <= 3 && strcmp(argv[argc - 1], "--help") == 0)
        return fputs(usage, stdout) == EOF;
    const bool has_architecture = argc == 7 && strcmp(argv[2], "--architecture") == 0;
    if ((argc != 5 && !has_architecture) || strcmp(argv[1], "emit") != 0) {
        fputs(usage, stderr);
        return BAD_USAGE;
    }
    char *end = NULL;
    const unsigned long architecture = has_architecture ? strtoul(argv[3], &end, 10) : 0;
    if (has_architecture && (*end || architecture == 0 || architecture > UINT32_MAX))
        errx(BAD_USAGE, "--architecture is \"%s\", expected a number such as 90", argv[3]);
    emit(argv[argc - 3], (uint32_t)architecture, argv[argc - 2], argv[argc - 1]);
    return EXIT_SUCCESS;
}
