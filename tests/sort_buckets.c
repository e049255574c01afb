// Large sorts, on keys that lead to each way of dividing them and of sorting a tile.
#include "support/harness.h"
#include "support/program.h"

#include <math.h>

typedef u64 make_key(u64 random, size_t i);

// Each level peels a few keys off the rest.
static u64 peeling_key(u64 random, size_t i)
{
    (void)i;
    return random >> random % 61;
}

// Few enough that a sample may see only the zeros.
static u64 hiding_key(u64 random, size_t i)
{
    return i % 997 == 50 ? random : 0;
}

// The highest bits of a tile's keys tie in long runs.
static u64 clustered_key(u64 random, size_t i)
{
    (void)i;
    return (random % 3 << 62) + (random >> 50);
}

// They tie in short ones.
static u64 paired_key(u64 random, size_t i)
{
    return (i / 3 * 0x9e3779b97f4a7c15U & ~UINT64_C(0xffff)) + (random & 3);
}

// Smooth, but far from even.
static u64 bell_key(u64 random, size_t i)
{
    (void)i;
    return (random & 0xffff) * (random >> 16 & 0xffff) + (random >> 34);
}

// The kth value is about as frequent as 1/k.
static u64 zipf_key(u64 random, size_t i)
{
    (void)i;
    return (u64)exp2((double)(random >> 11) * 0x1p-53 * 12) * 0x9e3779b97f4a7c15U;
}

// Rising, in runs of equal keys that make bins fuller and fuller.
static u64 stairs_key(u64 random, size_t i)
{
    return (u64)sqrt((double)i * 8) * 4 + random % 2;
}

// A range with fewer values than buckets, and a few keys on either side.
static u64 narrow_key(u64 random, size_t i)
{
    return i % 499 == 7 ? random % 2000 : 1000 + random % 20;
}

// Far apart bands, each like the bits of even floats, so that bins need evening out.
static u64 banded_key(u64 random, size_t i)
{
    (void)i;
    const u32 depth = (u32)(log2(1 + (double)(random >> 40)) * 0x1p19);
    return random % 23 << 27 | depth;
}

// Rows of a mesh: full bins of keys that differ only in their lowest bits.
static u64 mesh_key(u64 random, size_t i)
{
    const u64 row = i / 18 + random % 2;
    return row << 21 | (row + random / 2 % 3 * 1000 + random / 6 % 3);
}

static make_key *const makers[] = { banded_key, mesh_key, peeling_key, hiding_key, clustered_key,
                                    paired_key, bell_key, zipf_key,    stairs_key, narrow_key };

static void check_keys(subject *s, make_key *make, size_t count, u64 seed)
{
    const scope buffers = scope_open();
    problem p = plain_problem(&s->job, count, seed);
    p.in_place = seed % 3 == 1;
    p.misaligned = seed % 2;
    p.device_count = seed % 4 == 2;
    p.dead_items = p.device_count ? count / 2 : 0;
    const column wide = random_column(RILL_U64, count, &seed);
    for (size_t i = 0; i < count; i++)
        *(u64 *)item(wide, i) = make(*(const u64 *)item(wide, i), i);
    p.keys = converted(wide, s->job.key);
    check_problem(s, &p);
    scope_close(buffers);
}

static bool less_number(const rill_type *type, const void *a, const void *b)
{
    return ordered_form(type, a) < ordered_form(type, b);
}

static job by_comparator(job j)
{

    j.name = "sort by comparator";
    j.less = "a < b";
    j.serial.less = less_number;
    return j;
}

// On a GPU, the counts take each tuned variant that has buckets.
static void check_makers(job j)
{
    static const rill_policy five_a_thread = { .tiles = { .threads = 64, .items = 4 } };
    const size_t gpu_counts[] = { 100003, 400009, 1400017 };
    subject *s = build(with_policy(j, on_gpu() ? tuned : five_a_thread));
    for (size_t m = 0; m < COUNT_OF(makers); m++)
        check_keys(s, makers[m], on_gpu() ? gpu_counts[m % 3] : m % 2 ? 9001 : 3001, m);
    if (on_gpu())
        check_keys(s, zipf_key, gpu_counts[0], 0);
}

TARGET_TEST(sort_buckets, pairs_take_uneven_keys)
{
    check_makers(typed_job(SORT_PAIRS, RILL_U64, RILL_U32));
}

TARGET_TEST(sort_buckets, keys_alone_take_uneven_keys)
{
    check_makers(typed_job(SORT_KEYS, RILL_U32, NULL));
}

TARGET_TEST(sort_buckets, comparators_take_uneven_keys)
{
    check_makers(by_comparator(typed_job(SORT_PAIRS, RILL_U64, RILL_U32)));
}

// Over 2048 tiles, so that chunks have several, and there are many levels and too many segments.
CPU_TEST(sort_buckets, chunks_hold_many_tiles)
{
    const rill_policy warp_tiles = { .tiles = { .threads = 32, .items = 1 } };
    check_keys(build(with_policy(form_job(SORT_KEYS), warp_tiles)), bell_key, 70001, 0);
}

static u64 nearly_constant_key(u64 random, size_t i)
{
    return i % 1000 == 0 ? random : 7;
}

// With the H100's tiles, one bucket takes more than 2^16 items of each chunk.
GPU_TEST(sort_buckets, short_counts_may_wrap_at_the_end_of_a_chunk)
{
    check_keys(build_tuned_on_gpu(form_job(SORT_KEYS)), nearly_constant_key, 17000023, 0);
}

static void check_largest_tiles(job j, u32 items, size_t count)
{
    j = with_policy(j, (rill_policy){ .tiles = { .threads = 512, .items = items } });

    check_keys(build_for_hopper(j), bell_key, count, 1);
}

// Values that would not leave room for a second block follow their keys through shared memory.
TARGET_TEST(sort_buckets, the_largest_tiles_stage_values_late)
{
    check_largest_tiles(typed_job(SORT_PAIRS, RILL_U32, RILL_U64), 16, 20011);
}

TARGET_TEST(sort_buckets, comparators_of_narrow_items_take_long_tiles)
{
    const size_t count = on_gpu() ? 3000017 : 40009;
    check_largest_tiles(by_comparator(typed_job(SORT_KEYS, RILL_U8, NULL)), 32, count);
    check_largest_tiles(by_comparator(typed_job(SORT_PAIRS, RILL_U16, RILL_U8)), 16, count);
}

enum {
    ONE_LEVEL = 40009
};

// With the most threads, each count cuts the tiles of one level to another length.
TARGET_TEST(sort_buckets, one_level_takes_uneven_keys)
{
    const job jobs[] = { typed_job(SORT_PAIRS, RILL_U64, RILL_U32),
                         typed_job(SORT_KEYS, RILL_U32, NULL) };
    const rill_policy policies[] = {
        tuned, { .tiles = { .threads = 1024, .items = 2, .max_blocks = 5 } }
    };
    for (size_t m = 0; m < COUNT_OF(makers); m++) {
        const job j = with_policy(jobs[m % 2], policies[m / 2 % 2]);
        check_keys(build_for_hopper(with_max_count(j, 2 * ONE_LEVEL)), makers[m], 21000 + 3001 * m,
                   m);
    }
}

RILL_DEFINE_STRUCT(tally, { u32 *reads; });

// The sample is the keys that a sort reads more often than the rest.
static const u32 *reads_of_keys(job j, u64 k)
{
    j.name = "sort that counts its reads";
    j.views.keys = (rill_view){ .kind = RILL_COMPUTED,
                                .source = "atomic_add_u32(&state->reads[i], 1); return i;" };
    j.views.values = (rill_view){ .kind = RILL_COUNTING };
    j.views.keys_out = j.views.values_out = (rill_view){ .kind = RILL_DISCARD };
    j.options.state = &tally_type;
    const tally state = { device_sequence(ONE_LEVEL, 0, 0) };
    REQUIRE_OK(rill_launch(scoped_op(&j, test_env()),
                           &(rill_args){ .count = ONE_LEVEL, .k = k, .state = &state },
                           last_error()));
    return fetched(state.reads, ONE_LEVEL * sizeof(u32));
}

// With the sampled keys below all others, one bucket gets nearly everything, and has to be merged.
static void check_defeated(job j)
{
    j = with_max_count(with_policy(j, tuned), ONE_LEVEL);
    const u32 *reads = reads_of_keys(j, 0);
    subject *s = build(j);
    problem p = plain_problem(&j, ONE_LEVEL, 1);
    size_t sampled = 0;
    for (size_t i = 0; i < ONE_LEVEL; i++) {
        const bool is_sampled = reads[i] > 2;
        u64 *key = item(p.keys, i);
        *key = is_sampled ? i : ONE_LEVEL + *key % 9973 * 1000003;
        sampled += is_sampled;
    }
    cr_assert(sampled >= 32 && sampled < ONE_LEVEL / 8, "%zu keys seem to be sampled", sampled);
    p.in_place = true;
    check_problem(s, &p);
}

TARGET_TEST(sort_buckets, keys_that_defeat_the_sample_are_merged)
{
    check_defeated(typed_job(SORT_PAIRS, RILL_U64, RILL_U32));
    check_defeated(by_comparator(typed_job(SORT_PAIRS, RILL_U64, RILL_U32)));
}

// With the sampled keys above all others, fewer than k pass the sieve.
TARGET_TEST(sort_buckets, a_top_k_whose_sieve_is_misled_sorts_the_input)
{
    job j = with_policy(typed_job(TOP_INDICES, RILL_U64, NULL),
                        (rill_policy){ .tiles = { .threads = 64, .items = 8 } });
    j.max_k = 0;
    j.index = NULL;
    j.value = RILL_U32;
    problem p = ordering_problem(&j, ONE_LEVEL, 0, UNIFORM, 1);
    p.k = 1000;
    const u32 *reads = reads_of_keys(j, p.k);
    size_t sampled = 0;
    for (size_t i = 0; i < ONE_LEVEL; i++) {
        u64 *key = item(p.keys, i);
        *key = *key / 2 + (reads[i] > 1 ? UINT64_C(1) << 63 : 0);
        sampled += reads[i] > 1;
    }
    cr_assert(sampled >= 32 && sampled < p.k, "%zu keys seem to be sampled", sampled);
    check_problem(build(j), &p);
}
