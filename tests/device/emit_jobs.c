// usage: emit-jobs SOURCE.cu HEADER.h
// Part of the tests' build: writes every emitted job into one unit.
#include "../support/forms.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static void emit(size_t index, FILE *source, FILE *header)
{
    const job j = emitted_job(index);
    const rill_env env = { .determinism = RILL_NOT_GUARANTEED,
                           .target = { .kind = RILL_COMPILE_ONLY, .architecture = ARCHITECTURE } };
    char name[32];
    (void)snprintf(name, sizeof name, "job_%zu", index);
    const rill_axes *axes = j.primitive == AXIS_REDUCE ? &emitted_axes : NULL;
    rill_op *op = NULL;
    rill_emitted text;
    rill_error error;
    if (job_create(&j, &env, &op, &error) != RILL_OK ||
        rill_op_emit(op, &(rill_emit_desc){ .name = name, .axes = axes }, &text, &error) != RILL_OK)
        errx(EXIT_FAILURE, "%s: %s", j.name, error.message);
    fputs(text.source, source);
    fputs(text.header, header);
    free(text.source);
    free(text.header);
    rill_op_destroy(op);
}

int main(int argc, char **argv)
{
    const size_t count = EMITS ? EMITTED_JOBS : 0;
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: emit-jobs SOURCE.cu HEADER.h");
    FILE *source = fopen(argv[1], "w"), *header = fopen(argv[2], "w");
    if (!source || !header)
        err(EXIT_FAILURE, "%s", argv[source ? 2 : 1]);
    for (size_t k = 0; k != count; k++)
        emit(k, source, header);
    fputs("#define EACH_EMITTED_JOB(X)", header);
    for (size_t k = 0; k != count; k++)
        fprintf(header, " X(%zu)", k);
    fputc('\n', header);
    if (ferror(source) || ferror(header) || fclose(source) != 0 || fclose(header) != 0)
        err(EXIT_FAILURE, "writing");
    return EXIT_SUCCESS;
}
