// Counts the lines, words and bytes of files, and finds each one's longest line. One graph, sized
// for the largest file, is replayed for each with its length as a count on the device.
#include <rill/rill.h>

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

static rill_env env;
static rill_error error;

static void check(rill_status status)
{
    if (status != RILL_OK)
        errx(EXIT_FAILURE, "%s", error.message);
}

// Lives on the device. `line_ends` is a count that one operation writes and the next reads.
typedef struct {
    uint64_t bytes, line_ends;
    uint64_t lines, words, longest_line;
} counts;

// The state of the operator that measures lines. The same declaration serves host and device.
#define DECLARE(name, ...)                                                                         \
    typedef __VA_ARGS__ name;                                                                      \
    static const rill_type name##_type = { #name, sizeof(name), _Alignof(name),                    \
                                           "typedef " #__VA_ARGS__ " " #name ";" }
DECLARE(
    document, struct { const uint8_t *text; });

// Sums a test of each byte.
static rill_op *counter(const char *test)
{
    const rill_reduce_desc desc = {
        .value = RILL_U64,
        .views.values = { .kind = RILL_COMPUTED, .stored = RILL_U8, .source = test },
        .options.source = "static bool is_blank(u8 c) { return c == ' ' || (c >= 9 && c <= 13); }",
    };
    rill_op *op = NULL;
    check(rill_reduce_create(&desc, &env, &op, &error));
    return op;
}

// Selects the index of each line's last byte, and takes the largest step between two of them.
static void create_line_operations(rill_op **find_ends, rill_op **find_longest)
{
    const rill_select_desc ends = {
        .value = RILL_U64,
        .flag = RILL_U8,
        .views.values.kind = RILL_COUNTING,
        .views.flags = { .kind = RILL_COMPUTED, .source = "data[i] == '\\n' || i == n - 1" },
    };
    const rill_reduce_desc longest = {
        .value = RILL_U64,
        .combine = RILL_MAX,
        .views.values = { .kind = RILL_COMPUTED,
                          .source = "const u64 start = i > 0 ? data[i - 1] + 1 : 0, last = data[i];"
                                    "if (state->text[last] != '\\n') return last + 1 - start;"
                                    "return last - start - (last > start && state->text[last - 1] "
                                    "== '\\r');" },
        .options.state = &document_type,
    };
    check(rill_select_create(&ends, &env, find_ends, &error));
    check(rill_reduce_create(&longest, &env, find_longest, &error));
}

static rill_recording *record(uint8_t *text, uint64_t *ends, uint64_t capacity, counts *out)
{
    enum {
        LINES,
        WORDS,
        ENDS,
        LONGEST,
        STEPS
    };
    rill_op *ops[STEPS] = { counter("data[i] == '\\n'"),
                            counter("!is_blank(data[i]) && (i == 0 || is_blank(data[i - 1]))") };
    create_line_operations(&ops[ENDS], &ops[LONGEST]);
    const document state = { text };
    const rill_args args[STEPS] = {
        [LINES] = { capacity, &out->bytes, .values = text, .values_out = &out->lines },
        [WORDS] = { capacity, &out->bytes, .values = text, .values_out = &out->words },
        [ENDS] = { capacity, &out->bytes, .flags = text, .values_out = ends,
                   .count_out = &out->line_ends },
        [LONGEST] = { capacity, &out->line_ends, .values = ends, .values_out = &out->longest_line,
                      .state = &state },
    };

    rill_recording *graph = NULL;
    check(rill_record_begin(&env, &error));
    for (int step = 0; step < STEPS; step++)
        check(rill_launch(ops[step], &args[step], &error));
    check(rill_record_end(&env, &graph, &error));
    for (int step = 0; step < STEPS; step++)
        rill_op_destroy(ops[step]); // The graph keeps what it needs.
    return graph;
}

static uint64_t size_of(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        err(EXIT_FAILURE, "%s", path);
    if (!S_ISREG(about.st_mode))
        errx(EXIT_FAILURE, "%s: not a regular file", path);
    return (uint64_t)about.st_size;
}

static uint64_t upload(const char *path, uint8_t *text, uint64_t capacity)
{
    static uint8_t piece[1 << 24];
    FILE *file = fopen(path, "rb");
    uint64_t length = 0;
    for (size_t got = 0; file && (got = fread(piece, 1, sizeof piece, file)) > 0; length += got) {
        if (got > capacity - length)
            errx(EXIT_FAILURE, "%s: longer than its stated size", path);
        check(rill_copy(&env, text + length, piece, got, &error));
        check(rill_stream_wait(&env, &error));
    }
    if (!file || ferror(file) || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
    return length;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void report(const rill_recording *graph, counts *on_device, uint64_t bytes)
{
    counts result = { .bytes = bytes };
    check(rill_copy(&env, on_device, &result, sizeof result, &error));
    check(rill_stream_wait(&env, &error));
    const double start = seconds();
    check(rill_replay(graph, &env, &error));
    check(rill_copy(&env, &result, on_device, sizeof result, &error));
    check(rill_stream_wait(&env, &error));
    printf("lines %" PRIu64 "\nwords %" PRIu64 "\nbytes %" PRIu64 "\nlongest line %" PRIu64
           "\nthroughput %.4g GB/s\n",
           result.lines, result.words, bytes, result.longest_line,
           (double)bytes / (seconds() - start) / 1e9);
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

    // One block holds the counts, room for a line's end at every byte, and the text.
    const size_t size = sizeof(counts) + capacity * (sizeof(uint64_t) + 1);
    void *block = NULL;
    if (capacity > target.memory_bytes / (sizeof(uint64_t) + 1) ||
        rill_allocate(&env, size, &block, NULL) != RILL_OK)
        errx(EXIT_FAILURE, "%s: too large for the memory of %s, of which it needs %.1f GB", largest,
             target.name, 9e-9 * (double)capacity);
    counts *on_device = block;
    uint64_t *ends = (uint64_t *)(on_device + 1);
    uint8_t *text = (uint8_t *)(ends + capacity);

    rill_recording *graph = record(text, ends, capacity, on_device);
    for (int k = 1; k < argc; k++) {
        printf("\nfile %s\n", argv[k]);
        report(graph, on_device, upload(argv[k], text, capacity));
    }
    rill_recording_destroy(graph);
    check(rill_free(&env, block, size, &error));
    rill_stream_destroy(&env);
    if (fflush(stdout) != 0)
        err(EXIT_FAILURE, "standard output");
    return EXIT_SUCCESS;
}
