#include "forms.h"
#include "scope.h"

#include <string.h>

const rill_policy small_tiles = { .tiles = { .threads = 32, .items = SMALL_TILE / 32 } };
const rill_policy levels = { .algorithm = RILL_LEVELS };
const rill_policy tuned = { .algorithm = RILL_TUNED };

static bool keep_most_positives(const rill_type *type, const void *x, u64 i)
{
    return (number_get(type, x) > 0) != (i % 7 == 3);
}

#define KEYS .key = RILL_U32
#define VALUES .value = RILL_F32

static const job jobs[FORMS] = {
    [COPY] = { TRANSFORM, .name = "transform", VALUES },
    [SUM] = { REDUCE, .name = "reduce", VALUES },
    [ARG_MAX] = { REDUCE, .name = "arg-max", VALUES, .combine = RILL_ARG_MAX },
    [INCLUSIVE_SCAN] = { SCAN, .name = "inclusive scan", VALUES },
    [EXCLUSIVE_SCAN] = { SCAN, .name = "exclusive scan", VALUES, .exclusive = true },
    [INCLUSIVE_SCAN_BY_KEY] = { SCAN, .name = "inclusive scan-by-key", KEYS, VALUES },
    [EXCLUSIVE_SCAN_BY_KEY] = { SCAN, .name = "exclusive scan-by-key", KEYS, VALUES,
                                .exclusive = true },
    [SELECT_NONZERO] = { SELECT, .name = "select", VALUES },
    [SELECT_FLAGGED] = { SELECT, .name = "select by flags", VALUES, .flag = RILL_U8 },
    [SELECT_UNORDERED] = { SELECT, .name = "unordered select", VALUES, .unordered = true },
    [PARTITION] = { SELECT, .name = "partition", VALUES, .partition = true,
                    .keep = "(x > 0) != (i % 7 == 3)", .serial.keep = keep_most_positives },
    [UNIQUE_KEYS] = { UNIQUE, .name = "unique", KEYS },
    [UNIQUE_PAIRS] = { UNIQUE, .name = "unique-by-key", KEYS, VALUES },
    [SUM_BY_KEY] = { REDUCE_BY_KEY, .name = "reduce-by-key", KEYS, VALUES },
    [RUN_LENGTHS] = { RUN_LENGTH, .name = "run-length", KEYS },
    [SORT_KEYS] = { SORT, .name = "sort", KEYS },
    [SORT_PAIRS] = { SORT, .name = "sort-by-key", KEYS, VALUES },
    [ARG_SORT] = { SORT, .name = "arg-sort", KEYS, .index = RILL_U32 },
    [MERGE_KEYS] = { MERGE, .name = "merge", KEYS },
    [MERGE_PAIRS] = { MERGE, .name = "merge-by-key", KEYS, VALUES },
    [LOWER_BOUNDS] = { SEARCH, .name = "lower bound", KEYS },
    [UPPER_BOUNDS_OF_SORTED] = { SEARCH, .name = "upper bound of sorted needles", KEYS,
                                 .index = RILL_U32, .upper = true, .sorted_needles = true },
    [KEY_OFFSETS] = { OFFSETS, .name = "offsets", KEYS },
    [SEGMENT_SUMS] = { REDUCE, .name = "reduce", VALUES, .segments = { RILL_OFFSETS, RILL_I32 } },
    [SEGMENT_SCAN] = { SCAN, .name = "inclusive scan", VALUES, .segments = { RILL_OFFSETS } },
    [SEGMENT_SORT] = { SORT, .name = "sort-by-key", KEYS, VALUES,
                       .segments = { RILL_BEGINS_AND_ENDS, RILL_I64 } },
    [AXIS_SUMS] = { AXIS_REDUCE, .name = "axis reduce", VALUES },
    [EXPAND_LENGTHS] = { EXPAND, .name = "expand", .value = RILL_I32, .index = RILL_U32 },
    [EVEN_BINS] = { HISTOGRAM, .name = "histogram", .key = RILL_F32 },
    [TOP_INDICES] = { TOP_K, .name = "top-k", KEYS, .index = RILL_U32, .descending = true,
                      .max_k = SMALL_K },
};

job with_policy(job j, rill_policy policy)
{
    j.options.policy = policy;
    return j;
}

job with_max_count(job j, u64 max_count)
{
    j.options.max_count = max_count;
    return j;
}

job with_segments(job j, rill_segment_kind kind, const rill_type *offset)
{
    j.segments = (rill_segments){ kind, offset };
    return j;
}

job descending(job j)
{
    j.name = scoped_text("descending %s", j.name);
    j.descending = true;
    return j;
}

job with_combine(job j, const char *combine)
{
    j.combine = combine;
    return j;
}

job form_job(form f)
{
    return with_policy(jobs[f], small_tiles);
}

static job helped_transform(void)
{
    static const rill_type table = { "table", HELPER_TABLE * sizeof(u32), sizeof(u32), NULL };
    static const char source[] =
        "#define ENTRIES 1500 // Of {\n"
        "typedef struct { u32 entries[ENTRIES]; } table;\n"
        "struct pair { u32 low, high; };\n"
        "static const u32 factors[2] = { 3, 5 };\n"
        "struct pair split(u32 x) { struct pair p = { x & 1, x >> 1 }; return p; }\n"
        "static u32 look_up(const table *t, struct pair p)\n"
        "{ return factors[p.low] * t->entries[p.high % ENTRIES]; }";
    return (job){ TRANSFORM, .name = "transform with helpers", .value = RILL_U32,
                  .map = "look_up(state, split(x))",
                  .options = { source, &table, .policy = small_tiles } };
}

const rill_axes emitted_axes = {
    3, 5, { 41, 7, 300 }, (const i64[]){ -2200, 310, 1 }, (const i64[]){ 2 }
};

job emitted_job(size_t number)
{
    if (number < FORMS)
        return form_job((form)number);
    if (number == HELPED_TRANSFORM)
        return helped_transform();
    if (number == TUNED_SELECT)
        return jobs[SELECT_NONZERO];
    return with_max_count(jobs[SORT_KEYS], 1 << 19);
}

// Structs are combined by words where they can be, since NVRTC is slow over thousands of bytes.
static const rill_type *part_of(const rill_type *type)
{
    return type->alignment >= sizeof(u32) ? RILL_U32 : RILL_U8;
}

static const char *combine_parts_source(const rill_type *type)
{
    return scoped_text(
        "typedef %s part;\n"
        "%s out = a;\n"
        "part *to = (part *)&out;\n"
        "const part *from = (const part *)&b;\n"
        "for (u32 k = 0; k < sizeof out / sizeof(part); k++)\n"
        "    to[k] = k %% 3 == 0 ? (part)(to[k] + from[k]) : k %% 3 == 1 ? to[k] : from[k];\n"
        "return out;\n",
        part_of(type)->name, type->name);
}

static void combine_parts(const rill_type *type, void *out, const void *a, const void *b)
{
    const rill_type *part = part_of(type);
    combine_fn *add = find_builtin(RILL_SUM)->combine;
    for (size_t k = 0, at = 0; at < type->size; k++, at += part->size) {
        const u8 *left = (const u8 *)a + at, *right = (const u8 *)b + at;
        if (k % 3 == 0)
            add(part, (u8 *)out + at, left, right);
        else
            memmove((u8 *)out + at, k % 3 == 1 ? left : right, part->size);
    }
}

static const char equal_ends_source[] =
    "const u8 *p = (const u8 *)&a, *q = (const u8 *)&b;\n"
    "return p[0] == q[0] && p[sizeof a - 1] == q[sizeof a - 1];";

static bool equal_ends(const rill_type *type, const void *a, const void *b)
{
    const u8 *p = a, *q = b;
    return p[0] == q[0] && p[type->size - 1] == q[type->size - 1];
}

static const char less_ends_source[] =
    "const u8 *p = (const u8 *)&a, *q = (const u8 *)&b;\n"
    "return p[0] != q[0] ? p[0] < q[0] : p[sizeof a - 1] < q[sizeof a - 1];";

static bool less_ends(const rill_type *type, const void *a, const void *b)
{
    const u8 *p = a, *q = b;
    return p[0] != q[0] ? p[0] < q[0] : p[type->size - 1] < q[type->size - 1];
}

static bool keep_odd(const rill_type *type, const void *x, u64 i)
{
    (void)i;
    return ((const u8 *)x)[type->size - 1] % 2;
}

job typed_job(form f, const rill_type *key, const rill_type *value)
{
    job j = form_job(f);
    j.key = j.key ? key : NULL;
    j.value = j.value ? value : NULL;
    if (job_orders(&j) && !is_number(key)) {
        j.less = less_ends_source;
        j.serial.less = less_ends;
    } else if (j.key && !is_number(key)) {
        j.equal = equal_ends_source;
        j.serial.equal = equal_ends;
    }
    if (!j.value || is_number(value))
        return j;
    if (job_combines(&j)) {
        j.combine = combine_parts_source(value);
        j.serial.combine = combine_parts;
    } else if (j.primitive == SELECT && !j.flag) {
        j.keep = "((const u8 *)&x)[sizeof x - 1] % 2";
        j.serial.keep = keep_odd;
    }
    return j;
}
