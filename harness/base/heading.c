#include "harness/base/heading.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/text.h"

/* Words that leave a heading's meaning as it is, and words that make it another quantity. */
static const char PLAIN_WORDS[] =
    "pos position positions coord coords coordinate coordinates offset rel relative local location loc axis "
    "centre center centroid point points ant antenna station element pad site array reference ref decimal dd "
    "d delta "
    "enu itrf ecef geodetic geocentric wgs84 wgs asl msl amsl x y z";
static const char OTHER_QUANTITIES[] =
    "err error errors sigma sig std stdev sd unc uncertainty rms var min max vel velocity v speed force f "
    "acc accel momentum normal size scale spec phot";
static const char SENTENCE_WORDS[] = "the these this of are is and for with from by then follow follows "
                                     "coordinates positions values data list table";

enum { WORDS_MAX = 8, WORD_BYTES = 24, NEAR = 1000, NO_MATCH = 1 << 20 };

struct words {
    int count;
    char texts[WORDS_MAX][WORD_BYTES];
    bool is_aside[WORDS_MAX]; /* in brackets, or after a stroke */
};

static bool is_letter(char character)
{
    return isalnum((unsigned char)character) || (uint8_t)character >= 0x80;
}

static size_t word_bytes(const char *text)
{
    static const char *const joined[] = {"pos", "coord", "ant", "°"};
    size_t length = 1;
    while (is_letter(text[length]) &&
           !(islower((unsigned char)text[length - 1]) && isupper((unsigned char)text[length])))
        length++;
    for (size_t i = 0; i < COUNT_OF(joined); i++) { /* xpos, posx, antname */
        size_t part = strlen(joined[i]);
        char rest[WORD_BYTES];
        text_copy(rest, length > part ? (size_t)min_i64((int64_t)(length - part) + 1, WORD_BYTES) : 1,
                  text + min_i64((int64_t)part, (int64_t)length));
        if (length == part + 1 && strncasecmp(text + 1, joined[i], part) == 0)
            return 1;
        if (strncasecmp(text, joined[i], part) == 0 && text_is_among(rest, "x y z n e s w name num no id"))
            return part;
    }
    return length;
}

static struct words words_of(const char *text)
{
    struct words words = {0};
    for (bool is_aside = false; *text && words.count < WORDS_MAX;) {
        size_t length = is_letter(*text) ? word_bytes(text) : 1;
        if (is_letter(*text) || *text == '#') {
            words.is_aside[words.count] = is_aside;
            text_copy(words.texts[words.count++], (size_t)min_i64((int64_t)length + 1, WORD_BYTES), text);
        }
        is_aside |= words.count > 0 && strchr("([/", *text);
        text += length;
    }
    return words;
}

bool heading_has_word(const char *text, const char *list)
{
    struct words words = words_of(text);
    for (int i = 0; i < words.count; i++)
        if (text_is_among(words.texts[i], list))
            return true;
    return false;
}

/* "in" is a unit only at the end: "east in metres". */
const struct unit *heading_unit(const char *text)
{
    struct words words = words_of(text);
    const struct unit *unit = NULL;
    for (int i = 0; i < words.count; i++)
        if (unit_find(words.texts[i]) && (i + 1 == words.count || !text_is_among(words.texts[i], "in")))
            unit = unit_find(words.texts[i]);
    return unit;
}

struct heading heading_at(const struct csv_row *row, int column)
{
    const char *text = csv_cell(row, column);
    struct heading heading = {
        .column = column, .unit = unit_find(text) ? NULL : heading_unit(text), .rival_column = -1};
    text_copy(heading.text, sizeof heading.text, text);
    return heading;
}

struct match {
    int rank; /* lower is better */
    bool has_other_words;
    char others[WORDS_MAX * WORD_BYTES]; /* those outside brackets */
};

static struct match match_word(const struct words *words, int at, int rank, const struct key *key)
{
    struct match match = {.rank = 2 * rank};
    for (int i = 0; i < words->count; i++) {
        const char *word = words->texts[i];
        if (i == at || unit_find(word) || (key->is_angle && text_is_among(word, "n e north east")))
            continue;
        if (i == at + 1 && !key->is_angle && !words->is_aside[i] &&
            text_is_among(word, "west south down w s")) /* east-west */
            continue;
        if (text_is_among(word, OTHER_QUANTITIES))
            return (struct match){.rank = NO_MATCH};
        match.rank |= 1;
        if (text_is_among(word, PLAIN_WORDS))
            continue;
        match.has_other_words = true;
        if (!words->is_aside[i])
            text_append(match.others, sizeof match.others, "%s ", word);
    }
    match.rank += match.others[0] ? NEAR : 0;
    return match;
}

static struct match match_key(const char *text, const struct key *key)
{
    struct words words = words_of(text);
    int rank = 0;
    for (const char *rest = key->words; *rest; rest += *rest == ' ', rank++) {
        size_t length = strcspn(rest, " ");
        for (int i = 0; i < words.count; i++)
            if (strncasecmp(words.texts[i], rest, length) == 0 && !words.texts[i][length])
                return match_word(&words, i, rank, key);
        rest += length;
    }
    return (struct match){.rank = NO_MATCH};
}

int heading_rank(const char *text, const struct key *key)
{
    int rank = match_key(text, key).rank;
    return rank < NEAR ? rank : -1;
}

static bool is_taken(const struct heading *headings, int count, int column)
{
    for (int i = 0; i < count; i++)
        if (headings[i].column == column)
            return true;
    return false;
}

/* The coordinates go together: x_gal wants y_gal, and x prefers z to Z. A label has no unknown words. */
int headings_match(const struct csv_row *row, const struct key *keys, struct heading headings[KEYS_MAX])
{
    struct match first = {0};
    for (int k = 0; k < KEYS_MAX; k++)
        headings[k] = heading_at(row, -1);
    for (int k = 0; keys[k].words && (k == 0 || headings[min_i64(k - 1, 1)].column >= 0); k++) {
        struct match best = {.rank = NO_MATCH};
        for (int column = 0; column < row->count; column++) {
            struct match match = match_key(row->cells[column], &keys[k]);
            if (match.rank == NO_MATCH || is_taken(headings, k, column) ||
                (k > 0 && (k != 2 || first.others[0]) &&
                 strcasecmp(match.others, k < AXES ? first.others : "") != 0))
                continue;
            match.rank = 2 * match.rank + (k > 0 && !isupper((unsigned char)row->cells[column][0]) !=
                                                        !isupper((unsigned char)headings[0].text[0]));
            if (match.rank < best.rank) {
                best = match;
                headings[k] = heading_at(row, column);
                headings[k].has_other_words = match.has_other_words;
            } else if (match.rank == best.rank) {
                headings[k].rival_column = column;
            }
        }
        first = k == 0 ? best : first;
    }
    return headings[1].column < 0 ? 0 : headings[2].column < 0 ? 2 : AXES;
}

int heading_find(const struct csv_row *row, const char *text)
{
    size_t length = strlen(text);
    for (int pass = 0; pass < 3; pass++)
        for (int column = 0; column < row->count; column++) {
            const char *cell = row->cells[column];
            if (pass == 0   ? text_equal(cell, text)
                : pass == 1 ? strcasecmp(cell, text) == 0
                            : strncasecmp(cell, text, length) == 0 &&
                                  strchr("([/", cell[length + strspn(cell + length, " ")]))
                return column;
        }
    return -1;
}

/* Cells lie one after another in the row's text, so a space in place of a cell's end joins the next to it. */
static void join_units(struct csv_row *row)
{
    int count = 0;
    for (int i = 0; i < row->count; i++) {
        char *cell = row->cells[i], *before = count > 0 ? row->cells[count - 1] : NULL;
        bool is_open =
            before && ((strpbrk(before, "([") && !strpbrk(before, ")]")) || text_ends_with(before, "/"));
        if (before && (is_open || (*cell && strchr("([/", *cell))))
            cell[-1] = ' ';
        else
            row->cells[count++] = cell;
    }
    row->count = count;
}

bool headings_split(struct csv_row *row, const struct csv_line *line, char separator)
{
    const char *start = line->start + strspn(line->start, " ");
    start += strspn(start, "#%!/");
    const char *word = start + strspn(start, " "), *colon = word + strcspn(word, ":=,;\t(\r\n");
    if (colon < line->end && strchr(":=", *colon) && colon[1] == ' ') /* "columns: x y z" */
        start = colon + 1;
    csv_split(row, start, line->end, separator);
    if (separator != CSV_BLANKS)
        return true;
    join_units(row);
    for (int i = 0; i < row->count; i++)
        if (text_is_among(row->cells[i], SENTENCE_WORDS) || text_is_among(row->cells[i], "in columns fields"))
            return false;
    return true;
}
