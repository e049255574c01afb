// Conversions between number types. A zip with a column for each type makes one kernel do twelve.
#include "support/harness.h"

#include <math.h>
#include <string.h>

// A struct of twelve fields of one type, and a zip that keeps each as another number type.
typedef struct dozen {
    rill_type type;
    rill_column columns[NUMBER_TYPES];
    rill_view zip;
} dozen;

static const dozen *dozen_of(const rill_type *field, size_t stored_types)
{
    dozen *d = scoped_bytes(sizeof *d);
    const char *members = "";
    for (size_t i = 0; i < stored_types; i++) {
        d->columns[i] = (rill_column){ scoped_text("as_%s", number_types[i]->name),
                                       field,
                                       { .stored = number_types[i] } };
        members = scoped_text("%s %s %s;", members, field->name, d->columns[i].field);
    }
    d->type = (rill_type){ "dozen", stored_types * field->size, field->alignment,
                           scoped_text("typedef struct {%s } dozen;", members) };
    d->zip = (rill_view){ .kind = RILL_ZIP, .columns = d->columns, .column_count = stored_types };
    return d;
}

static void check_stores(column numbers, size_t stored_types)
{
    const dozen *d = dozen_of(numbers.type, stored_types);
    const column items = zero_column(&d->type, numbers.count);
    for (size_t i = 0; i < numbers.count * stored_types; i++)
        memcpy((u8 *)items.items + i * numbers.type->size, item(numbers, i / stored_types),
               numbers.type->size);
    job j = typed_job(COPY, NULL, &d->type);
    j.name = scoped_text("conversion from %s", numbers.type->name);
    j.views.values_out = d->zip;
    check_problem(build(j), &(problem){ .count = items.count, .values = items });
}

PATH_TEST(conversions, round_once_saturate_and_wrap)
{
    // Ties and near ties of f16 and bf16, their subnormals, and the ends of each integer type.
    const column floats =
        NUMBERS(f64, 0, -0.0, 0.5, -0.99, 1.5, -1, 127.9, 128, -129, 255.5, 256, 257, 259, 2049,
                2051, 2049 + 1e-9, 257 + 1e-9, 32768, -32769, 65504, 65519.9, 65520, 65536, 0x1p31,
                -0x1p31 - 1, 0x1p32, 0x1p63, -0x1p63, 0x1p64, 0x1p-24, 0x1p-25, 0x1.8p-24, 0x1p-133,
                0x1p-149, 1e-300, 1e300, INFINITY, -INFINITY);
    check_stores(floats, NUMBER_TYPES);
    check_stores(converted(floats, RILL_F32), NUMBER_TYPES);
    check_stores(NUMBERS(f32, NAN, -NAN), INTEGER_TYPES);

    const column integers =
        NUMBERS(i64, 0, 1, -1, 128, -129, 257, 2049, 65519, 65520, 16777217, 0x40400001,
                0x100000001, 0x4040000000000001, INT64_MAX, INT64_MIN);
    check_stores(integers, NUMBER_TYPES);
    check_stores(converted(integers, RILL_U64), NUMBER_TYPES);
}

PATH_TEST(conversions, load_every_number_type)
{
    const rill_type *const fields[] = { RILL_F64, RILL_I32 };
    for (size_t f = 0; f < COUNT_OF(fields); f++) {
        const dozen *d = dozen_of(fields[f], NUMBER_TYPES);
        const column want = zero_column(&d->type, 200);
        rill_column_binding bound[NUMBER_TYPES] = { 0 };
        trial t = { 0 };
        u64 seed = f;
        for (size_t c = 0; c < NUMBER_TYPES; c++) {
            const column numbers = random_column(number_types[c], want.count, &seed);
            bound[c].data = trial_input(&t, numbers.type->name, numbers);
            for (size_t i = 0; i < want.count; i++)
                number_convert(fields[f], (u8 *)item(want, i) + c * fields[f]->size, numbers.type,
                               item(numbers, i));
        }
        job j = typed_job(COPY, NULL, &d->type);
        j.views.values = d->zip;
        const rill_args args = { .count = want.count,
                                 .values_out = trial_output(&t, "values_out", want),
                                 .views = &(rill_bindings){ .values.columns = bound } };
        check_trial(build(j), &t, args, fields[f]->name);
    }
}
