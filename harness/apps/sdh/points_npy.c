/* A NumPy array of shape (N, 3): floats or integers of 4 or 8 bytes, in either byte order and layout. */
#include <stdlib.h>
#include <string.h>

#include "harness/apps/sdh/points.h"
#include "harness/base/text.h"

struct layout {
    char kind;
    size_t element_bytes;
    bool is_big_endian, is_fortran;
    int64_t rows;
};

/* What follows a key of the header's dictionary, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": (") : "";
}

static bool read_layout(const char *header, struct layout *layout, struct error *error)
{
    const char *type = value_of(header, "descr");
    if (strlen(type) < 4 || !strchr("<>", type[0]) || !strchr("fi", type[1]) || !strchr("48", type[2]))
        return FAIL(error, ERROR_INPUT,
                    "its elements are not float64, float32, int64 or int32; convert them");
    char *rest;
    *layout = (struct layout){.kind = type[1],
                              .element_bytes = (size_t)(type[2] - '0'),
                              .is_big_endian = type[0] == '>',
                              .is_fortran = text_starts_with(value_of(header, "fortran_order"), "True"),
                              .rows = strtoll(value_of(header, "shape"), &rest, 10)};
    return (layout->rows >= 0 && strtol(rest + strspn(rest, "L, "), &rest, 10) == 3 &&
            rest[strspn(rest, "L, ")] == ')') ||
           FAIL(error, ERROR_INPUT, "its shape is not (N, 3); save one row of x, y, z for each point");
}

static uint64_t read_bits(const char *bytes, size_t count, bool is_big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits = bits << 8 | (uint8_t)bytes[is_big_endian ? i : count - 1 - i];
    return bits;
}

static double read_element(const struct layout *layout, const char *bytes)
{
    union {
        uint64_t bits;
        double real;
    } wide = {read_bits(bytes, layout->element_bytes, layout->is_big_endian)};
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)wide.bits};
    if (layout->element_bytes == 8)
        return layout->kind == 'f' ? wide.real : (double)(int64_t)wide.bits;
    return layout->kind == 'f' ? narrow.real : (double)(int32_t)narrow.bits;
}

bool points_from_npy(struct points *points, char *data, size_t size_bytes, struct error *error)
{
    size_t header_at = size_bytes > 6 && data[6] == 1 ? 10 : 12;
    size_t elements_at = size_bytes > header_at ? header_at + read_bits(data + 8, header_at - 8, false) : 0;
    if (elements_at <= header_at || elements_at > size_bytes)
        return FAIL(error, ERROR_INPUT, "its header is damaged; save it again");
    data[elements_at - 1] = '\0';
    struct layout layout;
    if (!read_layout(data + header_at, &layout, error))
        return false;
    if ((double)layout.rows * 3 * (double)layout.element_bytes != (double)(size_bytes - elements_at))
        return FAIL(error, ERROR_INPUT, "its header promises %s points, but %s follow; save it again",
                    text_count(layout.rows).text, text_bytes((double)(size_bytes - elements_at)).text);
    *points =
        (struct points){allocate((size_t)layout.rows + 1, 3 * sizeof *points->values, error), layout.rows};
    for (int64_t at = 0; points->values && at < 3 * layout.rows; at++) {
        int64_t stored = layout.is_fortran ? at % 3 * layout.rows + at / 3 : at;
        points->values[at] =
            read_element(&layout, data + elements_at + (size_t)stored * layout.element_bytes);
    }
    return points->values != NULL;
}
