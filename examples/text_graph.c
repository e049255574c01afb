#include "text_graph.h"

#include <err.h>
#include <stdlib.h>

rill_error error;

void check(rill_status status)
{
    if (status != RILL_OK)
        errx(EXIT_FAILURE, "%s", error.message);
}

// The operators' state. The same declaration serves host and device.
#define DECLARE(name, ...)                                                                         \
    typedef __VA_ARGS__ name;                                                                      \
    static const rill_type name##_type = { #name, sizeof(name), _Alignof(name),                    \
                                           "typedef " #__VA_ARGS__ " " #name ";" }
DECLARE(
    document, struct { const uint8_t *text; });

// A word's head is its first seven bytes, then its length up to 8. Heads order as their words do,
// so only long words that begin alike are compared in the text.
static const rill_type word_type = { "word", 2 * sizeof(uint64_t), _Alignof(uint64_t), NULL };
static const char source[] =
    "typedef struct { u64 head, start; } word;\n"
    "static bool is_blank(u8 c) { return c == ' ' || (c >= 9 && c <= 13); }\n"
    "static word word_at(const u8 *text, u64 start) {\n"
    "    word w = { 0, start };\n"
    "    for (int k = 0; k < 8 && !is_blank(text[start + k]); k++)\n"
    "        w.head += 1 + (k < 7 ? (u64)text[start + k] << (56 - 8 * k) : 0);\n"
    "    return w;\n"
    "}\n"
    "static int compare(const u8 *text, word a, word b) {\n"
    "    if (a.head != b.head) return a.head < b.head ? -1 : 1;\n"
    "    if ((a.head & 255) < 8 || a.start == b.start) return 0;\n"
    "    const u8 *p = text + a.start + 7, *q = text + b.start + 7;\n"
    "    while (*p == *q && !is_blank(*p)) p++, q++;\n"
    "    return (is_blank(*p) ? -1 : *p) - (is_blank(*q) ? -1 : *q);\n"
    "}\n";

enum {
    COUNT_LINES,
    FIND_ENDS,
    LONGEST_LINE,
    FIND_WORDS,
    SORT_WORDS,
    COUNT_WORDS,
    RANK_WORDS,
    STEPS
};

// Selects the index of each line's last byte, and takes the largest step between two of them.
static void create_line_steps(const rill_env *env, rill_options options, rill_op *ops[STEPS])
{
    const rill_reduce_desc count = {
        .value = RILL_U64,
        .views.values = { .stored = RILL_U8, .map = "x == '\\n'" },
        .options = options,
    };
    const rill_select_desc ends = {
        .value = RILL_U64,
        .flag = RILL_U8,
        .views.values.kind = RILL_COUNTING,
        .views.flags = { .kind = RILL_COMPUTED, .source = "data[i] == '\\n' || i == n - 1" },
        .options = options,
    };
    const rill_reduce_desc longest = {
        .value = RILL_U64,
        .combine = RILL_MAX,
        .views.values = { .kind = RILL_COMPUTED,
                          .source = "const u64 start = i > 0 ? data[i - 1] + 1 : 0, last = data[i];"
                                    "if (state->text[last] != '\\n') return last + 1 - start;"
                                    "return last - start - (last > start && state->text[last - 1] "
                                    "== '\\r');" },
        .options = options,
    };
    check(rill_reduce_create(&count, env, &ops[COUNT_LINES], &error));
    check(rill_select_create(&ends, env, &ops[FIND_ENDS], &error));
    check(rill_reduce_create(&longest, env, &ops[LONGEST_LINE], &error));
}

// Sorts the words to bring equal ones together, counts each run, and sorts the runs by their
// counts. That sort is stable, so ties stay in byte order.
static void create_word_steps(const rill_env *env, rill_options options, rill_op *ops[STEPS])
{
    const rill_select_desc find = {
        .value = RILL_U64,
        .flag = RILL_U8,
        .views.values.kind = RILL_COUNTING,
        .views.flags = { .kind = RILL_COMPUTED,
                         .source = "!is_blank(data[i]) && (i == 0 || is_blank(data[i - 1]))" },
        .options = options,
    };
    const rill_sort_desc sort = {
        .key = &word_type,
        .less = "compare(state->text, a, b) < 0",
        .views.keys = { .stored = RILL_U64, .map = "word_at(state->text, x)" },
        .options = options,
    };
    const rill_run_length_desc count = {
        .key = &word_type,
        .equal = "compare(state->text, a, b) == 0",
        .views.keys_out = { .stored = RILL_U64, .map = "x.start" },
        .options = options,
    };
    const rill_sort_desc rank = {
        .key = RILL_U64,
        .value = RILL_U64,
        .descending = true,
        .options = options,
    };
    check(rill_select_create(&find, env, &ops[FIND_WORDS], &error));
    check(rill_sort_create(&sort, env, &ops[SORT_WORDS], &error));
    check(rill_run_length_create(&count, env, &ops[COUNT_WORDS], &error));
    check(rill_sort_create(&rank, env, &ops[RANK_WORDS], &error));
}

// The steps run one after another, so they share one scratch. Returns false if it does not fit.
static bool record(const rill_env *env, rill_op *ops[STEPS], rill_args args[STEPS],
                   text_graph *graph)
{
    for (int step = 0; step < STEPS; step++) {
        rill_plan_info plan;
        check(rill_op_plan(ops[step], &args[step], &plan, &error));
        if (plan.scratch_bytes > graph->scratch_size)
            graph->scratch_size = plan.scratch_bytes;
    }
    if (rill_allocate(env, graph->scratch_size, &graph->scratch, NULL) != RILL_OK)
        return false;

    check(rill_record_begin(env, &error));
    for (int step = 0; step < STEPS; step++) {
        args[step].scratch = graph->scratch;
        args[step].scratch_size = graph->scratch_size;
        check(rill_launch(ops[step], &args[step], &error));
    }
    check(rill_record_end(env, &graph->recording, &error));
    return true;
}

bool text_graph_create(const rill_env *env, uint64_t capacity, text_graph *graph)
{
    // A multiple of 16 keeps the arrays aligned for wide loads, and has room for the top words.
    const uint64_t most_words = (capacity / 32 + 1) * 16;
    const size_t size =
        most_words * (2 * sizeof(uint64_t) + word_type.size) + sizeof(text_counts) + capacity + 1;
    void *block = NULL;
    if (rill_allocate(env, size, &block, NULL) != RILL_OK)
        return false;
    uint64_t *starts = block, *frequencies = starts + most_words;
    uint64_t *ends = starts; // Fills both of those, before the word steps need them.
    uint8_t *words = (uint8_t *)(frequencies + most_words);
    text_counts *counts = (text_counts *)(words + most_words * word_type.size);
    uint8_t *text = (uint8_t *)(counts + 1);
    *graph = (text_graph){ .capacity = capacity,
                           .text = text,
                           .counts = counts,
                           .starts = starts,
                           .frequencies = frequencies,
                           .arrays_size = size };

    const rill_options options = { source, &document_type, .max_count = 2 * most_words };
    rill_op *ops[STEPS];
    create_line_steps(env, options, ops);
    create_word_steps(env, options, ops);

    const document state = { text };
    rill_args args[STEPS] = {
        [COUNT_LINES] = { capacity, &counts->bytes, .values = text, .values_out = &counts->lines },
        [FIND_ENDS] = { capacity, &counts->bytes, .flags = text, .values_out = ends,
                        .count_out = &counts->line_ends },
        [LONGEST_LINE] = { capacity, &counts->line_ends, .values = ends,
                           .values_out = &counts->longest_line },
        [FIND_WORDS] = { capacity, &counts->bytes, .flags = text, .values_out = starts,
                         .out_capacity = most_words, .count_out = &counts->words },
        [SORT_WORDS] = { most_words, &counts->words, .keys = starts, .keys_out = words },
        [COUNT_WORDS] = { most_words, &counts->words, .keys = words, .keys_out = starts,
                          .values_out = frequencies, .count_out = &counts->distinct_words },
        [RANK_WORDS] = { most_words, &counts->distinct_words, .keys = frequencies, .values = starts,
                         .keys_out = frequencies, .values_out = starts },
    };
    for (int step = 0; step < STEPS; step++)
        args[step].state = &state;
    const bool fits = record(env, ops, args, graph);
    for (int step = 0; step < STEPS; step++)
        rill_op_destroy(ops[step]); // The graph keeps what it needs.
    if (!fits)
        check(rill_free(env, block, size, &error));
    return fits;
}

void text_graph_destroy(const rill_env *env, const text_graph *graph)
{
    rill_recording_destroy(graph->recording);
    check(rill_free(env, graph->scratch, graph->scratch_size, &error));
    check(rill_free(env, graph->starts, graph->arrays_size, &error));
}
