#include "support/harness.h"

RILL_DEFINE_STRUCT(point, { i16 x, y, z; });

static void make_point(void *out, const void *x, u64 i)
{
    const u8 byte = *(const u8 *)x;
    *(point *)out = (point){ byte, (i16)i, (i16)-byte };
}

static void multiply_then_add(void *out, const void *x, u64 i)
{
    const volatile f32 product = *(const f32 *)x * 1.1F;
    *(f32 *)out = product + (f32)i;
}

PATH_TEST(transform, copies_and_maps)
{
    check_form(COPY);

    job j = typed_job(COPY, NULL, RILL_U8);
    j.output = &point_type;
    j.map = "point p; p.x = x; p.y = (i16)i; p.z = (i16)-x; return p;";
    j.serial.map = make_point;
    check_job(j);

    j = form_job(COPY);
    j.name = "unfused multiply-add";
    j.map = "x * 1.1f + (f32)i";
    j.serial.map = multiply_then_add;
    check_job(j);
}

RILL_DEFINE_STRUCT(five_words, { u32 words[5]; });
RILL_DEFINE_STRUCT(eight_words, { u32 words[8]; });

static void widen(void *out, const void *x, u64 i)
{
    const u32 *words = ((const five_words *)x)->words;
    *(eight_words *)out =
        (eight_words){ { words[4], words[3], words[2], words[1], words[0], (u32)i, 7, 9 } };
}

// Warps deal out the words of these, whose numbers are odd and even.
PATH_TEST(transform, moves_wide_items)
{
    check_job(typed_job(COPY, NULL, &five_words_type));
    check_job(typed_job(COPY, NULL, &eight_words_type));
    job j = typed_job(COPY, NULL, &five_words_type);
    j.output = &eight_words_type;
    j.map = "const eight_words y = { { x.words[4], x.words[3], x.words[2], x.words[1], x.words[0],"
            "(u32)i, 7, 9 } }; return y;";
    j.serial.map = widen;
    check_job(j);
}

RILL_DEFINE_STRUCT(tally, {
    u32 *visits;
    u64 *sum;
});

static void check_visits(subject *s, size_t count, size_t dead_items)
{
    trial t = { 0 };
    const size_t capacity = count + dead_items;
    const column visits = zero_column(RILL_U32, capacity);
    for (size_t i = 0; i < count; i++)
        *(u32 *)item(visits, i) = 1;
    const tally state = {
        trial_update(&t, "visits", zero_column(RILL_U32, capacity), visits),
        trial_update(&t, "sum", NUMBERS(u64, 0), NUMBERS(u64, count * count)),
    };
    rill_args args = { .count = capacity, .state = &state };
    if (s->job.value)
        args.values = trial_input(&t, "values", sequence(RILL_U32, capacity, 1, 2));
    if (dead_items)
        args.live_count = trial_input(&t, "live_count", NUMBERS(u64, count));
    check_trial(s, &t, args, scoped_text("%zu of %zu items", count, capacity));
}

PATH_TEST(transform, for_each_visits_each_live_item_once)
{
    const job jobs[] = {
        { FOR_EACH, .name = "for-each", .value = RILL_U32, .options.state = &tally_type,
          .map = "atomic_add_u32(&state->visits[i], 1); atomic_add_u64(state->sum, x);" },
        { FOR_EACH, .name = "for-each over indices", .options.state = &tally_type,
          .map = "atomic_add_u32(&state->visits[i], 1); atomic_add_u64(state->sum, 2 * i + 1);" },
    };
    const size_t counts[] = { 0, 1, 63, 64, 65, 20011 };
    for (size_t j = 0; j < COUNT_OF(jobs); j++) {
        subject *s = build_tuned_on_gpu(jobs[j]);
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            check_visits(s, counts[c], 0);
            check_visits(s, counts[c], 300);
        }
    }
}
