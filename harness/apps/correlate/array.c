#include "harness/apps/correlate/array.h"

#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/json.h"
#include "harness/base/table.h"
#include "harness/base/text.h"
#include "harness/recording/reader.h"

enum { FILE_MAX_BYTES = 8 << 20 };
static const char *const AXIS_NAMES[] = {"east", "north", "up"};
static const double OFFSET_LIMIT_M = 1.3e7, FAR_M = 1e5, SAME_PLACE_M = 0.01;

static bool check_number(double value, const char *key, double limit, struct error *error)
{
    return fabs(value) <= limit ||
           FAIL(error, ERROR_INPUT, "%s is missing or wrong; give a number from -%.0f to %.0f", key, limit,
                limit);
}

bool array_check_site(const struct array *array, struct error *error)
{
    return check_number(array->site.latitude_deg, "the site's latitude", 90, error) &&
           check_number(array->site.longitude_deg, "the site's longitude", 360, error) &&
           check_number(array->site.altitude_m, "the site's altitude", 9000, error);
}

bool array_set_name(char name[ARRAY_NAME_BYTES], const char *text, struct error *error)
{
    for (const char *at = text; *at; at++)
        if (*at < ' ' || *at > '~' || at - text == ARRAY_NAME_BYTES - 1)
            return FAIL(error, ERROR_INPUT,
                        "\"%s\" cannot be a name in UVH5; use up to %d characters of ASCII", text,
                        ARRAY_NAME_BYTES - 1);
    text_copy(name, ARRAY_NAME_BYTES, text);
    return true;
}

bool array_add(struct array *array, struct antenna antenna, struct error *error)
{
    if (array->count == INPUTS_MAX)
        return FAIL(error, ERROR_INPUT, "there are more antennas than the limit of %s; list fewer",
                    text_count(INPUTS_MAX).text);
    if (!grow(&array->antennas, array->count, sizeof *array->antennas, error))
        return false;
    array->antennas[array->count++] = antenna;
    return true;
}

static bool add_json_antenna(struct array *array, const cJSON *item, struct error *error)
{
    struct antenna antenna = {.number = -1};
    if (!json_to_integer(json_member(item, "number"), &antenna.number) || antenna.number > INT32_MAX)
        antenna.number = -1;
    if (cJSON_IsNumber(json_member(item, "name")))
        text_format(antenna.name, sizeof antenna.name, "%.15g", json_number(item, "name"));
    else if (!array_set_name(antenna.name, json_text(item, "name"), error))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        antenna.offset_m[axis] = json_number(item, AXIS_NAMES[axis]);
        if (!check_number(antenna.offset_m[axis], AXIS_NAMES[axis], OFFSET_LIMIT_M, error))
            return false;
    }
    return array_add(array, antenna, error);
}

static bool read_json(struct array *array, struct json_file *file, struct error *error)
{
    if (!json_file_parse(file, error))
        return false;
    const cJSON *root = file->root, *item;
    array->site = (struct place){json_number(root, "latitude"), json_number(root, "longitude"),
                                 json_number(root, "altitude")};
    if (!array_set_name(array->telescope, json_text(root, "telescope"), error))
        return json_file_blame(file, json_member(root, "telescope"), error);
    cJSON_ArrayForEach (item, json_member(root, "antennas"))
        if (!add_json_antenna(array, item, error))
            return json_file_blame(file, item, error);
    return true;
}

static void keep(void *element)
{
    (void)element;
}

bool array_are_distinct(const void *elements, size_t count, size_t element_bytes,
                        int (*compare)(const void *, const void *))
{
    void *seen = NULL;
    bool are_distinct = true;
    for (const char *element = elements; are_distinct && count-- > 0; element += element_bytes) {
        const char **node = tsearch(element, &seen, compare);
        are_distinct = node && *node == element;
    }
    tdestroy(seen, keep);
    return are_distinct;
}

static int compare_numbers(const void *first, const void *second)
{
    const struct antenna *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

/* The file's numbers count only if every antenna has its own. An antenna with no name is named by its number.
 */
static void settle_numbers(struct array *array)
{
    struct antenna *antennas = array->antennas;
    bool has_some = false,
         has_all = array_are_distinct(antennas, array->count, sizeof *antennas, compare_numbers);
    for (size_t i = 0; i < array->count; i++) {
        has_some |= antennas[i].number >= 0;
        has_all &= antennas[i].number >= 0;
    }
    if (has_some && !has_all)
        warnings_add(&array->warnings,
                     "not every antenna has a whole number of its own, so they are numbered from 0");
    for (size_t i = 0; i < array->count; i++) {
        antennas[i].number = has_all ? antennas[i].number : (int64_t)i;
        if (!antennas[i].name[0])
            text_format(antennas[i].name, ARRAY_NAME_BYTES, "%" PRId64, antennas[i].number);
    }
}

/* A name beats a number. */
static const struct antenna *find_antenna(const struct array *array, const char *name, struct error *error)
{
    int64_t number;
    bool is_number = text_to_integer(name, &number);
    const struct antenna *found = NULL;
    for (int pass = 0; pass < 3 && !found; pass++)
        for (const struct antenna *antenna = array->antennas; antenna < array->antennas + array->count;
             antenna++) {
            if (!(pass == 0   ? text_equal(antenna->name, name)
                  : pass == 1 ? strcasecmp(antenna->name, name) == 0
                              : is_number && antenna->number == number))
                continue;
            if (found) {
                FAIL(error, ERROR_INPUT, "two antennas are \"%s\"; give each its own name and number", name);
                return NULL;
            }
            found = antenna;
        }
    if (!found)
        FAIL(error, ERROR_INPUT, "no antenna is \"%s\"; give --array-antennas names or numbers from the file",
             name);
    return found;
}

static bool choose(struct array *array, const char *list, struct error *error)
{
    struct csv_row *names = allocate(1, sizeof *names, error);
    struct array chosen = {0};
    bool ok = names != NULL;
    if (ok)
        csv_split(names, list, list + strlen(list), ',');
    for (int i = 0; ok && i < names->written_count; i++) {
        const struct antenna *antenna = find_antenna(array, names->cells[i], error);
        ok = antenna && array_add(&chosen, *antenna, error);
    }
    free(names);
    free(array->antennas);
    array->antennas = chosen.antennas;
    array->count = chosen.count;
    return ok;
}

static double length_of(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

/* Positions in another frame, taken for east, north and up, land far from the ground. */
static bool check_place(const struct array *array, const struct antenna *antenna, struct error *error)
{
    double site_m[3], position_m[3];
    for (int axis = 0; axis < 3; axis++)
        if (!check_number(antenna->offset_m[axis], AXIS_NAMES[axis], OFFSET_LIMIT_M, error))
            return false;
    earth_position_of(array->site, site_m);
    earth_from_local(array->site, antenna->offset_m, position_m);
    for (int axis = 0; axis < 3; axis++)
        position_m[axis] += site_m[axis];
    double altitude_m = earth_place_of(position_m).altitude_m;
    return fabs(altitude_m) < FAR_M ||
           FAIL(error, ERROR_INPUT, "antenna %s would be %s km %s the ground; %s", antenna->name,
                text_count(llround(fabs(altitude_m) / 1e3)).text, altitude_m > 0 ? "above" : "below",
                fabs(earth_place_of(antenna->offset_m).altitude_m) < FAR_M
                    ? "these are Earth-centred (ITRF) positions, so title their columns x, y and z"
                    : "give metres east, north and up from the site, not map (UTM) coordinates");
}

static bool check_own(const struct array *array, const struct antenna *antenna, bool has_own_name,
                      struct error *error)
{
    const double *at = antenna->offset_m;
    for (const struct antenna *other = array->antennas; other < antenna; other++) {
        const double *its = other->offset_m;
        if ((!has_own_name && text_equal(other->name, antenna->name)) ||
            (fabs(its[0] - at[0]) < SAME_PLACE_M &&
             length_of((double[]){its[0] - at[0], its[1] - at[1], its[2] - at[2]}) < SAME_PLACE_M))
            return FAIL(error, ERROR_INPUT, "antenna %s has the name or place of %s; give each its own",
                        antenna->name, other->name);
    }
    return true;
}

static bool check(struct array *array, const char *chosen, int64_t *line, struct error *error)
{
    if (array->count == 0)
        return FAIL(error, ERROR_INPUT, "it has no antennas; give each a name, east, north and up");
    settle_numbers(array);
    if (!array_check_site(array, error) || (chosen && !choose(array, chosen, error)))
        return false;
    array->site.longitude_deg = remainder(array->site.longitude_deg, 360);
    bool have_own_names =
        array_are_distinct(array->antennas->name, array->count, sizeof *array->antennas, text_compare);
    double nearest_m = INFINITY;
    for (const struct antenna *antenna = array->antennas; antenna < array->antennas + array->count;
         antenna++) {
        *line = antenna->line;
        if (!check_place(array, antenna, error) || !check_own(array, antenna, have_own_names, error))
            return false;
        nearest_m = fmin(nearest_m, length_of(antenna->offset_m));
    }
    if (nearest_m > FAR_M)
        warnings_add(
            &array->warnings,
            "the nearest antenna is %.0f km from the site; check the site, whose longitude counts eastwards",
            nearest_m / 1e3);
    return true;
}

bool array_parse(struct array *array, const char *path, char *data, size_t size_bytes,
                 struct array_options options, struct error *error)
{
    *array = (struct array){0};
    const char *start = text_skip_mark(data);
    bool is_json = start[strspn(start, " \t\r\n")] == '{' || text_is_among(file_ending(path), "json");
    bool ok = table_check_text(data, size_bytes, error) &&
              (!is_json || !options.columns ||
               FAIL(error, ERROR_INPUT, "it is JSON, which has no columns; leave out --columns"));
    if (ok && is_json) {
        struct json_file file = {.path = path, .text = data};
        ok = read_json(array, &file, error);
        cJSON_Delete(file.root);
        if (!ok)
            return false;
    }
    int64_t line = 0;
    ok = ok && (is_json || array_from_table(array, data, options.columns, &line, error)) &&
         check(array, options.chosen, &line, error);
    if (!ok)
        error_prefix(error, line ? "%s:%" PRId64 : "%s", path, line);
    return ok;
}

bool array_load(struct array *array, const char *path, struct array_options options, struct error *error)
{
    size_t size_bytes;
    char *data = file_read(path, FILE_MAX_BYTES, &size_bytes, error);
    bool ok = data && array_parse(array, path, data, size_bytes, options, error);
    free(data);
    if (ok)
        warnings_print(&array->warnings, path);
    return ok;
}
