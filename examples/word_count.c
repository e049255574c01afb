// Counts the lines, words and bytes of files, and finds each one's longest line and most frequent
// words. One graph, sized for the largest file, is replayed for each with its length as a count on
// the device. This file reads and prints; text_graph.c builds the graph.
#include "text_graph.h"

#include <ctype.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

static rill_env env;

static uint64_t size_of(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        err(EXIT_FAILURE, "%s", path);
    if (!S_ISREG(about.st_mode))
        errx(EXIT_FAILURE, "%s: not a regular file", path);
    return (uint64_t)about.st_size;
}

static uint64_t upload(FILE *file, const char *path, const text_graph *graph)
{
    static uint8_t piece[1 << 24];
    uint64_t length = 0;
    for (size_t got = 0; (got = fread(piece, 1, sizeof piece, file)) > 0; length += got) {
        if (got > graph->capacity - length)
            errx(EXIT_FAILURE, "%s: longer than its stated size", path);
        check(rill_copy(&env, graph->text + length, piece, got, &error));
        check(rill_stream_wait(&env, &error));
    }
    if (ferror(file))
        err(EXIT_FAILURE, "%s", path);
    check(rill_copy(&env, graph->text + length, " ", 1, &error));
    return length;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void print_word(FILE *file, const char *path, uint64_t start)
{
    if (fseek(file, (long)start, SEEK_SET) != 0)
        err(EXIT_FAILURE, "%s", path);
    for (int c = getc(file); c != EOF && !isspace(c); c = getc(file))
        putchar(c);
    putchar('\n');
}

static void report(const char *path, const text_graph *graph)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    text_counts result = { .bytes = upload(file, path, graph) };
    check(rill_copy(&env, graph->counts, &result, sizeof result, &error));
    check(rill_stream_wait(&env, &error));

    uint64_t starts[TOP_WORDS], frequencies[TOP_WORDS];
    const double start = seconds();
    check(rill_replay(graph->recording, &env, &error));
    check(rill_copy(&env, &result, graph->counts, sizeof result, &error));
    check(rill_copy(&env, starts, graph->starts, sizeof starts, &error));
    check(rill_copy(&env, frequencies, graph->frequencies, sizeof frequencies, &error));
    check(rill_stream_wait(&env, &error));
    printf("lines %" PRIu64 "\nwords %" PRIu64 "\nbytes %" PRIu64 "\nlongest line %" PRIu64
           "\nthroughput %.4g GB/s\n",
           result.lines, result.words, result.bytes, result.longest_line,
           (double)result.bytes / (seconds() - start) / 1e9);
    for (uint64_t k = 0; k < TOP_WORDS && k < result.distinct_words; k++) {
        printf("%" PRIu64 " ", frequencies[k]);
        print_word(file, path, starts[k]);
    }
    if (ferror(file) || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(EXIT_FAILURE, "usage: word-count FILE...");
    const char *largest = argv[1];
    for (int k = 1; k < argc; k++)
        largest = size_of(argv[k]) > size_of(largest) ? argv[k] : largest;
    const uint64_t capacity = size_of(largest);

    rill_facts target;
    if (rill_env_facts(&env, &target, NULL) == RILL_NO_DEVICE)
        env.target.kind = RILL_CPU;
    check(rill_env_facts(&env, &target, &error));
    check(rill_stream_create(&env, &error));
    printf("target %s\n", target.name);

    text_graph graph;
    if (capacity > target.memory_bytes / MEMORY_PER_BYTE ||
        !text_graph_create(&env, capacity, &graph))
        errx(EXIT_FAILURE, "%s: too large for the memory of %s, of which it needs about %.1f GB",
             largest, target.name, MEMORY_PER_BYTE * (double)capacity / 1e9);
    for (int k = 1; k < argc; k++) {
        printf("\nfile %s\n", argv[k]);
        report(argv[k], &graph);
    }
    text_graph_destroy(&env, &graph);
    rill_stream_destroy(&env);
    if (fflush(stdout) != 0)
        err(EXIT_FAILURE, "standard output");
    return EXIT_SUCCESS;
}
