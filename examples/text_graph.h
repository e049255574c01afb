// One captured graph that measures any text up to a capacity.
#ifndef TEXT_GRAPH_H
#define TEXT_GRAPH_H

#include <rill/rill.h>

enum {
    TOP_WORDS = 10,
    // Every byte can end a line, and every other one can start a word. So a byte of text takes
    // itself, 8 for positions, 8 for sorted words and about 10 for a sort's scratch.
    MEMORY_PER_BYTE = 27,
};

// Set `bytes` before a replay. The graph writes the rest, and later steps take them as counts.
typedef struct {
    uint64_t bytes, line_ends;
    uint64_t lines, words, distinct_words, longest_line;
} text_counts;

// The arrays are on the device.
typedef struct {
    rill_recording *recording;
    uint64_t capacity;
    uint8_t *text; // A blank must follow it, so that the last word ends like any other.
    text_counts *counts;
    // The distinct words, by falling frequency and then byte order. TOP_WORDS can always be read.
    uint64_t *starts, *frequencies;
    void *scratch;
    size_t arrays_size, scratch_size;
} text_graph;

// Returns false if memory is short.
bool text_graph_create(const rill_env *env, uint64_t capacity, text_graph *graph);
void text_graph_destroy(const rill_env *env, const text_graph *graph);

// Exits with `error`'s message if a call failed.
extern rill_error error;
void check(rill_status status);

#endif
