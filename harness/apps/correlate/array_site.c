#include "harness/apps/correlate/array_site.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/table.h"
#include "harness/base/text.h"

enum { LINE_BYTES = 256, COMMENT_RANK = 100 };
static const struct key KEYS[] = {SITE_KEYS};

bool site_value_of(const struct numeral *numeral, const struct key *key, double *value, struct error *error)
{
    struct short_text name = text_first_word(key->words);
    *value = numeral->value * (numeral->unit ? numeral->unit->size : 1);
    if (numeral->unit && numeral->unit->is_angle != key->is_angle)
        return FAIL(error, ERROR_INPUT, "%s is in %s; give %s", name.text,
                    text_first_word(numeral->unit->names).text, key->is_angle ? "degrees" : "metres");
    if (numeral->hemisphere && !strchr(text_equal(name.text, "latitude") ? "NS" : "EW", numeral->hemisphere))
        return FAIL(error, ERROR_INPUT, "%s has the hemisphere %c; are latitude and longitude swapped?",
                    name.text, numeral->hemisphere);
    return isfinite(*value) || FAIL(error, ERROR_INPUT, "%s is %g; give a plain number", name.text, *value);
}

/* A name, what ends it, and a value. */
struct pair {
    char name[LINE_BYTES], value[LINE_BYTES], separator;
};

static bool starts_value(const char *text)
{
    text += *text == '"';
    bool has_hemisphere = *text && strchr("NSEW", *text);
    return numeral_starts(text + has_hemisphere + (has_hemisphere && text[1] == ' '));
}

static bool starts_with_key(const char *text)
{
    char word[16];
    size_t length = 0;
    while (isalpha((unsigned char)text[length]))
        length++;
    text_format(word, sizeof word, "%.*s", (int)length, text);
    for (size_t k = 0; k < COUNT_OF(KEYS); k++)
        if (length > 1 && text_is_among(word, KEYS[k].words))
            return true;
    return false;
}

/* A line may hold several: "lat 49.3, lon -119.6". It returns where the next starts. */
static const char *read_pair(const char *at, struct pair *pair)
{
    const char *start = at += strspn(at, " \t,;|");
    for (bool is_aside = false;
         *at && (is_aside || !(strchr(":=,;\t|", *at) || (*at == ' ' && starts_value(at + 1)))); at++)
        is_aside = strchr("([", *at) || (is_aside && !strchr(")]", *at));
    text_format(pair->name, sizeof pair->name, "%.*s", (int)(at - start), start);
    at += *at == ':' && at[1] && strchr(",;\t", at[1]);
    pair->separator = *at;
    start = at += *at != '\0';
    while (*at && !(strchr(" \t,;|", at[-1]) && (starts_with_key(at) || *at == '#')))
        at++;
    text_format(pair->value, sizeof pair->value, "%.*s", (int)(at - start), start);
    return at;
}

struct reader {
    struct site_lines *site;
    bool is_comment;
    struct csv_row row;
};

/* Into cells: the value, and perhaps a unit or a remark. */
static void split_value(struct csv_row *row, const struct pair *pair)
{
    const char *start = pair->value + strspn(pair->value, " \t"), *end = start + strlen(start);
    while (end > start && strchr(" \t,;|", end[-1]))
        end--;
    csv_split(row, start, end,
              (char)(pair->separator && strchr(",;\t|", pair->separator) ? pair->separator : ';'));
}

static bool read_number(struct reader *reader, const struct pair *pair, int k, double *value,
                        struct error *error)
{
    const struct csv_row *row = &reader->row;
    const char *next = csv_cell(row, 1);
    char text[2 * LINE_BYTES];
    struct numeral numeral;
    bool is_joined = heading_unit(next) || text_is_among(next, "n s e w north south east west");
    text_format(text, sizeof text, "%s %s", row->cells[0],
                !is_joined           ? ""
                : heading_unit(next) ? text_first_word(heading_unit(next)->names).text
                                     : next);
    text[strlen(text) - !is_joined] = '\0';
    if (numeral_starts(next) || !(KEYS[k].is_angle ? numeral_read_angle : numeral_read)(text, &numeral))
        return FAIL(error, ERROR_INPUT, "%s is \"%.40s\"; give one number of %s, with a decimal point",
                    text_first_word(KEYS[k].words).text, pair->value,
                    KEYS[k].is_angle ? "degrees" : "metres");
    numeral.unit = numeral.unit ? numeral.unit : heading_unit(pair->name);
    if (!numeral.hemisphere && KEYS[k].is_angle && heading_has_word(pair->name, "w west s south"))
        numeral.value = -numeral.value;
    return site_value_of(&numeral, &KEYS[k], value, error) &&
           (reader->is_comment || decimal_mark_note(&reader->site->mark, &numeral, text, error));
}

/* A plain line beats a comment, and a key's own name beats another word. Only the surest can be an error. */
static bool take_number(struct reader *reader, const struct pair *pair, bool *is_taken, struct error *error)
{
    struct site_lines *site = reader->site;
    for (int k = 0; k < AXES; k++) {
        int rank = strlen(pair->name) > 1 ? heading_rank(pair->name, &KEYS[k]) : -1;
        double value;
        if (rank < 0 || !starts_value(csv_cell(&reader->row, 0)) ||
            csv_count(&reader->row, numeral_starts) >= AXES)
            continue;
        rank += reader->is_comment ? COMMENT_RANK : 0;
        if (!read_number(reader, pair, k, &value, error))
            return rank > 0;
        *is_taken = true;
        if (!isnan(site->values[k]) && rank == site->ranks[k] && value != site->values[k])
            return FAIL(error, ERROR_INPUT, "%s is given twice, as %.10g and %.10g; keep one",
                        text_first_word(KEYS[k].words).text, site->values[k], value);
        if (isnan(site->values[k]) || rank < site->ranks[k]) {
            site->values[k] = value;
            site->ranks[k] = rank;
        }
    }
    return true;
}

static bool take_word(struct reader *reader, const struct pair *pair, bool *is_taken, struct error *error)
{
    struct site_lines *site = reader->site;
    const char *word = csv_cell(&reader->row, 0);
    if (reader->row.count < 1 || reader->row.count > 2 || csv_count(&reader->row, numeral_starts) > 1)
        return true;
    if (heading_rank(pair->name, &(struct key){"coordsys", false}) == 0) {
        text_copy(site->frame, sizeof site->frame, text_first_word(word).text);
    } else if (heading_rank(pair->name, &(struct key){"units unit", false}) >= 0 && heading_unit(word) &&
               !heading_unit(word)->is_angle) {
        site->unit = heading_unit(word);
    } else if (text_is_among(pair->name, "telescope") && !reader->is_comment) {
        *is_taken = true;
        return array_set_name(site->telescope, word, error);
    } else if (text_is_among(text_first_word(pair->name).text, "telescope telescope_name observatory") &&
               !starts_value(word)) {
        struct error ignored;
        if (!site->telescope[0])
            array_set_name(site->telescope, word, &ignored);
    } else {
        return true;
    }
    *is_taken = true;
    return true;
}

static bool read_line(struct reader *reader, const struct csv_line *line, bool *is_taken, struct error *error)
{
    char text[LINE_BYTES];
    struct pair pair;
    text_format(text, sizeof text, "%.*s", (int)min_i64(line->end - line->start, LINE_BYTES), line->start);
    reader->is_comment = table_is_comment(line);
    const char *at = text + strspn(text, " #%!/");
    for (int count = 0; *at; count++) {
        const char *next = read_pair(at, &pair);
        csv_split(&reader->row, pair.name, pair.name + strlen(pair.name), ';');
        text_copy(pair.name, sizeof pair.name, csv_cell(&reader->row, 0));
        split_value(&reader->row, &pair);
        if (!take_number(reader, &pair, is_taken, error) ||
            (!*is_taken && !take_word(reader, &pair, is_taken, error)))
            return false;
        if (!*is_taken &&
            (count > 0 ||
             !heading_has_word(pair.name, "site location position reference origin centre center")))
            break;
        at = next;
    }
    return true;
}

bool site_lines_take(struct site_lines *site, char *text, int64_t *line_number, struct error *error)
{
    *site = (struct site_lines){.values = {NAN, NAN, NAN}};
    struct reader *reader = allocate(1, sizeof *reader, error);
    bool ok = reader != NULL;
    for (struct csv_line line = csv_begin(text); ok && csv_next_line(&line);) {
        bool is_taken = false;
        reader->site = site;
        ok = read_line(reader, &line, &is_taken, error);
        *line_number = ok ? 0 : line.number;
        if (is_taken)
            memset(text + (line.start - text), ' ', (size_t)(line.end - line.start));
    }
    free(reader);
    return ok;
}
