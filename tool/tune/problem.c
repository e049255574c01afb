#include "tool/tune/problem.h"

#include "env/fail.h"
#include "env/target.h"
#include "tool/tune/workloads.h"

#include <math.h>
#include <rill/rill.h>

// The fill's source has the same names.
#define PATTERNS ZEROS, UNIFORM, FEW_VALUES, SKEWED, SPARSE, RUNS, SORTED, OFFSETS
#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT_OF(...) TEXT_OF(__VA_ARGS__)

enum {
    PATTERNS
};

// An item is one cell, or several with the same value.
RILL_DEFINE_STRUCT(filling, {
    void *data;
    uint64_t count, seed;
    uint32_t pattern, length, cell_bytes, cells;
});

static const char source[] =
    "enum { " EXPANDED_TEXT_OF(PATTERNS) " };\n"
                                         "static u64 mix(u64 x)\n"
                                         "{\n"
                                         "    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;\n"
                                         "    x = (x ^ x >> 29) * 0xd6e8feb86659fd93;\n"
                                         "    return x ^ x >> 32;\n"
                                         "}\n";

static const char fill_body[] =
    "const u32 item = (u32)i / state->cells, length = state->length, run = item / length;\n"
    "const u32 bits = 8 * state->cell_bytes;\n"
    "const u64 noise = mix(state->seed + item);\n"
    "const u32 luck = (u32)noise;\n"
    "u64 v = 0;\n"
    "switch (state->pattern) {\n"
    "case UNIFORM: v = noise; break;\n"
    "case FEW_VALUES: v = mix(luck % 1000); break;\n"
    "case SKEWED: v = noise >> (64 - bits) >> luck % bits; break;\n"
    "case SPARSE: v = luck % length == 0 ? mix(noise) | 1 : 0; break;\n"
    "case RUNS: v = mix(run + (item % length > (u32)mix(run) % length)); break;\n"
    "case SORTED:\n"
    "    v = ((u64)item << 32 | luck) / state->count << 32 >> (64 - bits);\n"
    "    break;\n"
    "case OFFSETS:\n"
    "    v = item == 0 ? 0 : min((u64)item * length + luck % length, state->count);\n"
    "}\n"
    "if (bits == 8) ((u8 *)state->data)[i] = (u8)v;\n"
    "if (bits == 16) ((u16 *)state->data)[i] = (u16)v;\n"
    "if (bits == 32) ((u32 *)state->data)[i] = (u32)v;\n"
    "if (bits == 64) ((u64 *)state->data)[i] = v;\n";

static const struct {
    uint32_t keys, run_length, segment_length, bins, k, needles_per_key;
} spreads[SPREADS] = {
    { UNIFORM, 2, 300, 256, 10, 1 },
    { FEW_VALUES, 100, 12, 4096, 1000, 16 },
    { SKEWED, 8, 9000, 50, 100, 1024 },
};

rill_status open_workspace(const rill_env *env, size_t size, workspace *out, rill_error *error)
{
    *out = (workspace){ .env = *env, .size = size };
    // With a policy, each compiles one kernel, whatever the tables say.
    const rill_options options = { .source = source, .policy = { RILL_TILES } };
    rill_for_each_desc fill = { .body = fill_body, .options = options };
    fill.options.state = &filling_type;
    const rill_reduce_desc digest = { .value = RILL_U64,
                                      .views.values.map = "mix(x + mix(i))",
                                      .options = options };
    rill_status status = rill_for_each_create(&fill, env, &out->fill, error);
    if (status == RILL_OK)
        status = rill_reduce_create(&digest, env, &out->digest, error);
    return status == RILL_OK ? rill_allocate(env, size, (void **)&out->memory, error) : status;
}

uint64_t most_items(const workspace *self, const rill_shape *shape)
{
    uint64_t bytes = 0;
    for (uint32_t slot = 0; slot < RL_SLOTS; slot++)
        bytes += shape->views[slot].stored.size;
    return self->size / bytes * 2 / 5;
}

static rill_args choose_counts(const rill_shape *shape, problem posed)
{
    const uint64_t count = posed.count;
    if (shape->is.merges)
        return (rill_args){ .count = count / 2, .other_count = count - count / 2 };
    if (shape->is.searches)
        return (rill_args){ .count = rill_divide_up(count, spreads[posed.spread].needles_per_key),
                            .other_count = count };
    if (shape->is.bins) {
        const uint64_t bins = rill_min(spreads[posed.spread].bins, count / 2);
        return (rill_args){ .count = count - bins, .bin_count = bins };
    }
    const uint64_t segments = rill_divide_up(count, spreads[posed.spread].segment_length);
    return (rill_args){ .count = count,
                        .segment_count = shape->segments ? segments : 0,
                        .k = rill_min(spreads[posed.spread].k, shape->max_k) };
}

static uint64_t length_of(const rill_shape *shape, const rill_args *args, uint32_t slot)
{
    if (slot == RL_OTHER_KEYS || slot == RL_OTHER_VALUES)
        return args->other_count + (shape->segments != RILL_NO_SEGMENTS);
    if (!shape->views[slot].is_output)
        return args->count;
    if (shape->is.reduces || shape->is.bins || shape->is.searches)
        return rill_max(args->other_count, 1);
    return shape->is.picks_top ? args->k : args->count + shape->is.merges * args->other_count;
}

static uint32_t pattern_of(const rill_shape *shape, uint32_t slot, uint32_t spread)
{
    const rill_traits *is = &shape->is;
    if (slot == RL_OTHER_KEYS)
        return shape->segments ? OFFSETS : is->merges || is->sorted_needles ? SORTED : UNIFORM;
    if (slot == RL_KEYS)
        return is->merges || is->searches ? SORTED : is->marks_heads ? RUNS : spreads[spread].keys;
    return is->compacts && !is->marks_heads ? SPARSE : UNIFORM;
}

static rill_status fill(const workspace *self, filling what, uint64_t items, rill_error *error)
{
    return rill_launch(self->fill, &(rill_args){ .count = items * what.cells, .state = &what },
                       error);
}

static rill_status fill_input(const workspace *self, const rill_shape *shape, problem posed,
                              uint32_t slot, void *data, uint64_t items, rill_error *error)
{
    const uint32_t size = shape->views[slot].stored.size;
    const uint32_t cell_bytes = size <= sizeof(uint64_t) ? size : sizeof(uint32_t);
    filling what = { data,
                     items,
                     (slot + UINT64_C(1)) << 32,
                     pattern_of(shape, slot, posed.spread),
                     spreads[posed.spread].run_length,
                     cell_bytes,
                     size / cell_bytes };
    if (what.pattern == OFFSETS) {
        what.count = posed.count;
        what.length = spreads[posed.spread].segment_length;
    }
    return fill(self, what, items, error);
}

static uint64_t output_words(const workspace *self)
{
    return (uint64_t)(self->scratch - self->outputs) / sizeof(uint64_t);
}

// The memory starts with the digest's word. Then come the inputs, the count and the outputs.
rill_status pose(workspace *self, const rill_shape *shape, problem posed, rill_args *out,
                 rill_error *error)
{
    *out = choose_counts(shape, posed);
    void *arrays[RL_SLOTS] = { 0 };
    char *next = self->memory + RILL_BLOCK_ALIGNMENT;
    rill_status status = RILL_OK;
    for (uint32_t slot = 0; slot < RL_SLOTS && status == RILL_OK; slot++) {
        const rill_view_shape *view = &shape->views[slot];
        if (slot == RL_KEYS_OUT) {
            self->outputs = next;
            next += RILL_BLOCK_ALIGNMENT;
        }
        if (!rill_uses(shape, slot) || view->is_fixed)
            continue;
        const uint64_t items = length_of(shape, out, slot);
        arrays[slot] = next;
        next += rill_round_up(items * view->stored.size, RILL_BLOCK_ALIGNMENT);
        if (!view->is_output)
            status = fill_input(self, shape, posed, slot, arrays[slot], items, error);
    }
    self->scratch = next;
    self->range = (rill_interval){ 0, ldexp(1, 8 * (int)shape->key.size) };

    static const uint64_t zero[MOST_ITEM_BYTES / sizeof(uint64_t)];
    out->keys = arrays[RL_KEYS];
    out->values = arrays[RL_VALUES];
    out->other_keys = arrays[RL_OTHER_KEYS];
    out->other_values = arrays[RL_OTHER_VALUES];
    out->keys_out = arrays[RL_KEYS_OUT];
    out->values_out = arrays[RL_VALUES_OUT];
    out->rejected_out = arrays[RL_REJECTED_OUT];
    out->count_out = shape->is.compacts ? (uint64_t *)self->outputs : NULL;
    out->initial = shape->is.reduces ? zero : NULL;
    out->range = shape->is.bins ? &self->range : NULL;
    out->scratch = self->scratch;
    out->scratch_size = (size_t)(self->memory + self->size - self->scratch);
    const filling zeros = { self->outputs, 1, 0, ZEROS, 1, sizeof(uint64_t), 1 };
    return status == RILL_OK ? fill(self, zeros, output_words(self), error) : status;
}

rill_status digest_outputs(const workspace *self, uint64_t *out, rill_error *error)
{
    const rill_args args = { .count = output_words(self),
                             .values = self->outputs,
                             .values_out = self->memory };
    rill_status status = rill_launch(self->digest, &args, error);
    if (status == RILL_OK)
        status = rill_copy(&self->env, out, self->memory, sizeof *out, error);
    return status == RILL_OK ? rill_stream_wait(&self->env, error) : status;
}
