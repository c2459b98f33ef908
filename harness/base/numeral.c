#include "harness/base/numeral.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/csv.h"
#include "harness/base/text.h"

static const struct unit UNITS[] = {
    {"m metre metres meter meters", 1, false},
    {"km kilometres kilometers", 1e3, false},
    {"cm centimetres centimeters", 1e-2, false},
    {"mm millimetres millimeters", 1e-3, false},
    {"um µm μm micron microns", 1e-6, false},
    {"nm nanometres nanometers", 1e-9, false},
    {"angstrom angstroms ang \u00C5 \u212B", 1e-10, false},
    {"bohr", 5.29177210903e-11, false},
    {"ft foot feet", 0.3048, false},
    {"inch inches in", 0.0254, false},
    {"yd yards", 0.9144, false},
    {"mi miles", 1609.344, false},
    {"pc", 3.0856775814913673e16, false},
    {"kpc", 3.0856775814913673e19, false},
    {"Mpc", 3.0856775814913673e22, false},
    {"deg degree degrees ° º", 1, true},
    {"rad radian radians", 180 / M_PI, true},
};

const struct unit *unit_find(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (text_is_among(word, UNITS[i].names))
            return &UNITS[i];
    return NULL;
}

/* Passes one of a list of signs, separated by spaces. */
static bool skip_any(const char **at, const char *list)
{
    for (size_t length; (length = strcspn(list, " ")) > 0; list += length + (list[length] == ' '))
        if (strncmp(*at, list, length) == 0) {
            *at += length;
            return true;
        }
    return false;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool skip_sign_is_minus(const char **at)
{
    return !is_digit(**at) && !skip_any(at, "+") && skip_any(at, "- \u2212 \u2013");
}

static void skip_blanks(const char **at)
{
    *at = csv_skip_blanks(*at, *at + strlen(*at));
}

struct digits {
    char text[160]; /* as strtod takes them */
    size_t length;
};

static size_t copy_digits(const char **at, struct digits *digits)
{
    size_t count = 0;
    for (; is_digit(**at) && digits->length < sizeof digits->text - 8; count++)
        digits->text[digits->length++] = *(*at)++;
    return count;
}

/* Passes a mark that sets off thousands and has three digits after it, and returns it: 0 for none. */
static char skip_thousands_mark(const char **at)
{
    const char *after = *at;
    char mark = *after;
    if (!skip_any(&after, ", . ' \u2019 \u00A0 \u2009 \u202F") || strspn(after, "0123456789") != 3)
        return '\0';
    *at = after;
    return (char)(mark == ',' || mark == '.' ? mark : '\'');
}

/* The digits before the decimal mark. A lone point or comma is taken to be that mark. */
static size_t read_whole_part(const char **at, struct digits *digits, struct numeral *numeral)
{
    bool may_be_grouped = **at != '0';
    size_t count = copy_digits(at, digits);
    const char *after = *at;
    char mark = skip_thousands_mark(&after);
    if (!may_be_grouped || count < 1 || count > 3 || !mark)
        return count;
    if (mark != '\'' && after[3] != '.' && after[3] != ',') {
        numeral->is_doubtful = !after[3] || !strchr("eEdD", after[3]);
        return count;
    }
    do {
        *at = after;
        copy_digits(at, digits);
        after = *at;
    } while (skip_thousands_mark(&after) == mark);
    numeral->mark = (char)(mark == '\'' ? '\0' : mark == ',' ? '.' : ',');
    return count;
}

/* Digits with their marks, and no sign or exponent. */
static bool read_digits(const char **at, struct digits *digits, struct numeral *numeral)
{
    size_t count = read_whole_part(at, digits, numeral);
    char mark = **at;
    if ((mark == '.' || (mark == ',' && is_digit((*at)[1]))) && (!numeral->mark || numeral->mark == mark)) {
        numeral->mark = mark;
        digits->text[digits->length++] = '.';
        ++*at;
        count += copy_digits(at, digits);
    }
    return count > 0;
}

bool numeral_read(const char *text, struct numeral *numeral)
{
    struct digits digits = {0};
    *numeral = (struct numeral){0};
    double sign = skip_sign_is_minus(&text) ? -1 : 1;
    if (!is_digit(*text) && text_is_among(text, "nan inf infinity"))
        text = strchr(strncpy(digits.text, text, sizeof digits.text - 1), '\0');
    else if (!read_digits(&text, &digits, numeral))
        return false;
    if (*text && strchr("eEdD", *text)) {
        const char *exponent = text + 1;
        bool is_negative = skip_sign_is_minus(&exponent);
        if (is_digit(*exponent)) {
            digits.text[digits.length++] = 'e';
            digits.text[digits.length++] = is_negative ? '-' : '+';
            copy_digits(&exponent, &digits);
            text = exponent;
        }
    }
    numeral->value = sign * strtod(digits.text, NULL);
    if (!*text)
        return true;
    skip_blanks(&text);
    numeral->unit = unit_find(text);
    return numeral->unit != NULL;
}

bool numeral_is(const char *text)
{
    struct numeral numeral;
    return numeral_read(text, &numeral);
}

static void read_hemisphere(const char **at, struct numeral *numeral)
{
    if (numeral->hemisphere || !**at || !strchr("NSEWnsew", **at))
        return;
    numeral->hemisphere = (char)toupper((unsigned char)**at);
    if (!skip_any(at, "North north South south East east West west"))
        ++*at;
    skip_blanks(at);
}

bool numeral_read_angle(const char *text, struct numeral *numeral)
{
    static const char *const signs[] = {": degrees deg d ° º", ": ' m \u2032 \u2019", "\" '' \u2033 \u201D"};
    if (numeral_read(text, numeral) && (!numeral->unit || numeral->unit->is_angle)) {
        numeral->is_doubtful = false;
        return true;
    }
    *numeral = (struct numeral){.unit = unit_find("deg")};
    read_hemisphere(&text, numeral);
    bool is_negative = skip_sign_is_minus(&text), has_letters = strchr(text, 'm') != NULL;
    int part = 0;
    for (; part < 3 && !numeral->mark && is_digit(*text); part++) {
        struct digits digits = {0};
        read_digits(&text, &digits, numeral);
        double value = strtod(digits.text, NULL);
        if (part > 0 && value >= 60)
            return false;
        numeral->value += value / pow(60, part);
        skip_blanks(&text);
        if (!skip_any(&text, signs[part]) && part == 2 && has_letters)
            skip_any(&text, "s");
        skip_blanks(&text);
    }
    read_hemisphere(&text, numeral);
    bool is_south_or_west = numeral->hemisphere == 'S' || numeral->hemisphere == 'W';
    numeral->value *= is_negative || is_south_or_west ? -1 : 1;
    numeral->is_doubtful = false;
    return part > 0 && !*text && !(is_negative && is_south_or_west);
}

bool numeral_starts(const char *text)
{
    skip_sign_is_minus(&text);
    return is_digit(text[*text == '.' || *text == ',']) || text_is_among(text, "nan inf infinity");
}

bool decimal_mark_note(struct decimal_mark *mark, const struct numeral *numeral, const char *text,
                       struct error *error)
{
    if (!numeral->mark)
        return true;
    if (mark->mark && mark->mark != numeral->mark)
        return FAIL(error, ERROR_INPUT,
                    "\"%.40s\" has another decimal mark than the '%c' of earlier numbers; use one mark, and "
                    "none for thousands",
                    text, mark->mark);
    if (!mark->mark)
        text_copy(mark->doubtful, sizeof mark->doubtful, text);
    mark->mark = numeral->mark;
    mark->is_sure |= !numeral->is_doubtful;
    return true;
}
