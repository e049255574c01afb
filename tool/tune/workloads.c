#include "tool/tune/workloads.h"

#include "src/run/op.h"

rill_describe rill_describe_transform, rill_describe_reduce, rill_describe_scan,
    rill_describe_select, rill_describe_unique, rill_describe_reduce_by_key,
    rill_describe_run_length, rill_describe_sort, rill_describe_merge, rill_describe_search,
    rill_describe_histogram, rill_describe_top_k;

typedef struct {
    const char *add, *equal, *less, *keep;
} operators;

static const operators of_numbers = { "a + b", NULL, NULL, "x != 0" };
static const operators of_records = {
    "record sum; for (u32 k = 0; k < sizeof sum / 4; k++) sum.w[k] = a.w[k] + b.w[k]; return sum;",
    "u32 odd = 0; for (u32 k = 0; k < sizeof a / 4; k++) odd |= a.w[k] ^ b.w[k]; return !odd;",
    "a.w[0] < b.w[0] || (a.w[0] == b.w[0] && a.w[1] < b.w[1])",
    "x.w[0] != 0",
};

#define KIND(name, ...)                                                                            \
    {                                                                                              \
        rill_describe_##name, &(rill_##name##_desc)                                                \
        {                                                                                          \
            __VA_ARGS__, .options = options                                                        \
        }                                                                                          \
    }

// The spec points into this call's frame, so it is used here: an `env` also gets an operation.
static rill_status use_spec(workload work, rill_options options, rill_spec *spec,
                            const rill_env *env, rill_op **out, rill_error *error)
{
    const rill_label source =
        rill_format("typedef struct { u32 w[%u]; } record;", work.item_bytes / 4);
    const rill_type record = { "record", work.item_bytes, sizeof(uint32_t), source.text };
    const rill_type *const numbers[] = { RILL_U8, RILL_U16, RILL_U32, RILL_U64 };
    const bool is_number = work.item_bytes <= sizeof(uint64_t);
    const rill_type *item = is_number ? numbers[rill_log2(work.item_bytes)] : &record;
    const operators op = is_number ? of_numbers : of_records;
    const char *less = is_number ? "a < b" : op.less;
    const rill_segments offsets = { RILL_OFFSETS, RILL_U32 };
    const struct {
        rill_describe *describe;
        const void *desc;
    } kinds[] = {
        KIND(transform, .value = item),
        KIND(reduce, .value = item, .combine = op.add),
        KIND(reduce, .value = item),
        KIND(scan, .value = item, .combine = op.add),
        KIND(scan, .value = item),
        KIND(select, .value = item, .keep = op.keep),
        KIND(select, .value = item, .keep = op.keep, .partition = true),
        KIND(unique, .key = item, .equal = op.equal),
        KIND(run_length, .key = item, .length = RILL_U32, .equal = op.equal),
        KIND(reduce_by_key, .key = RILL_U32, .value = item, .combine = op.add),
        KIND(scan, .key = RILL_U32, .value = item, .combine = op.add),
        KIND(merge, .key = item, .less = op.less),
        KIND(search, .key = item, .index = RILL_U32, .less = op.less),
        KIND(histogram, .key = item, .output = RILL_U32),
        KIND(sort, .key = item),
        KIND(sort, .key = item, .less = less),
        KIND(reduce, .value = item, .combine = op.add, .segments = offsets),
        KIND(scan, .value = item, .combine = op.add, .segments = offsets),
        KIND(top_k, .key = item, .index = RILL_U32, .less = op.less, .max_k = 32),
        KIND(search, .key = item, .index = RILL_U32, .less = op.less, .sorted_needles = true),
        KIND(reduce_by_key, .key = RILL_U32, .value = item),
        KIND(merge, .key = RILL_U32, .value = item),
        KIND(sort, .key = RILL_U32, .value = item),
        KIND(sort, .key = item, .less = op.less, .segments = offsets),
        KIND(top_k, .key = item, .index = RILL_U32, .less = op.less),
    };
    _Static_assert(COUNT_OF(kinds) == WORKLOAD_KINDS, "WORKLOAD_KINDS counts the kinds");
    const rill_status status =
        rill_make_spec(kinds[work.kind].describe, kinds[work.kind].desc, spec, error);
    return status == RILL_OK && env ? rill_create_from_spec(spec, env, out, error) : status;
}

bool describe_workload(workload work, rill_shape *shape, const rill_planner **planner)
{
    rill_spec spec;
    const rill_status status = use_spec(work, (rill_options){ 0 }, &spec, NULL, NULL, NULL);
    *shape = spec.shape;
    *planner = spec.planner;
    return status == RILL_OK;
}

rill_status create_workload(workload work, uint64_t max_count, rill_tiling tiling,
                            const rill_env *env, rill_op **out, rill_error *error)
{
    rill_spec spec;
    const rill_options options = { .max_count = max_count, .policy = rill_policy_of(tiling) };
    *out = NULL;
    return use_spec(work, options, &spec, env, out, error);
}
