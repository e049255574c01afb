#include "src/generate/prelude.h"

#include "env/fail.h"
#include "env/integers.h"
#include "src/generate/text.h"
#include "src/generate/view.h"

#include <inttypes.h>
#include <string.h>

rill_layout rill_params_tail(const rill_tail *tail)
{
    const uint64_t word = sizeof(uint64_t);
    return (rill_layout){ (uint32_t)rill_clamp(tail->layout.size, 1, RILL_TAIL_PIECE_BYTES),
                          (uint32_t)rill_max(tail->in_scratch ? 0 : tail->layout.alignment, word) };
}

void rill_write_tail_constants(FILE *out, const rill_tail *tail)
{
    const rill_layout carried = rill_params_tail(tail);
    fprintf(
        out,
        "#define RL_TAIL_BYTES %u\n#define RL_TAIL_ALIGNMENT %u\n#define RL_TAIL_IN_SCRATCH %d\n"
        "#define RL_INITIAL_OFFSET %u\n#define RL_STATE_OFFSET %u\n",
        carried.size, carried.alignment, tail->in_scratch, tail->initial_offset,
        tail->state_offset);
}

// A type with no source of its own is declared by the operation's.
static const char *source_of(const rill_spec *spec, uint32_t index)
{
    return spec->structs[index]->source ? spec->structs[index]->source : spec->options->source;
}

// Writes a type's source after those of the types that it uses. One source may declare several.
static void write_type(FILE *out, const rill_spec *spec, uint32_t index, bool *is_written)
{
    const char *source = source_of(spec, index);
    if (is_written[index] || !source)
        return;
    for (uint32_t k = 0; k < spec->struct_count; k++)
        is_written[k] |= source_of(spec, k) && strcmp(source_of(spec, k), source) == 0;
    for (uint32_t k = 0; k < spec->struct_count; k++)
        if (!is_written[k] && rill_declares_with(source, spec->structs[k]->name))
            write_type(out, spec, k, is_written);
    rill_write_user_text(
        out, spec->structs[index]->source ? spec->structs[index]->name : "options.source", source);
}

static void write_declarations(FILE *out, const rill_spec *spec)
{
    bool is_written[RILL_MAX_TYPES] = { false };
    const char *last = spec->options->source;
    for (uint32_t k = 0; k < spec->struct_count; k++)
        if (spec->structs[k]->source)
            write_type(out, spec, k, is_written);
    for (uint32_t k = 0; k < spec->struct_count && last; k++)
        if (is_written[k] && strcmp(source_of(spec, k), last) == 0)
            last = NULL;
    if (last)
        rill_write_user_text(out, "options.source", last);
    fputs("#line 1 \"prelude\"\n", out);
    for (uint32_t k = 0; k < spec->struct_count; k++) {
        const rill_type *type = spec->structs[k];
        fprintf(out,
                "_Static_assert(sizeof(%s) == %zu, \"the size given for %s differs from the "
                "source's\");\n"
                "_Static_assert(_Alignof(%s) == %zu, \"the alignment given for %s differs from the "
                "source's\");\n",
                type->name, type->size, type->name, type->name, type->alignment, type->name);
    }
    if (spec->options->state)
        fprintf(out, "typedef %s rl_state;\n", spec->options->state->name);
}

static void write_operators(FILE *out, const rill_spec *spec)
{
    const rill_type *key_type = spec->views[rill_key_slot(&spec->shape)].working;
    const rill_type *value_type = spec->views[RL_VALUES].working;
    const rill_operand index = { "i", "u64", NULL };
    const rill_operand segment = { "segment", "u64", NULL }, rank = { "rank", "u64", NULL };
    const rill_operand key = { "x", "rl_key", key_type };
    const rill_operand value = { value_type ? "x" : "rl_nothing", "rl_value", value_type };
    const rill_operator operators[] = {
        { "rl_combine",
          "rl_value",
          { { "a", "rl_value", value_type }, { "b", "rl_value", value_type } },
          "combine",
          spec->combine },
        { "rl_equal",
          "bool",
          { { "a", "rl_key", key_type }, { "b", "rl_key", key_type } },
          "equal",
          spec->equal },
        { "rl_less",
          "bool",
          { { "a", "rl_key", key_type }, { "b", "rl_key", key_type } },
          "less",
          spec->less },
        { "rl_bits", "u64", { key }, "bits", spec->bits },
        spec->shape.is.expands
            ? (rill_operator){ "rl_keep", "bool", { segment, rank, index }, "keep", spec->keep }
            : (rill_operator){ "rl_keep",
                               "bool",
                               { key_type ? key : value, index },
                               "keep",
                               spec->keep },
        { "rl_map", "rl_working_values_out", { value, index }, "map", spec->map },
        { "rl_expansion",
          "rl_working_values_out",
          { segment, rank, index },
          "map",
          spec->expansion },
        { "rl_visit", NULL, { value, index }, "body", spec->body },
    };
    if (key_type)
        fputs("typedef rl_working_keys rl_key;\n", out);
    fputs(value_type ? "typedef rl_working_values rl_value;\n"
                     : "typedef u8 rl_value;\n#define rl_load_values(p, i, n, x) (*(x) = 0)\n",
          out);
    for (size_t k = 0; k < COUNT_OF(operators); k++)
        if (operators[k].text)
            rill_write_operator(out, spec, &operators[k]);
    if (!spec->map)
        fputs("#define rl_map(p, x, i) (x)\n", out);
}

static void write_helpers(FILE *out, const rill_spec *spec)
{
    const rill_view_spec *output = &spec->views[RL_VALUES_OUT];
    if (spec->shape.total.alignment)
        fprintf(
            out,
            "#define rl_store_total(p, x) (*(rl_item_values_out *)(p)->head.total_out = (%s))\n",
            rill_converted("x", output->working, output->item).text);
    if (spec->shape.key_bits > 0) {
        const rill_type *key = spec->views[RL_KEYS].working;
        fprintf(out,
                "typedef %s rl_key_bits;\n#define KEY_IS_SIGNED %d\n#define KEY_INFINITY %#" PRIx64
                "U\n",
                spec->shape.key_bits > 32 ? "u64" : "u32", rill_kind_of(key) == RILL_SIGNED,
                rill_infinity_bits(key));
    }
    if (spec->shape.is.along_axes)
        fprintf(out, "#define INPUTS %uU\n", rill_input_count(&spec->shape));
    if (spec->shape.width)
        fprintf(out, "#define WIDTH %uU\n", spec->shape.width);
    if (spec->shape.is.finds_index)
        fprintf(out, "typedef %s rl_rank;\n", output->working->size > 4 ? "u64" : "u32");
}

// These follow the user's source, whose own names they would otherwise replace.
static void write_traits(FILE *out, const rill_spec *spec)
{
    const rill_shape *shape = &spec->shape;
    const rill_traits *is = &shape->is;
    const uint32_t key_slot = rill_key_slot(shape);
    const rill_type_kind value_kind = rill_kind_of(spec->views[RL_VALUES].working);
    const struct {
        const char *definition;
        bool holds;
    } traits[] = {
#define TRAIT(name, holds) { "#define " #name " ", holds }
        TRAIT(HAS_KEYS, rill_uses(shape, key_slot)),
        TRAIT(KEYS_DENSE, rill_is_dense(shape, key_slot)),
        TRAIT(KEYS_RAW, shape->views[key_slot].is_raw),
        TRAIT(HAS_VALUES, rill_uses(shape, RL_VALUES)),
        TRAIT(VALUES_DENSE, rill_is_dense(shape, RL_VALUES)),
        TRAIT(VALUES_RAW, shape->views[RL_VALUES].is_raw),
        TRAIT(HAS_VALUES_OUT, rill_uses(shape, RL_VALUES_OUT)),
        TRAIT(VALUES_OUT_DENSE, rill_is_dense(shape, RL_VALUES_OUT)),
        TRAIT(VALUES_OUT_RAW, shape->views[RL_VALUES_OUT].is_raw),
        TRAIT(KEYS_OUT_RAW, shape->views[RL_KEYS_OUT].is_raw),
        TRAIT(REJECTED_OUT_RAW, shape->views[RL_REJECTED_OUT].is_raw),
        TRAIT(OTHER_KEYS_RAW, shape->views[RL_OTHER_KEYS].is_raw),
        TRAIT(OTHER_VALUES_RAW, shape->views[RL_OTHER_VALUES].is_raw),
        TRAIT(HAS_BIT_RANGE, shape->key_bits > 0),
        TRAIT(HAS_OTHER_KEYS, rill_uses(shape, RL_OTHER_KEYS)),
        TRAIT(KEY_IS_INTEGER, shape->has_integer_keys),
        TRAIT(SEGMENTED, shape->segments != RILL_NO_SEGMENTS),
        TRAIT(HAS_ENDS, shape->segments == RILL_BEGINS_AND_ENDS),
        TRAIT(EQUAL_LENGTHS, shape->segments == RILL_EQUAL_LENGTHS),
        TRAIT(ALONG_AXES, is->along_axes),
        TRAIT(BINS, is->bins),
        TRAIT(EXPANDS, is->expands),
        TRAIT(DROPS, is->drops),
        TRAIT(PICKS_TOP, is->picks_top),
        TRAIT(VALUES_FIXED, shape->views[RL_VALUES].is_fixed),
        TRAIT(DESCENDING, is->descending),
        TRAIT(FINDS_UPPER, is->finds_upper),
        TRAIT(FINDS_OFFSETS, is->finds_offsets),
        TRAIT(SORTED_NEEDLES, is->sorted_needles),
        TRAIT(SEARCHES_ROWS, is->searches_rows),
        TRAIT(VALUE_IS_FLOAT, value_kind == RILL_FLOAT),
        TRAIT(VALUE_IS_SIGNED, value_kind != RILL_UNSIGNED),
        TRAIT(SUMS, is->sums),
        TRAIT(REDUCES, is->reduces),
        TRAIT(EXCLUSIVE, is->exclusive),
        TRAIT(MARKS_HEADS, is->marks_heads),
        TRAIT(COMPACTS, is->compacts),
        TRAIT(PARTITIONS, is->partitions),
        TRAIT(RUN_LENGTHS, is->run_lengths),
        TRAIT(UNORDERED, is->unordered),
        TRAIT(FINDS_INDEX, is->finds_index),
        TRAIT(FINDS_MIN, is->finds_min),
        TRAIT(BUILT_IN_COMBINE, is->built_in_combine),
        TRAIT(BUILT_IN_TEST, is->built_in_test),
        TRAIT(ANY_ORDER, is->any_order),
    };
    for (size_t k = 0; k < COUNT_OF(traits); k++) {
        fputs(traits[k].definition, out);
        fputs(traits[k].holds ? "1\n" : "0\n", out);
    }
    fprintf(out, "#define KEY_SLOT %u\n#define NEUTRAL_BITS %#" PRIx64 "UL\n", key_slot,
            spec->neutral_bits);
}

void rill_write_prelude(FILE *out, const rill_spec *spec)
{
    write_declarations(out, spec);
    for (uint32_t slot = 0; slot < RL_SLOTS; slot++)
        if (rill_uses(&spec->shape, slot))
            rill_write_view(out, spec, slot);
    if (spec->shape.is.along_axes)
        rill_write_inputs(out, spec);
    write_operators(out, spec);
    write_helpers(out, spec);
    write_traits(out, spec);
}
