#include "harness/apps/correlate/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/csv.h"
#include "harness/base/files.h"
#include "harness/base/json.h"
#include "harness/base/text.h"

enum { FILE_MAX_BYTES = 8 << 20, FIELDS_MAX = 32 };
static const char *const SITE_KEYS[] = {"latitude", "longitude", "altitude"};
static const char *const ANTENNA_KEYS[] = {"east", "north", "up", "name"};
static const double SITE_LIMITS[] = {90, 360, 9000}, OFFSET_LIMIT_M = 1.3e7;

static double *site_value(struct array *array, int which)
{
    return which == 0 ? &array->latitude_deg : which == 1 ? &array->longitude_deg : &array->altitude_m;
}

static bool set_number(double *number, double value, const char *key, double limit, struct error *error)
{
    *number = value;
    return fabs(value) <= limit ||
           FAIL(error, ERROR_INPUT,
                "%s is missing or wrong; give a number from -%.0f to %.0f, with a decimal point", key, limit,
                limit);
}

static bool set_name(char name[ARRAY_NAME_BYTES], const char *text, struct error *error)
{
    for (const char *at = text; *at; at++)
        if (*at < ' ' || *at > '~' || at - text == ARRAY_NAME_BYTES - 1)
            return FAIL(error, ERROR_INPUT,
                        "\"%s\" cannot be a name in UVH5; use up to %d characters of ASCII", text,
                        ARRAY_NAME_BYTES - 1);
    text_copy(name, ARRAY_NAME_BYTES, text);
    return true;
}

static bool add_antenna(struct array *array, const char *name, const double offset_m[3], struct error *error)
{
    if (!grow(&array->antennas, array->count, sizeof *array->antennas, error))
        return false;
    struct antenna *antenna = &array->antennas[array->count];
    text_format(antenna->name, sizeof antenna->name, "%zu", array->count);
    if (name[0] && !set_name(antenna->name, name, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (!set_number(&antenna->offset_m[axis], offset_m[axis], ANTENNA_KEYS[axis], OFFSET_LIMIT_M, error))
            return false;
    for (const struct antenna *other = array->antennas; other < antenna; other++) {
        const double *its = other->offset_m;
        if (text_equal(other->name, antenna->name) ||
            hypot(hypot(its[0] - offset_m[0], its[1] - offset_m[1]), its[2] - offset_m[2]) < 0.01)
            return FAIL(error, ERROR_INPUT, "antenna %s has the name or place of %s; give each its own",
                        antenna->name, other->name);
    }
    array->count++;
    return true;
}

static bool read_json(struct array *array, const struct json_file *file, struct error *error)
{
    const cJSON *item;
    for (int i = 0; i < 3; i++)
        *site_value(array, i) = json_number(file->root, SITE_KEYS[i]);
    if (!set_name(array->telescope, json_text(file->root, "telescope"), error))
        return json_file_blame(file, json_member(file->root, "telescope"), error);
    cJSON_ArrayForEach (item, json_member(file->root, "antennas")) {
        double offset_m[3];
        char number[32] = "";
        for (int axis = 0; axis < 3; axis++)
            offset_m[axis] = json_number(item, ANTENNA_KEYS[axis]);
        if (cJSON_IsNumber(json_member(item, "name")))
            text_format(number, sizeof number, "%.15g", json_number(item, "name"));
        if (!add_antenna(array, number[0] ? number : json_text(item, "name"), offset_m, error))
            return json_file_blame(file, item, error);
    }
    return true;
}

static int find_field(const char *const fields[], const char *key)
{
    int at = 0;
    while (at < FIELDS_MAX && strcasecmp(fields[at], key) != 0)
        at++;
    return at;
}

/* Rows of a key and its value come first, then a heading that names the columns, then the antennas. */
static bool read_row(struct array *array, const char *const fields[], int columns[5], struct error *error)
{
    if (columns[0] < FIELDS_MAX) {
        double offset_m[3];
        for (int axis = 0; axis < 3; axis++)
            text_to_number(fields[columns[axis]], &offset_m[axis]);
        for (int i = columns[4] + 1; i < FIELDS_MAX; i++)
            if (fields[i][0])
                return FAIL(error, ERROR_INPUT, "there are more fields than headings; use a decimal point");
        return add_antenna(array, fields[columns[3]], offset_m, error);
    }
    for (int i = 0; i < 4; i++)
        columns[i] = find_field(fields, ANTENNA_KEYS[i]);
    for (int i = 0; i < FIELDS_MAX; i++)
        columns[4] = fields[i][0] ? i : columns[4];
    for (int i = 0; i < 3; i++)
        if (strcasecmp(fields[0], SITE_KEYS[i]) == 0)
            text_to_number(fields[2][0] ? "" : fields[1], site_value(array, i));
    return strcasecmp(fields[0], "telescope") != 0 || set_name(array->telescope, fields[1], error);
}

static bool read_csv(struct array *array, const char *path, char *text, struct error *error)
{
    int columns[5] = {FIELDS_MAX}; /* of ANTENNA_KEYS, and the last */
    array->latitude_deg = array->longitude_deg = array->altitude_m = NAN;
    for (int number = 1; *text; number++) {
        char *line = csv_next_line(&text);
        const char *fields[FIELDS_MAX + 1];
        if (line[strspn(line, " \t,;\"")] == '\0' || line[0] == '#')
            continue;
        int count = csv_split(line,
                              strchr(line, '\t')  ? "\t"
                              : strchr(line, ';') ? ";"
                                                  : ",",
                              fields, FIELDS_MAX);
        while (count <= FIELDS_MAX)
            fields[count++] = "";
        if (!read_row(array, fields, columns, error)) {
            error_prefix(error, "%s:%d", path, number);
            return false;
        }
    }
    return true;
}

static bool check(struct array *array, struct error *error)
{
    if (array->count == 0)
        return FAIL(error, ERROR_INPUT,
                    "it has no antennas; give each a name, east, north and up, in UTF-8 JSON or CSV");
    for (int i = 0; i < 3; i++)
        if (!set_number(site_value(array, i), *site_value(array, i), SITE_KEYS[i], SITE_LIMITS[i], error))
            return false;
    array->longitude_deg = remainder(array->longitude_deg, 360);
    return true;
}

bool array_load(struct array *array, const char *path, struct error *error)
{
    size_t size_bytes;
    struct json_file file = {0};
    *array = (struct array){0};
    char *text = file_read(path, FILE_MAX_BYTES, &size_bytes, error);
    if (!text)
        return false;
    char *start = text_skip_mark(text);
    bool ok = start[strspn(start, " \t\r\n")] == '{' || text_ends_with(path, ".json")
                  ? json_file_load(&file, path, error) && read_json(array, &file, error)
                  : read_csv(array, path, start, error);
    json_file_destroy(&file);
    free(text);
    if (ok && !check(array, error)) {
        error_prefix(error, "%s", path);
        return false;
    }
    return ok;
}

void array_earth_offset(const struct array *array, const struct antenna *antenna, double offset_m[3])
{
    double latitude = array->latitude_deg * M_PI / 180, longitude = array->longitude_deg * M_PI / 180;
    double east = antenna->offset_m[0], north = antenna->offset_m[1], up = antenna->offset_m[2];
    double outward = cos(latitude) * up - sin(latitude) * north;
    offset_m[0] = cos(longitude) * outward - sin(longitude) * east;
    offset_m[1] = sin(longitude) * outward + cos(longitude) * east;
    offset_m[2] = sin(latitude) * up + cos(latitude) * north;
}
