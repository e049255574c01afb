#include "support/device.h"
#include "support/harness.h"

PATH_TEST(axis_reduce, matches_the_reference)
{
    check_shaped_form(AXIS_SUMS);
}

static void check_axes(subject *s, const rill_axes *axes)
{
    const scope columns = scope_open();
    problem p = axis_problem(&s->job, axes, s->trials);
    p.misaligned = s->trials % 3 == 1;
    check_problem(s, &p);
    scope_close(columns);
}

TARGET_TEST(axis_reduce, is_emitted_for_one_shape)
{
    subject *s = build_emitted(AXIS_SUMS);
    check_axes(s, &emitted_axes);
    check_axes(s, &emitted_axes);
}

static job arg_min(void)
{
    // Bytes, so that most extremes come more than once.
    return with_combine(typed_job(AXIS_SUMS, NULL, RILL_I8), RILL_ARG_MIN);
}

static void check_matrices(job j)
{
    subject *s = build_tuned_on_gpu(j);
    const u64 count = on_gpu() ? 1 << 19 : 1 << 12;
    const u64 widths[] = { 1, 2, 3, 4, 16, 31, 32, 33, 128, 1000, count / 64, count / 3, count };
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        for (u32 reduced = 1; reduced <= 2; reduced++)
            check_axes(s, &(rill_axes){ 2, reduced, .extents = { count / widths[i], widths[i] } });
}

TARGET_TEST(axis_reduce, sums_tall_and_wide_matrices_either_way)
{
    check_matrices(form_job(AXIS_SUMS));
}

TARGET_TEST(axis_reduce, finds_the_first_extreme)
{
    check_matrices(arg_min());
    check_shapes(build_tuned_on_gpu(arg_min()), on_gpu() ? 300007 : 3001, 5);
}

#define STRIDES(...) ((const i64[]){ __VA_ARGS__ })

TARGET_TEST(axis_reduce, plans_again_when_only_the_strides_change)
{
    subject *s = build_tuned_on_gpu(form_job(AXIS_SUMS));
    i64 strides[] = { 30, 1 }, out_strides[] = { 1 };
    const rill_axes axes = { 2, 2, { 20, 30 }, strides, out_strides };
    check_axes(s, &axes);
    strides[0] = 40;
    check_axes(s, &axes);
    out_strides[0] = 3;
    check_axes(s, &axes);
}

// Most steps lie within one run of the innermost axis, and some cross into the next.
TARGET_TEST(axis_reduce, takes_long_runs_of_several_reduced_axes)
{
    const job jobs[] = { form_job(AXIS_SUMS), arg_min() };
    for (const job *j = jobs; j < jobs + COUNT_OF(jobs); j++) {
        subject *s = build_tuned_on_gpu(*j);
        check_axes(s, &(rill_axes){ 3, 5, .extents = { on_gpu() ? 300 : 3, 5, 1697 } });
        check_axes(s, &(rill_axes){ 3, 5, .extents = { 3, 2, 1100 },
                                    .strides = STRIDES(-9000, 4000, -3) });
    }
}

TARGET_TEST(axis_reduce, takes_degenerate_shapes)
{
    rill_axes most = { RILL_MAX_AXES, .reduced = 0x9c5a31e7 };
    for (u32 a = 0; a < most.rank; a++)
        most.extents[a] = a % 3 == 1 ? 2 : 1;
    const rill_axes cases[] = {
        { .rank = 0 },
        { 1, 1, .extents = { 0 } },
        { 2, 1, .extents = { 0, 70 } },
        { 2, 2, .extents = { 0, 70 } },
        { 3, 3, .extents = { 5, 0, 3 }, .out_strides = STRIDES(-2) },
        { 3, 5, .extents = { 1, 70, 1 }, .strides = STRIDES(1000000, 1, -1000000) },
        { 2, 0, .extents = { 33, 35 }, .strides = STRIDES(1, 33) },
        { 2, 3, .extents = { 33, 35 }, .strides = STRIDES(1, 33) },
        { 2, 3, .extents = { 33, 35 }, .strides = STRIDES(1, -1) }, // A tie.
        { 2, 1, .extents = { 300, 40 }, .strides = STRIDES(0, 1) },
        { 2, 1, .extents = { 300, 40 }, .strides = STRIDES(1, 0) },
        { 2, 2, .extents = { 70, 70 }, .strides = STRIDES(0, 0) },
        most,
    };
    subject *sum = build_tuned_on_gpu(form_job(AXIS_SUMS)), *least = build_tuned_on_gpu(arg_min());
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_axes(sum, &cases[i]);
        check_axes(least, &cases[i]);
    }
}

TARGET_TEST(axis_reduce, items_are_numbered_by_the_length_of_their_strides)
{
    subject *s = build_tuned_on_gpu(arg_min());
    problem p = { .values = NUMBERS(i8, 5, 0, 5, 0, 5, 5) };
    p.axes = &(rill_axes){ 2, 3, { 3, 2 }, .strides = STRIDES(1, 3) };
    check_known(s, p, (answer){ .indices = NUMBERS(i64, 1) });
    p.axes = &(rill_axes){ 2, 3, { 3, 2 }, .strides = STRIDES(1, -3) };
    p.origin = 3;
    check_known(s, p, (answer){ .indices = NUMBERS(i64, 0) });
    p.axes = &(rill_axes){ 2, 1, { 3, 2 }, STRIDES(1, -3), STRIDES(-1) };
    check_known(s, p, (answer){ .indices = NUMBERS(i64, 1, 0) });
}

// The expected bits come from the library's own plain reduce, and not from the reference.
TARGET_TEST(axis_reduce, a_row_gives_the_same_bits_alone_as_in_a_batch)
{
    rill_op *alone = build_tuned_on_gpu(form_job(SUM))->op;
    subject *batch = build_tuned_on_gpu(form_job(AXIS_SUMS));
    const u64 lengths[] = { 7, 100, on_gpu() ? 70001 : 2501 }, rows = 5;
    for (u64 i = 0, seed = 0; i < COUNT_OF(lengths); i++) {
        const column row = random_column(RILL_F32, lengths[i], &seed);
        const rill_args one = { row.count, .values = on_device(row.items, row.count * sizeof(f32)),
                                .values_out = scoped_device_bytes(sizeof(f32)) };
        REQUIRE_OK(rill_launch(alone, &one, last_error()));
        const column want = repeated(RILL_F32, rows, *(f32 *)fetched(one.values_out, sizeof(f32)));

        for (u32 across = 0; across < 2; across++) {
            const column all = zero_column(RILL_F32, rows * row.count);
            for (size_t at = 0; at < all.count; at++)
                *(f32 *)item(all, at) = *(f32 *)item(row, across ? at % row.count : at / rows);
            rill_axes axes = { 2, 1 << across, .extents = { rows, rows } };
            axes.extents[across] = row.count;
            check_known(batch, (problem){ .values = all, .axes = &axes },
                        (answer){ .values = want });
        }
    }
}

TARGET_TEST(axis_reduce, accumulates_in_the_wider_type)
{
    job j = typed_job(AXIS_SUMS, NULL, RILL_F64);
    j.output = RILL_F32;
    subject *s = build_tuned_on_gpu(j);
    const u64 counts[] = { 1, 31, 33 };
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const rill_axes axes = { 2, 1, .extents = { counts[i], 2 } };
        check_known(s, (problem){ .values = repeated(RILL_F64, 2 * counts[i], 1), .axes = &axes },
                    (answer){ .values = repeated(RILL_F32, 2, counts[i]) });
    }
    check_shapes(s, on_gpu() ? 300007 : 3001, 2);
}

GPU_TEST(axis_reduce, takes_half_floats)
{
    check_job(typed_job(AXIS_SUMS, NULL, RILL_F16));
    check_job(with_combine(typed_job(AXIS_SUMS, NULL, RILL_BF16), RILL_MAX));
}

// It is the maximum, but keeps so many numbers alive that its kernels fit few threads in a block.
static const char heavy_source[] =
    "f64 held[48], sum = 0;\n"
    "for (int k = 0; k < 48; k++) held[k] = a / (k + 2) + b;\n"
    "for (int k = 0; k < 48; k++) sum += held[k] / (held[47 - k] + 99);\n"
    "return sum > 1e300 ? sum : a < b ? b : a;";

GPU_TEST(axis_reduce, launches_within_the_limits_of_a_heavy_kernel)
{
    job j = with_combine(typed_job(AXIS_SUMS, NULL, RILL_F64), heavy_source);
    j.serial.combine = find_builtin(RILL_MAX)->combine;
    // More items would inline it so often that compiling took minutes.
    subject *s = build(with_policy(j, (rill_policy){ .tiles = { .threads = 512, .items = 4 } }));
    for (u32 reduced = 1; reduced < 8; reduced++)
        check_axes(s,
                   &(rill_axes){ 3, reduced, { 16, 16, 17 }, .strides = STRIDES(22 * 23, 23, 1) });
}

RILL_DEFINE_STRUCT(factors, {
    i16 left, right;
    i32 offset;
});

static void weigh(void *out, const void *x, u64 i)
{
    const factors *f = x;
    *(f32 *)out = (f32)(f->left * f->right + f->offset + (i64)i % 5) / 3;
}

TARGET_TEST(axis_reduce, maps_several_inputs_with_strides_of_their_own)
{
    const rill_column inputs[] = { { "left", RILL_I16, { 0 } },
                                   { "right", RILL_I16, { .stored = RILL_I8 } },
                                   { "offset", RILL_I32, { .kind = RILL_COUNTING } } };
    job j = form_job(AXIS_SUMS);
    j.views.values =
        (rill_view){ RILL_ZIP, &factors_type, "(f32)(x.left * x.right + x.offset + (i64)i % 5) / 3",
                     .columns = inputs, .column_count = COUNT_OF(inputs) };
    j.serial.map = weigh;
    check_shapes(build_tuned_on_gpu(j), on_gpu() ? 300007 : 3001, 6);
}

TARGET_TEST(axis_reduce, views_know_how_many_items_there_are)
{
    job j = form_job(AXIS_SUMS);
    j.views = (rill_views){ .values.kind = RILL_REVERSED, .values_out.kind = RILL_REVERSED };
    subject *s = build_tuned_on_gpu(j);
    for (u64 seed = 0; seed < 12;)
        check_axes(s, draw_extents(2000, &(u64){ seed++ }));
}
