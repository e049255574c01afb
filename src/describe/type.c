#include "src/describe/type.h"

#include "env/fail.h"
#include "env/integers.h"

#include <string.h>

enum {
    LONGEST_NAME = 255
};

#define NUMBER(name, size) const rill_type rill_##name = { #name, size, size, NULL }
NUMBER(i8, 1);
NUMBER(i16, 2);
NUMBER(i32, 4);
NUMBER(i64, 8);
NUMBER(u8, 1);
NUMBER(u16, 2);
NUMBER(u32, 4);
NUMBER(u64, 8);
NUMBER(f16, 2);
NUMBER(bf16, 2);
NUMBER(f32, 4);
NUMBER(f64, 8);

static const rill_type *const numbers[] = { RILL_I8,  RILL_I16,  RILL_I32, RILL_I64,
                                            RILL_U8,  RILL_U16,  RILL_U32, RILL_U64,
                                            RILL_F16, RILL_BF16, RILL_F32, RILL_F64 };

rill_type_kind rill_kind_of(const rill_type *type)
{
    if (type == RILL_I8 || type == RILL_I16 || type == RILL_I32 || type == RILL_I64)
        return RILL_SIGNED;
    if (type == RILL_U8 || type == RILL_U16 || type == RILL_U32 || type == RILL_U64)
        return RILL_UNSIGNED;
    return rill_widened(type) == RILL_F32 || type == RILL_F64 ? RILL_FLOAT : RILL_STRUCT;
}

bool rill_is_integer(const rill_type *type)
{
    return rill_kind_of(type) == RILL_SIGNED || rill_kind_of(type) == RILL_UNSIGNED;
}

bool rill_same_type(const rill_type *a, const rill_type *b)
{
    return a == b || (a->size == b->size && strcmp(a->name, b->name) == 0);
}

const rill_type *rill_widened(const rill_type *type)
{
    return type == RILL_F16 || type == RILL_BF16 ? RILL_F32 : type;
}

uint64_t rill_largest_integer(const rill_type *type)
{
    return UINT64_MAX >> (64 - 8 * type->size + (rill_kind_of(type) == RILL_SIGNED));
}

// Of the significand, or of an integer's magnitude.
static uint64_t digits(const rill_type *type)
{
    if (rill_is_integer(type))
        return 8 * type->size - (rill_kind_of(type) == RILL_SIGNED);
    return type == RILL_BF16 ? 8 : type == RILL_F16 ? 11 : type == RILL_F32 ? 24 : 53;
}

uint64_t rill_infinity_bits(const rill_type *type)
{
    if (rill_kind_of(type) != RILL_FLOAT)
        return 0;
    return (UINT64_C(1) << (8 * type->size - 1)) - (UINT64_C(1) << (digits(type) - 1));
}

static bool holds(const rill_type *wide, const rill_type *type)
{
    if (rill_kind_of(type) == RILL_FLOAT)
        return wide == type || (rill_kind_of(wide) == RILL_FLOAT && wide->size > type->size);
    return digits(wide) >= digits(type) &&
           (rill_kind_of(wide) != RILL_UNSIGNED || rill_kind_of(type) == RILL_UNSIGNED);
}

const rill_type *rill_common_type(const rill_type *a, const rill_type *b)
{
    if (rill_kind_of(a) == RILL_STRUCT || rill_kind_of(b) == RILL_STRUCT)
        return rill_same_type(a, b) ? a : NULL;
    const rill_type *best = NULL;
    for (size_t k = 0; k < COUNT_OF(numbers); k++)
        if (holds(numbers[k], a) && holds(numbers[k], b) &&
            (!best || numbers[k]->size < best->size))
            best = numbers[k];
    return best;
}

bool rill_is_name(const char *text, const char *also)
{
    size_t k = 0;
    for (; text && text[k] && k <= LONGEST_NAME; k++) {
        const char c = text[k];
        const bool starts = c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        if (!starts && (k == 0 || !((c >= '0' && c <= '9') || strchr(also, c))))
            return false;
    }
    return k > 0 && k <= LONGEST_NAME;
}

rill_status rill_check_type(const rill_type *type, const char *field, rill_error *err)
{
    if (!type)
        return rill_refuse(err, "%s is NULL, expected a type such as RILL_U32", field);
    if (rill_kind_of(type) != RILL_STRUCT)
        return RILL_OK;
    if (!rill_is_name(type->name, ""))
        return rill_refuse(err, "%s.name is \"%.64s\", expected a C identifier", field,
                           type->name ? type->name : "");
    for (size_t k = 0; k < COUNT_OF(numbers); k++)
        if (strcmp(type->name, numbers[k]->name) == 0)
            return rill_refuse(err, "%s is a copy of a number type, expected &rill_%s itself",
                               field, type->name);
    if (type->size > RILL_MAX_ITEM_BYTES)
        return rill_fail(err, RILL_LIMIT_EXCEEDED, "%s.size is %zu, and the limit is %d", field,
                         type->size, RILL_MAX_ITEM_BYTES);
    if (!rill_is_power_of_two(type->alignment))
        return rill_refuse(err, "%s.alignment is %zu, expected a power of two", field,
                           type->alignment);
    if (type->alignment > RILL_MAX_ALIGNMENT)
        return rill_fail(err, RILL_LIMIT_EXCEEDED, "%s.alignment is %zu, and the limit is %d",
                         field, type->alignment, RILL_MAX_ALIGNMENT);
    if (type->size == 0 || type->size % type->alignment != 0)
        return rill_refuse(err,
                           "%s.size is %zu, expected a positive multiple of the alignment, %zu",
                           field, type->size, type->alignment);
    return RILL_OK;
}

rill_status rill_check_conversion(const rill_type *from, const rill_type *to, const char *field,
                                  rill_error *err)
{
    const bool are_numbers = rill_kind_of(from) != RILL_STRUCT && rill_kind_of(to) != RILL_STRUCT;
    if (are_numbers || rill_same_type(from, to))
        return RILL_OK;
    return rill_refuse(err,
                       "%s needs %s converted to %s, expected two numbers, one type, or a `map` "
                       "that converts",
                       field, from->name, to->name);
}
