#include "number.h"

#include <math.h>
#include <string.h>

const rill_type *const number_types[NUMBER_TYPES] = {
    RILL_I8,  RILL_U8,  RILL_I16, RILL_U16,  RILL_I32, RILL_U32,
    RILL_I64, RILL_U64, RILL_F16, RILL_BF16, RILL_F32, RILL_F64,
};

bool is_number(const rill_type *type)
{
    for (int i = 0; i < NUMBER_TYPES; i++)
        if (type == number_types[i])
            return true;
    return false;
}

bool is_float(const rill_type *type)
{
    return type == RILL_F32 || type == RILL_F64 || type == RILL_F16 || type == RILL_BF16;
}

bool is_signed(const rill_type *integer)
{
    return integer->name[0] == 'i';
}

// Sign-extended. Like CUDA, this takes the machine to be little-endian.
static u64 integer_bits(const rill_type *type, const void *from)
{
    u64 bits = 0;
    memcpy(&bits, from, type->size);
    const u64 sign = is_signed(type) ? UINT64_C(1) << (8 * type->size - 1) : 0;
    return (bits ^ sign) - sign;
}

typedef struct half_format {
    int fraction_bits, bias;
    unsigned infinity;
} half_format;

static half_format format_of(const rill_type *type)
{
    return type == RILL_F16 ? (half_format){ 10, 15, 0x7c00 } : (half_format){ 7, 127, 0x7f80 };
}

static long double half_value(half_format format, unsigned bits)
{
    const unsigned magnitude = bits & 0x7fff, one = 1U << format.fraction_bits;
    const int exponent = magnitude < one ? 1 : (int)(magnitude / one);
    const unsigned significand = magnitude < one ? magnitude : one + magnitude % one;
    long double value = ldexpl(significand, exponent - format.bias - format.fraction_bits);
    if (magnitude >= format.infinity)
        value = magnitude == format.infinity ? INFINITY : NAN;
    return bits & 0x8000 ? -value : value;
}

static u16 half_bits(half_format format, long double value)
{
    const long double magnitude = fabsl(value);
    long double bits = magnitude;
    if (isnormal(magnitude)) {
        const int exponent = (int)fmaxl(logbl(magnitude), 1 - format.bias);
        // A significand that rounds up to the next power of two carries into the exponent.
        bits = rintl(ldexpl(magnitude, format.fraction_bits - exponent)) +
               ldexpl(exponent + format.bias - 1, format.fraction_bits);
    }
    return (u16)((unsigned)fminl(bits, format.infinity) | (signbit(value) ? 0x8000 : 0));
}

long double number_get(const rill_type *type, const void *from)
{
    if (type == RILL_F32)
        return *(const f32 *)from;
    if (type == RILL_F64)
        return *(const f64 *)from;
    if (is_float(type))
        return half_value(format_of(type), *(const u16 *)from);
    const u64 bits = integer_bits(type, from);
    return is_signed(type) ? (long double)(i64)bits : (long double)bits;
}

static u64 saturate(const rill_type *type, long double value)
{
    const long double end = ldexpl(1, 8 * (int)type->size - is_signed(type));
    const long double held = fminl(fmaxl(value, is_signed(type) ? -end : 0), end - 1);
    return held < 0 ? (u64)(i64)held : (u64)held;
}

void number_set(const rill_type *type, void *to, long double value)
{
    if (!is_float(type)) {
        const u64 bits = isnan(value) ? 0 : saturate(type, value);
        memcpy(to, &bits, type->size);
    } else if (isnan(value)) {
        memset(to, 0xff, type->size);
        ((u8 *)to)[type->size - 1] = 0x7f;
    } else if (type == RILL_F32) {
        *(f32 *)to = (f32)value;
    } else if (type == RILL_F64) {
        *(f64 *)to = (f64)value;
    } else {
        *(u16 *)to = half_bits(format_of(type), value);
    }
}

void number_convert(const rill_type *to_type, void *to, const rill_type *from_type,
                    const void *from)
{
    if (is_float(to_type) || is_float(from_type)) {
        number_set(to_type, to, number_get(from_type, from));
    } else {
        const u64 bits = integer_bits(from_type, from);
        memcpy(to, &bits, to_type->size);
    }
}

u64 ordered_form(const rill_type *type, const void *from)
{
    const u64 sign = UINT64_C(1) << (8 * type->size - 1), all = sign | (sign - 1);
    const u64 bits = integer_bits(type, from) & all;
    if (!is_float(type))
        return is_signed(type) ? bits ^ sign : bits;
    const long double value = number_get(type, from);
    if (isnan(value))
        return all;
    return value < 0 ? bits ^ all : bits | sign;
}

static long double nearest(const rill_type *type, long double value)
{
    void *held = &(union {
        f32 narrow;
        f64 wide;
    }){ 0 };
    number_set(type, held, value);
    return number_get(type, held);
}

// An integer type's limits have both its range and all its digits.
static bool holds(const rill_type *wide, const rill_type *narrow)
{
    if (is_float(narrow))
        return wide == narrow || (is_float(wide) && wide->size > narrow->size);
    const long double low = nearest(narrow, -INFINITY), high = nearest(narrow, INFINITY);
    return nearest(wide, low) == low && nearest(wide, high) == high;
}

const rill_type *common_type(const rill_type *a, const rill_type *b)
{
    if (a == b)
        return a;
    const rill_type *best = NULL;
    for (int i = 0; i < NUMBER_TYPES; i++) {
        const rill_type *type = number_types[i];
        if (holds(type, a) && holds(type, b) && (!best || type->size < best->size))
            best = type;
    }
    return best;
}

#define INTEGER_OPERATOR(name, op)                                                                 \
    static void name(const rill_type *type, void *out, const void *a, const void *b)               \
    {                                                                                              \
        const u64 bits = integer_bits(type, a) op integer_bits(type, b);                           \
        memcpy(out, &bits, type->size);                                                            \
    }

// Floats are combined in their own type, since going through long double would round twice.
#define NUMBER_OPERATOR(name, op)                                                                  \
    INTEGER_OPERATOR(wrapping_##name, op)                                                          \
    static void name(const rill_type *type, void *out, const void *a, const void *b)               \
    {                                                                                              \
        if (type == RILL_F32)                                                                      \
            *(f32 *)out = (*(const f32 *)a)op(*(const f32 *)b);                                    \
        else if (type == RILL_F64)                                                                 \
            *(f64 *)out = (*(const f64 *)a)op(*(const f64 *)b);                                    \
        else                                                                                       \
            wrapping_##name(type, out, a, b);                                                      \
    }

NUMBER_OPERATOR(sum, +)
NUMBER_OPERATOR(product, *)
INTEGER_OPERATOR(bit_and, &)
INTEGER_OPERATOR(bit_or, |)
INTEGER_OPERATOR(bit_xor, ^)

static void extreme(const rill_type *type, void *out, const void *a, const void *b, bool least)
{
    const long double x = number_get(type, a), y = number_get(type, b);
    const bool a_is_lower = x < y || (x == y && signbit(x));
    if (isnan(x) || isnan(y))
        number_set(type, out, NAN);
    else
        memmove(out, a_is_lower == least ? a : b, type->size);
}

static void minimum(const rill_type *type, void *out, const void *a, const void *b)
{
    extreme(type, out, a, b, true);
}

static void maximum(const rill_type *type, void *out, const void *a, const void *b)
{
    extreme(type, out, a, b, false);
}

const builtin *find_builtin(const char *combine)
{
    static const builtin builtins[] = {
        { RILL_SUM, sum, 0 },
        { RILL_PRODUCT, product, 1 },
        { RILL_MIN, minimum, INFINITY },
        { RILL_MAX, maximum, -INFINITY },
        { RILL_ARG_MIN, minimum, INFINITY },
        { RILL_ARG_MAX, maximum, -INFINITY },
        { RILL_BIT_AND, bit_and, -1 },
        { RILL_BIT_OR, bit_or, 0 },
        { RILL_BIT_XOR, bit_xor, 0 },
    };
    for (size_t i = 0; i < sizeof builtins / sizeof builtins[0]; i++)
        if (!strcmp(builtins[i].name, combine ? combine : RILL_SUM))
            return &builtins[i];
    return NULL;
}

void builtin_identity(const builtin *op, const rill_type *type, void *out)
{
    if (op->combine == bit_and)
        memset(out, 0xff, type->size);
    else
        number_set(type, out, op->identity);
}
