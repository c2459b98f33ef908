#include "harness/signal/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *prefixes;
    char kind;
    bool is_complex;
} KINDS[] = {{"f rf float", 'f', false}, {"cf fc complex", 'f', true}, {"s i ri int", 'i', false},
             {"cs ci sc", 'i', true},    {"u ru uint", 'u', false},    {"cu", 'u', true}};

bool signal_format_parse(const char *name, struct signal_format *format)
{
    char prefix[16], *rest;
    int length = (int)strcspn(name, "0123456789");
    text_format(prefix, sizeof prefix, "%.*s", length, name);
    long bits = strtol(name + length, &rest, 10) / (text_is_among(prefix, "complex") ? 2 : 1);
    if ((rest[0] && !text_is_among(rest, "_le _be")) || (bits != 8 && bits != 16 && bits != 32 && bits != 64))
        return false;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (text_is_among(prefix, KINDS[i].prefixes)) {
            *format = (struct signal_format){.kind = KINDS[i].kind,
                                             .bytes = (int)bits / 8,
                                             .is_complex = KINDS[i].is_complex,
                                             .is_big_endian = bits > 8 && text_is_among(rest, "_be")};
            return format->kind != 'f' || bits >= 32;
        }
    return false;
}

struct short_text signal_format_name(struct signal_format format)
{
    struct short_text name;
    text_format(name.text, sizeof name.text, "%s%c%d%s", format.is_complex ? "c" : "",
                format.kind == 'i' ? 's' : format.kind, 8 * format.bytes, format.is_big_endian ? "_be" : "");
    return name;
}

static void reverse(uint8_t *value, int size_bytes)
{
    for (int low = 0, high = size_bytes - 1; low < high; low++, high--) {
        uint8_t kept = value[low];
        value[low] = value[high];
        value[high] = kept;
    }
}

void signal_convert(struct signal_format format, void *from, int64_t from_step, float *to, int64_t to_step,
                    int64_t count)
{
    for (int64_t n = 0; format.is_big_endian && n < count; n++)
        reverse((uint8_t *)from + n * from_step * format.bytes, format.bytes);
    /* An unsigned converter's zero lies between its two middle codes, as at 127.5. */
    double zero = 0, scale = 1;
    if (format.kind != 'f' && !format.keeps_integers) {
        double half = ldexp(1, 8 * format.bytes - 1);
        zero = format.kind == 'u' ? half - 0.5 : 0;
        scale = 1 / (format.kind == 'u' ? zero : half);
    }
#define CONVERT(letter, type)                                    \
    if (format.kind == (letter) && format.bytes == sizeof(type)) \
        for (int64_t n = 0; n < count; n++)                      \
            to[n * to_step] = (float)(((double)((const type *)from)[n * from_step] - zero) * scale);
    CONVERT('u', uint8_t)
    CONVERT('u', uint16_t)
    CONVERT('u', uint32_t)
    CONVERT('u', uint64_t)
    CONVERT('i', int8_t)
    CONVERT('i', int16_t)
    CONVERT('i', int32_t)
    CONVERT('i', int64_t)
    CONVERT('f', float)
    CONVERT('f', double)
}
