/* An antenna table: offsets from the site, Earth-centred positions, or latitudes and longitudes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/apps/correlate/array_site.h"
#include "harness/base/table.h"
#include "harness/base/text.h"

enum form { LOCAL, EARTH_CENTRED, GEODETIC, FORMS };

/* An id serves as the name or the number, or both, where no column gives that and it tells the antennas
 * apart. */
enum { NAME = AXES, NUMBER, ID, UNIT };
#define LABELS                                                               \
    {"name label", false}, {"number num no nr #", false},                    \
        {"id antenna ant station pad element stand tile dish index", false}, \
    {                                                                        \
        "unit units", false                                                  \
    }

static const struct key KEYS[FORMS][KEYS_MAX] = {{{"east e easting eastings", false},
                                                  {"north n northing northings", false},
                                                  {"up u height h z elevation elev altitude alt", false},
                                                  LABELS},
                                                 {{"x", false}, {"y", false}, {"z", false}, LABELS},
                                                 {SITE_KEYS, LABELS}};

struct reader {
    struct array *array;
    struct site_lines site;
    enum form form;
    char (*ids)[ARRAY_NAME_BYTES]; /* of each antenna; "" for one that cannot be a name */
    struct table table;
};

static bool open_as(struct reader *reader, enum form form, const char *text, const char *columns,
                    struct error *error)
{
    memset(&reader->table, 0, sizeof reader->table);
    reader->form = form;
    reader->table.keys = KEYS[form];
    reader->table.columns = columns;
    if (!reader->site.mark.is_sure) /* the rows may show that an altitude of 1.050 is no fraction */
        reader->table.mark = reader->site.mark;
    return table_open(&reader->table, text, error);
}

static bool has_site(const struct reader *reader)
{
    return !isnan(reader->site.values[0]) || !isnan(reader->site.values[1]);
}

static bool read_position(const struct reader *reader, double position[AXES], struct error *error)
{
    const struct table *table = &reader->table;
    const char *unit = table_cell(table, UNIT);
    for (int axis = 0; axis < AXES; axis++) {
        struct numeral numeral = table->values[axis];
        if (!numeral.unit && !table->keys[axis].is_angle)
            numeral.unit = unit_find(unit) ? unit_find(unit) : reader->site.unit;
        if (!site_value_of(&numeral, &table->keys[axis], &position[axis], error))
            return false;
    }
    return true;
}

/* The site may be a table of one row, above that of the antennas. */
static void take_site_table(struct reader *reader, char *text)
{
    struct error ignored;
    struct table *table = &reader->table;
    double values[AXES];
    bool ok = true;
    if (has_site(reader) || !open_as(reader, GEODETIC, text, NULL, &ignored) || table->named_axes < AXES ||
        !table_next(table, &ok, &ignored) || !read_position(reader, values, &ignored))
        return;
    const char *start = table->header.start, *end = table->line.end;
    if (table_next(table, &ok, &ignored) || ok)
        return;
    for (int form = LOCAL; form < GEODETIC; form++) {
        open_as(reader, form, end, NULL, &ignored);
        if (table->named_axes) {
            memcpy(reader->site.values, values, sizeof values);
            for (char *at = text + (start - text); at < end; at++)
                *at = (char)(strchr("\r\n", *at) ? *at : ' ');
            return;
        }
    }
}

/* Of forms that are named as fully, offsets are preferred if there is a site to start from. */
static bool open_table(struct reader *reader, char *text, const char *columns, struct error *error)
{
    struct table *table = &reader->table;
    enum form best = LOCAL;
    int best_score = 0;
    take_site_table(reader, text);
    for (int form = LOCAL; form < FORMS; form++) {
        open_as(reader, form, text, columns, error);
        int score = !table->named_axes ? 0
                                       : 16 * table->has_own_words + 2 * table->named_axes +
                                             (form != LOCAL && !has_site(reader));
        best = score > best_score ? (enum form)form : best;
        best_score = (int)max_i64(score, best_score);
    }
    bool ok = open_as(reader, best, text, columns, error);
    if (!table->named_axes && !columns)
        return FAIL(error, ERROR_INPUT,
                    "it has no antennas under a known header; title the columns east, north and up, or x, y "
                    "and z (Earth-centred), or "
                    "latitude, longitude and altitude, or list them, as in --columns name,east,north,up");
    for (int axis = 0; ok && !columns && axis < AXES; axis++)
        if (table->headings[axis].has_other_words &&
            (!table->headings[axis].unit || table->keys[axis].is_angle)) {
            table->line = table->header;
            return FAIL(error, ERROR_INPUT,
                        "the heading \"%s\" has a word that is no known unit; if it holds %s, name the "
                        "columns with --columns",
                        table->headings[axis].text,
                        table->keys[axis].is_angle ? "degrees north or east" : "metres");
        }
    return ok;
}

/* A spreadsheet may write 12 as 12.0. */
static bool read_antenna_number(const char *text, int64_t *number)
{
    struct numeral numeral;
    bool ok = numeral_read(text, &numeral) && !numeral.unit && !numeral.is_doubtful && numeral.value >= 0 &&
              numeral.value <= INT32_MAX && numeral.value == floor(numeral.value);
    *number = ok ? (int64_t)numeral.value : -1;
    return ok;
}

static bool add_row(struct reader *reader, struct error *error)
{
    const struct table *table = &reader->table;
    struct antenna antenna = {.line = table->line.number};
    struct error ignored;
    size_t index = reader->array->count;
    if (!grow(&reader->ids, index, sizeof *reader->ids, error))
        return false;
    array_set_name(reader->ids[index],
                   table->headings[ID].column >= 0 ? table_cell(table, ID)
                                                   : csv_cell(&table->row, table->other_text_column),
                   &ignored);
    read_antenna_number(table_cell(table, NUMBER), &antenna.number);
    return array_set_name(antenna.name, table_cell(table, NAME), error) &&
           read_position(reader, antenna.offset_m, error) && array_add(reader->array, antenna, error);
}

static void use_ids(struct reader *reader)
{
    struct array *array = reader->array;
    const struct heading *headings = reader->table.headings;
    bool are_names = array_are_distinct(reader->ids, array->count, sizeof *reader->ids, text_compare),
         are_numbers = headings[NUMBER].column < 0;
    int64_t number;
    for (size_t i = 0; are_names && i < array->count; i++) {
        are_numbers = are_numbers && read_antenna_number(reader->ids[i], &number);
        are_names = reader->ids[i][0];
    }
    for (size_t i = 0; are_names && i < array->count; i++) {
        if (headings[NAME].column < 0)
            text_copy(array->antennas[i].name, ARRAY_NAME_BYTES, reader->ids[i]);
        if (are_numbers)
            read_antenna_number(reader->ids[i], &array->antennas[i].number);
    }
    if (!are_names && headings[NAME].column < 0 && headings[ID].column >= 0)
        warnings_add(
            &array->warnings,
            "\"%s\" gives no names, as each must be ASCII and its own; the antennas are named by number",
            headings[ID].text);
}

/* Under a heading such as "elevation", heights are either above the site or above the sea. */
static void level_heights(struct reader *reader)
{
    struct array *array = reader->array;
    const char *heading = reader->table.headings[2].text;
    double altitude_m = array->site.altitude_m;
    bool is_above_sea =
        !heading_has_word(heading, "up u") && reader->table.headings[2].column >= 0 && altitude_m != 0;
    for (size_t i = 0; i < array->count; i++)
        is_above_sea =
            is_above_sea && fabs(array->antennas[i].offset_m[2] - altitude_m) < fabs(altitude_m) / 4;
    if (!is_above_sea || !*heading)
        return;
    for (size_t i = 0; i < array->count; i++)
        array->antennas[i].offset_m[2] -= altitude_m;
    warnings_add(&array->warnings,
                 "\"%s\" is near the site's altitude, so it is taken as above the sea; title it \"up\" if it "
                 "is above the site",
                 heading);
}

/* Turns positions on the Earth into offsets. Without a site, that is the ground in the antennas' middle. */
static bool place_on_earth(struct reader *reader, struct error *error)
{
    struct array *array = reader->array;
    double middle_m[3] = {0}, site_m[3], altitude_m = 0;
    for (struct antenna *antenna = array->antennas; antenna < array->antennas + array->count; antenna++) {
        double *at = antenna->offset_m;
        struct place place = {at[0], at[1], at[2]};
        reader->table.line.number = antenna->line;
        if (reader->form == GEODETIC && !(fabs(at[0]) <= 90 && fabs(at[1]) <= 360))
            return FAIL(
                error, ERROR_INPUT,
                "latitude %g, longitude %g is no place; give degrees, and check which column is which", at[0],
                at[1]);
        if (reader->form == GEODETIC)
            earth_position_of(place, at);
        else if (place = earth_place_of(at), !(fabs(place.altitude_m) < 1e5))
            return FAIL(error, ERROR_INPUT,
                        "x, y and z are no Earth-centred position in metres, and may point any way; if they "
                        "are east, north "
                        "and up, say so with --columns east=x,north=y,up=z");
        for (int axis = 0; axis < 3; axis++)
            middle_m[axis] += at[axis] / (double)array->count;
        altitude_m += place.altitude_m / (double)array->count;
    }
    reader->table.line.number = 0;
    if (!has_site(reader))
        array->site = earth_place_of(middle_m);
    if (!has_site(reader) || isnan(array->site.altitude_m))
        array->site.altitude_m = altitude_m;
    if (!array_check_site(array, error))
        return false;
    earth_position_of(array->site, site_m);
    for (struct antenna *antenna = array->antennas; antenna < array->antennas + array->count; antenna++) {
        double *at = antenna->offset_m;
        earth_to_local(array->site, (double[]){at[0] - site_m[0], at[1] - site_m[1], at[2] - site_m[2]}, at);
    }
    return true;
}

/* A title may be the only place that gives the unit. */
static void check_titles(struct reader *reader, const char *text)
{
    const struct table *table = &reader->table;
    if (!table->header.start || table->headings[0].unit || reader->site.unit ||
        table->headings[UNIT].column >= 0 || reader->form != LOCAL)
        return;
    for (struct csv_line line = csv_begin(text); csv_next_line(&line) && line.start < table->header.start;) {
        char title[256];
        text_format(title, sizeof title, "%.*s", (int)min_i64(line.end - line.start, sizeof title),
                    line.start);
        if (heading_has_word(title,
                             "ft feet km kilometres kilometers cm mm inches ns nanoseconds wavelengths"))
            warnings_add(&reader->array->warnings,
                         "line %d names a unit, but positions are read as metres; put any other unit in "
                         "their headings",
                         (int)line.number);
    }
}

static bool read_antennas(struct reader *reader, char *text, const char *columns, struct error *error)
{
    struct array *array = reader->array;
    struct table *table = &reader->table;
    const struct site_lines *site = &reader->site;
    if (site->frame[0] && !text_is_among(site->frame, "XYZ ITRF ECEF LOC ENU"))
        return FAIL(error, ERROR_INPUT,
                    "coordsys is %s; give XYZ (Earth-centred) or LOC (east, north and up)", site->frame);
    bool ok = open_table(reader, text, columns, error);
    while (ok && table_next(table, &ok, error))
        ok = add_row(reader, error);
    if (!ok || array->count == 0)
        return ok;
    array->site = (struct place){site->values[0], site->values[1], site->values[2]};
    array->warnings = table->warnings;
    text_copy(array->telescope, sizeof array->telescope, site->telescope);
    use_ids(reader);
    check_titles(reader, text);
    if (reader->form == GEODETIC || (reader->form == EARTH_CENTRED && !text_is_among(site->frame, "LOC ENU")))
        return place_on_earth(reader, error);
    level_heights(reader);
    return true;
}

bool array_from_table(struct array *array, char *text, const char *columns, int64_t *line,
                      struct error *error)
{
    struct reader *reader = allocate(1, sizeof *reader, error);
    bool ok = reader && site_lines_take(&reader->site, text, line, error);
    if (ok) {
        reader->array = array;
        ok = read_antennas(reader, text, columns, error);
        *line = reader->table.line.number;
        free(reader->ids);
    }
    free(reader);
    return ok;
}
