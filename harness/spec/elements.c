#include "harness/spec/elements.h"

#include <float.h>
#include <math.h>
#include <string.h>

bool element_type_find(const char *name, int64_t custom_bytes, struct element_type *type, struct error *error)
{
    static const struct {
        const char *name;
        char kind;
        int size_bytes;
    } types[] = {{"bool", 'b', 1},   {"int8", 'i', 1},  {"uint8", 'u', 1},  {"int16", 'i', 2},
                 {"uint16", 'u', 2}, {"int32", 'i', 4}, {"int", 'i', 4},    {"uint32", 'u', 4},
                 {"uint", 'u', 4},   {"int64", 'i', 8}, {"uint64", 'u', 8}, {"half", 'f', 2},
                 {"float", 'f', 4},  {"double", 'f', 8}};
    if (text_equal(name, "custom")) {
        *type = (struct element_type){'u', 1, (int)min_i64(custom_bytes, INT32_MAX)};
        return custom_bytes > 0 || FAIL(error, ERROR_INPUT, "a custom type needs a \"TypeSize\" in bytes");
    }
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (int lanes = 1; lanes <= (types[i].kind == 'f' ? 16 : 1); lanes *= 2) {
            char spelling[16];
            text_format(spelling, sizeof spelling, "%s%.0d", types[i].name, lanes > 1 ? lanes : 0);
            *type = (struct element_type){types[i].kind, types[i].size_bytes, lanes};
            if (text_equal(spelling, name))
                return true;
        }
    return FAIL(error, ERROR_INPUT,
                "unknown type \"%s\"; use bool, int8 to int64, uint8 to uint64, custom, or half, float or "
                "double with an optional 2, 4, 8 or 16",
                name);
}

struct short_text element_c_name(struct element_type type)
{
    struct short_text name;
    if (type.kind == 'f')
        text_copy(name.text, sizeof name.text,
                  type.size_bytes == 2   ? "_Float16"
                  : type.size_bytes == 4 ? "float"
                                         : "double");
    else
        text_format(name.text, sizeof name.text, "__%sINT%d_TYPE__", type.kind == 'i' ? "" : "U",
                    8 * type.size_bytes);
    return name;
}

uint8_t element_poison(struct element_type type)
{
    return type.kind == 'f' ? 0xFF : 0xA5;
}

static double from_half(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                 : ldexp(fraction + (exponent ? 1024 : 0), (exponent ? exponent : 1) - 25);
    return bits >> 15 ? -size : size;
}

static uint16_t to_half(double value)
{
    int exponent = value == 0 ? -14 : (int)max_i64(ilogb(value), -14);
    int64_t bits = (exponent + 14) * 1024 + llrint(ldexp(fabs(value), 10 - exponent));
    return (uint16_t)(min_i64(bits, 31 << 10) | (signbit(value) ? 1 << 15 : 0));
}

/* The hosts are little-endian. */
union lane {
    uint64_t bits;
    float f32;
    double f64;
};

struct datum element_read(struct element_type type, const void *array, int64_t index)
{
    union lane lane = {0};
    memcpy(&lane, (const char *)array + index * type.size_bytes, (size_t)type.size_bytes);
    if (type.kind == 'f')
        return datum_real(type.size_bytes == 2   ? from_half((uint16_t)lane.bits)
                          : type.size_bytes == 4 ? lane.f32
                                                 : lane.f64);
    uint64_t sign = type.kind == 'i' ? 1ull << (8 * type.size_bytes - 1) : 0;
    return datum_integer((int64_t)((lane.bits ^ sign) - sign));
}

bool element_write(struct element_type type, void *array, int64_t index, struct datum value)
{
    union lane lane = {0};
    if (!datum_is_number(value))
        return false;
    double number = datum_number(value);
    if (type.kind != 'f') {
        int bits = type.kind == 'b' ? 1 : 8 * type.size_bytes - (type.kind == 'i');
        if (number != floor(number) || number >= ldexp(1, bits) ||
            number < (type.kind == 'i' ? -ldexp(1, bits) : 0))
            return false;
        lane.bits = datum_is_whole(value) ? (uint64_t)value.integer
                    : number < 0          ? (uint64_t)(int64_t)number
                                          : (uint64_t)number;
    } else if (type.size_bytes == 2) {
        lane.bits = to_half(number);
    } else if (type.size_bytes == 4) {
        lane.f32 = (float)number;
    } else {
        lane.f64 = number;
    }
    memcpy((char *)array + index * type.size_bytes, &lane, (size_t)type.size_bytes);
    return true;
}

struct tolerance element_usual_tolerance(struct element_type type)
{
    if (type.kind != 'f')
        return (struct tolerance){0};
    return type.size_bytes == 2 ? (struct tolerance){.absolute = 1e-3, .relative = 2e-3}
                                : (struct tolerance){.absolute = 1e-6, .relative = 1e-5};
}

/* Vectorised. It may doubt right answers, but never passes a wrong one. */
static bool are_surely_close(const float *got, const float *expected, int64_t count,
                             struct tolerance tolerance)
{
    float absolute = (float)(tolerance.absolute * 0.999), relative = (float)(tolerance.relative * 0.999);
    int doubts = 0;
#pragma omp simd reduction(| : doubts)
    for (int64_t i = 0; i < count; i++) {
        float difference = fabsf(got[i] - expected[i]);
        doubts |= !(difference <= absolute + relative * fabsf(expected[i])) | !(difference <= FLT_MAX);
    }
    return !doubts;
}

static double distance(struct element_type type, struct datum a, struct datum b)
{
    if (type.kind != 'f') {
        bool is_less = type.kind == 'i' ? a.integer < b.integer : (uint64_t)a.integer < (uint64_t)b.integer;
        return (double)((uint64_t)(is_less ? b : a).integer - (uint64_t)(is_less ? a : b).integer);
    }
    if (isfinite(a.real) && isfinite(b.real))
        return fabs(a.real - b.real);
    return a.real == b.real || (isnan(a.real) && isnan(b.real)) ? 0 : INFINITY;
}

static struct short_text show(struct element_type type, struct datum value)
{
    struct short_text result;
    if (type.kind == 'f')
        text_format(result.text, sizeof result.text, "%.*g", type.size_bytes == 8 ? 17 : 9, value.real);
    else
        text_format(result.text, sizeof result.text, type.kind == 'i' ? "%lld" : "%llu",
                    (long long)value.integer);
    return result;
}

bool elements_compare(struct element_type type, const void *got, const void *expected, int64_t count,
                      struct tolerance tolerance, struct error *error)
{
    if (memcmp(got, expected, (size_t)(count * type.size_bytes)) == 0 ||
        (type.kind == 'f' && type.size_bytes == 4 && !tolerance.is_summed &&
         are_surely_close(got, expected, count, tolerance)))
        return true;
    double sum = 0;
    for (int64_t i = 0; i < count; i++) {
        struct datum a = element_read(type, got, i), b = element_read(type, expected, i);
        double difference = distance(type, a, b);
        sum = difference + (tolerance.is_summed ? sum : 0);
        if (isinf(sum) || sum > tolerance.absolute + tolerance.relative * fabs(datum_number(b)))
            return FAIL(error, ERROR_WRONG, "%selement %lld: got %s, expected %s",
                        tolerance.is_summed ? "the summed difference passes its threshold at " : "",
                        (long long)i, show(type, a).text, show(type, b).text);
    }
    return true;
}

struct datum elements_sum(struct element_type type, const void *array, int64_t count, bool skips_poison)
{
    uint64_t poison = element_poison(type) * (UINT64_MAX / 255), whole = 0;
    long double real = 0;
    for (int64_t i = 0; i < count; i++) {
        if (skips_poison &&
            memcmp((const char *)array + i * type.size_bytes, &poison, (size_t)type.size_bytes) == 0)
            continue;
        struct datum value = element_read(type, array, i);
        if (type.kind == 'f')
            real += value.real;
        else
            whole += (uint64_t)value.integer;
    }
    return type.kind == 'f' ? datum_real((double)real) : datum_integer((int64_t)whole);
}

bool elements_compare_sums(struct element_type type, struct datum got, struct datum expected,
                           struct tolerance tolerance, struct error *error)
{
    if (got.kind == DATUM_REAL || expected.kind == DATUM_REAL) {
        type.kind = 'f';
        got = datum_real(datum_number(got));
        expected = datum_real(datum_number(expected));
    }
    double difference = distance(type, got, expected);
    return (isfinite(difference) &&
            difference <= tolerance.absolute + tolerance.relative * fabs(datum_number(expected))) ||
           FAIL(error, ERROR_WRONG, "the sum: got %s, expected %s", show(type, got).text,
                show(type, expected).text);
}
