/* libFuzzer's entry to the readers of points and arrays. A first line that starts with @ is --columns. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/apps/correlate/array.h"
#include "harness/apps/sdh/points.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

static void insist(bool condition)
{
    if (!condition)
        abort();
}

static void read_points(const char *text, size_t size_bytes, const char *columns)
{
    struct error error = {0};
    struct points points = {.columns = columns};
    bool is_npy = text[0] == '\x93'; /* the rest of points_parse is slow to start, and only refuses */
    bool ok = is_npy                 ? points_parse(&points, "file", text, size_bytes, &error)
              : points_are_xyz(text) ? points_from_xyz(&points, text, &error)
                                     : points_from_table(&points, text, &error);
    insist(ok || error.kind == ERROR_INPUT);
    int64_t count = 0;
    for (size_t i = 0; i < points.frame_count; i++)
        count += points.frames[i].count;
    insist(count == points.count && (size_t)count <= size_bytes);
    for (int64_t i = 0; i < 3 * count; i++)
        insist(isfinite(points.values[i]));
    points_release(&points);
}

static void read_array(char *text, size_t size_bytes, const char *columns)
{
    struct error error = {0};
    struct array array;
    bool ok = array_parse(&array, "file", text, size_bytes, (struct array_options){columns, NULL}, &error);
    insist(ok ? array.count > 0 && fabs(array.site.latitude_deg) <= 90 : error.kind == ERROR_INPUT);
    for (size_t i = 0; ok && i < 3 * array.count; i++)
        insist(isfinite(array.antennas[i / 3].offset_m[i % 3]) && array.antennas[i / 3].name[0]);
    free(array.antennas);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    char *copy = calloc(size_bytes + 1, 1), *text = copy, *columns = NULL;
    if (!copy)
        return 0;
    memcpy(copy, data, size_bytes);
    if (*copy == '@' && strchr(copy, '\n')) {
        columns = copy + 1;
        text = strchr(copy, '\n');
        *text++ = '\0';
    }
    read_points(text, size_bytes - (size_t)(text - copy), columns);
    read_array(text, size_bytes - (size_t)(text - copy), columns);
    free(copy);
    return 0;
}
