#include "forms.h"
#include "scope.h"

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
};

job with_policy(job j, rill_policy policy)
{
    j.options.policy = policy;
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

static const char combine_bytes_source[] =
    "u8 *to = (u8 *)&out;\n"
    "const u8 *from = (const u8 *)&b;\n"
    "for (u32 k = 0; k < sizeof out; k++)\n"
    "    to[k] = k % 3 == 0 ? (u8)(to[k] + from[k]) : k % 3 == 1 ? to[k] : from[k];\n"
    "return out;\n";

static void combine_bytes(const rill_type *type, void *out, const void *a, const void *b)
{
    const u8 *left = a, *right = b;
    for (size_t k = 0; k < type->size; k++) {
        const u8 choices[] = { (u8)(left[k] + right[k]), left[k], right[k] };
        ((u8 *)out)[k] = choices[k % 3];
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
    if (j.key && !is_number(key)) {
        j.equal = equal_ends_source;
        j.serial.equal = equal_ends;
    }
    if (!j.value || is_number(value))
        return j;
    if (job_combines(&j)) {
        j.combine = scoped_text("%s out = a;\n%s", value->name, combine_bytes_source);
        j.serial.combine = combine_bytes;
    } else if (j.primitive == SELECT && !j.flag) {
        j.keep = "((const u8 *)&x)[sizeof x - 1] % 2";
        j.serial.keep = keep_odd;
    }
    return j;
}
