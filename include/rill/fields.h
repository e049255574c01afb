// Checks a launch's arguments and lays them out as kernels read them, on the host and on the device
// alike. This serves the library and device.h, and is not for programs to use.
#ifndef RILL_FIELDS_H
#define RILL_FIELDS_H

#include <rill/op.h>
#include <string.h>

#ifdef __CUDACC__
#define RILL_INLINE static __forceinline__ __host__ __device__
#else
#define RILL_INLINE static inline
#endif

// In emitted source the fields are constants, and unrolling leaves only the checks that they ask
// for.
#ifdef __CUDA_ARCH__
#define RILL_UNROLL _Pragma("unroll")
#else
#define RILL_UNROLL
#endif

// Rises whenever what is declared here or in device.h changes its layout or meaning.
#define RILL_DEVICE_VERSION 1

// The numbers of items that the fields refer to. For a pipeline, its counts follow RILL_ONE_ITEM.
enum {
    RILL_NO_ITEMS,
    RILL_ONE_ITEM,
    RILL_INPUT_ITEMS,
    RILL_OTHER_ITEMS,
    RILL_OFFSET_ITEMS,
    RILL_TOTAL_ITEMS,
    RILL_SCRATCH_ITEMS,
    RILL_ROW_ITEMS,
    RILL_K_ITEMS,
    RILL_TOP_ITEMS,
    RILL_TOP_ROW_ITEMS,
    // Three for each output whose length depends on the data.
    RILL_OUT_CAPACITY,
    RILL_OUT_ITEMS,
    RILL_OUT_REVERSED_ITEMS,
    RILL_REJECTED_CAPACITY,
    RILL_REJECTED_ITEMS,
    RILL_REJECTED_REVERSED_ITEMS,
    RILL_LENGTHS
};

enum {
    RILL_TABLES = 2 + RILL_MAX_COLUMNS // The arguments, their views, and each zip's columns.
};

// What becomes of a field's word.
typedef enum rill_field_kind {
    RILL_FIELD_CHECKED,  // Nothing.
    RILL_FIELD_WORD,     // It is stored, or `constant` if it is zero.
    RILL_FIELD_COUNT,    // It is stored, and becomes a length. It may be `constant` at most.
    RILL_FIELD_CAPACITY, // Its length is stored.
    RILL_FIELD_VALUE,    // The `size` bytes that it points to are stored, or `constant`'s first.
    RILL_FIELD_PRESENCE, // Whether it is set is stored, in a byte.
    RILL_FIELD_TABLE,    // It points to `size` bytes of further fields: the table numbered `to`.
} rill_field_kind;

// One word of the arguments.
typedef struct rill_field {
    uint64_t constant;
    uint64_t extra_bytes; // An array has `length` items of `size` bytes, and these.
    uint32_t to, size;
    uint16_t from, alignment;
    uint8_t kind, table, length;
    uint8_t needed_by; // It must be set if this length is not zero.
    bool is_unused, is_output;
    uint8_t in_place_of; // One more than the index of a field that it may equal.
} rill_field;

typedef struct rill_form {
    uint32_t count;
    uint32_t compared; // This many of the first fields must not overlap.
    // Those from here on are unused, and are zero unless one of the watched words is set.
    uint32_t essential;
    bool is_operation; // The arguments are a rill_args.
    uint64_t watched;  // A bit for each word of those: the unused ones, and `views`.
} rill_form;

typedef enum rill_fault_kind {
    RILL_NO_FAULT,
    RILL_FAULT_MISSING,
    RILL_FAULT_UNUSED,
    RILL_FAULT_MISALIGNED,
    RILL_FAULT_TOO_LARGE,
    RILL_FAULT_OVERLAP,
} rill_fault_kind;

typedef struct rill_fault {
    rill_fault_kind kind;
    uint32_t field, other_field;
    uint64_t word;
} rill_fault;

// A table that is NULL reads as zeros, and takes no writes.
RILL_INLINE uint64_t rill_read_word(const char *table, uint32_t offset)
{
    uint64_t word = 0;
    if (table)
        memcpy(&word, __builtin_assume_aligned(table + offset, sizeof word), sizeof word);
    return word;
}

RILL_INLINE void rill_write_word(char *table, uint32_t offset, uint64_t word)
{
    if (table)
        memcpy(__builtin_assume_aligned(table + offset, sizeof word), &word, sizeof word);
}

RILL_INLINE char *rill_as_pointer(uint64_t word)
{
    return (char *)word; // NOLINT(performance-no-int-to-ptr): arguments are handled as words.
}

RILL_INLINE void rill_measure_output(uint64_t capacity, uint64_t inputs, uint64_t lengths[3])
{
    lengths[0] = capacity;
    lengths[1] = capacity < inputs ? capacity : inputs;
    lengths[2] = inputs == 0 ? 0 : capacity < RILL_MAX_COUNT ? capacity : RILL_MAX_COUNT;
}

// Any product above RILL_MAX_COUNT may come out as another such.
RILL_INLINE uint64_t rill_count_product(uint64_t a, uint64_t b)
{
    return (float)a * (float)b > 2.0F * (float)RILL_MAX_COUNT ? 2 * RILL_MAX_COUNT : a * b;
}

// Over the axes whose bits are set in `chosen`.
RILL_INLINE uint64_t rill_items_along(const rill_axes *axes, uint32_t chosen)
{
    uint64_t items = 1;
    for (uint32_t a = 0; a < axes->rank && a < RILL_MAX_AXES; a++)
        items = chosen >> a & 1 ? rill_count_product(items, axes->extents[a]) : items;
    return items;
}

// Of an array with strides of its own, only the item at its pointer is sure to be reached.
RILL_INLINE void rill_measure_axes(const rill_axes *axes, uint64_t lengths[RILL_LENGTHS])
{
    const uint64_t items = rill_items_along(axes, ~0U);
    const uint64_t outputs = rill_items_along(axes, ~axes->reduced);
    lengths[RILL_INPUT_ITEMS] = axes->strides ? items > 0 : items;
    lengths[RILL_OTHER_ITEMS] = axes->out_strides ? outputs > 0 : outputs;
}

RILL_INLINE void rill_measure_args(const rill_args *args, uint64_t lengths[RILL_LENGTHS])
{
    const uint64_t inputs = args->count + args->other_count;
    lengths[RILL_INPUT_ITEMS] = args->count;
    lengths[RILL_OTHER_ITEMS] = args->other_count;
    lengths[RILL_OFFSET_ITEMS] = args->other_count + 1;
    lengths[RILL_TOTAL_ITEMS] = args->total_out != NULL;
    lengths[RILL_SCRATCH_ITEMS] = args->scratch_size;
    lengths[RILL_TOP_ITEMS] = args->k < args->count ? args->k : args->count;
    lengths[RILL_TOP_ROW_ITEMS] = args->k ? rill_count_product(args->k, args->other_count) : 0;
#ifndef __CUDA_ARCH__
    if (args->axes)
        rill_measure_axes(args->axes, lengths);
#endif
    rill_measure_output(args->out_capacity ? args->out_capacity : inputs, inputs,
                        &lengths[RILL_OUT_CAPACITY]);
    rill_measure_output(args->rejected_capacity ? args->rejected_capacity : args->count, inputs,
                        &lengths[RILL_REJECTED_CAPACITY]);
}

RILL_INLINE uint64_t rill_field_bytes(const rill_field *field, const uint64_t *lengths)
{
    return lengths[field->length] * field->size + field->extra_bytes;
}

RILL_INLINE rill_fault_kind rill_judge_field(const rill_field *field, uint64_t word,
                                             const uint64_t *lengths)
{
    if (word == 0)
        return lengths[field->needed_by] ? RILL_FAULT_MISSING : RILL_NO_FAULT;
    if (field->is_unused)
        return RILL_FAULT_UNUSED;
    if (field->kind == RILL_FIELD_COUNT && word > field->constant)
        return RILL_FAULT_TOO_LARGE;
    return field->alignment && word & (field->alignment - 1U) ? RILL_FAULT_MISALIGNED
                                                              : RILL_NO_FAULT;
}

RILL_INLINE void rill_store_field(const rill_field *field, uint64_t word, uint64_t *lengths,
                                  const char **tables, char *image)
{
    switch (field->kind) {
    case RILL_FIELD_WORD:
        rill_write_word(image, field->to, word ? word : field->constant);
        break;
    case RILL_FIELD_COUNT:
        rill_write_word(image, field->to, lengths[field->length] = word);
        break;
    case RILL_FIELD_CAPACITY:
        rill_write_word(image, field->to, lengths[field->length]);
        break;
    case RILL_FIELD_VALUE:
        if (word || field->size <= sizeof field->constant)
            memcpy(image + field->to, word ? rill_as_pointer(word) : (const char *)&field->constant,
                   field->size);
        break;
    case RILL_FIELD_PRESENCE:
        image[field->to] = (char)(word != 0);
        break;
    case RILL_FIELD_TABLE:
        tables[field->to] = rill_as_pointer(word);
        break;
    default:
        break;
    }
}

// The first field before `later` that overlaps it and may not, or `later` if there is none.
RILL_INLINE uint32_t rill_find_overlap(const rill_field *fields, uint32_t later, const char *args,
                                       const uint64_t *lengths)
{
    const rill_field *b = &fields[later];
    const uint64_t b_start = rill_read_word(args, b->from), b_size = rill_field_bytes(b, lengths);
    if (!b->is_output || b_start == 0 || b_size == 0)
        return later;
    RILL_UNROLL
    for (uint32_t earlier = 0; earlier < later; earlier++) {
        const rill_field *a = &fields[earlier];
        const uint64_t start = rill_read_word(args, a->from), size = rill_field_bytes(a, lengths);
        const bool is_in_place = b->in_place_of == earlier + 1 && start == b_start;
        if (start && size && !is_in_place && (start - b_start < b_size || b_start - start < size))
            return earlier;
    }
    return later;
}

// Among the compared fields, outputs come last. `image` is aligned to 8 bytes.
RILL_INLINE rill_fault rill_bind_fields(rill_form form, const rill_field *fields, const void *args,
                                        char *image)
{
    uint64_t lengths[RILL_LENGTHS];
    const char *tables[RILL_TABLES];
    lengths[RILL_NO_ITEMS] = 0;
    lengths[RILL_ONE_ITEM] = 1;
    tables[0] = (const char *)args;
    uint64_t watched = 0;
    if (form.is_operation) {
        rill_measure_args((const rill_args *)args, lengths);
        RILL_UNROLL
        for (uint32_t k = 0; k < sizeof(rill_args) / sizeof watched; k++)
            watched |= form.watched >> k & 1 ? rill_read_word(tables[0], k * sizeof watched) : 0;
    }
    RILL_UNROLL
    for (uint32_t k = 0; k < form.count; k++) {
        if (k == form.essential && !watched)
            break;
        const rill_field field = fields[k]; // A copy cannot be changed by a store to the image.
        const uint64_t word = rill_read_word(tables[field.table], field.from);
        const rill_fault fault = { rill_judge_field(&field, word, lengths), k, 0, word };
        if (fault.kind != RILL_NO_FAULT)
            return fault;
        rill_store_field(&field, word, lengths, tables, image);
    }
    RILL_UNROLL
    for (uint32_t k = 0; k < form.compared; k++) {
        const rill_fault fault = { RILL_FAULT_OVERLAP, k,
                                   rill_find_overlap(fields, k, tables[0], lengths), 0 };
        if (fault.other_field != k)
            return fault;
    }
    const rill_fault none = { RILL_NO_FAULT, 0, 0, 0 };
    return none;
}

RILL_INLINE rill_status rill_status_of_fault(rill_fault fault)
{
    if (fault.kind == RILL_NO_FAULT)
        return RILL_OK;
    return fault.kind == RILL_FAULT_TOO_LARGE ? RILL_LIMIT_EXCEEDED : RILL_INVALID_ARGUMENT;
}

#endif
