#include "harness/apps/sdh/points.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/text.h"

static const size_t LARGEST_FILE_BYTES = (size_t)1 << 36;

static bool parse(struct points *points, char *data, size_t size_bytes, struct error *error)
{
    if (text_starts_with(data, "\x93NUMPY"))
        return points_from_npy(points, data, size_bytes, error);
    if (strlen(data) != size_bytes)
        return FAIL(error, ERROR_INPUT,
                    "it is neither .npy nor plain text; save it as UTF-8 text or with numpy.save");
    return points_from_text(points, data, error);
}

static bool check(const struct points *points, struct error *error)
{
    for (int64_t at = 0; at < 3 * points->count; at++)
        if (!(fabs(points->values[at]) <= POINTS_LARGEST))
            return FAIL(error, ERROR_INPUT, "point %" PRId64 " has %c = %s; remove or correct it", at / 3 + 1,
                        "xyz"[at % 3], isnan(points->values[at]) ? "NaN" : "infinity or over 1e100");
    return points->count > 0 || FAIL(error, ERROR_INPUT, "it holds no points; give x, y and z for each");
}

bool points_read(struct points *points, const char *path, struct error *error)
{
    *points = (struct points){0};
    size_t size_bytes;
    char *data = file_read(path, LARGEST_FILE_BYTES, &size_bytes, error);
    if (!data)
        return false;
    bool ok = parse(points, data, size_bytes, error) && check(points, error);
    free(data);
    if (!ok)
        error_prefix(error, "%s", path);
    return ok;
}
