/* Numbers as people and spreadsheets write them: 1.5, 1,5, 1,234.5, 1.0D+02, 22 m, 49°19'12"N. */
#pragma once

#include "harness/base/error.h"

struct unit {
    const char *names; /* separated by spaces */
    double size;       /* in metres or degrees */
    bool is_angle;
};

/* NULL for a word that is no unit of length or angle. */
const struct unit *unit_find(const char *word);

struct numeral {
    double value;
    const struct unit *unit; /* written after it, or NULL */
    char mark;               /* the decimal mark that it shows or implies, or 0 */
    bool is_doubtful;        /* the mark could also set off thousands, as in 1,200 */
    char hemisphere;         /* of an angle: N, S, E, W or 0. The value has its sign. */
};

/* The whole text must be one. NaN and infinity are. */
bool numeral_read(const char *text, struct numeral *numeral);
bool numeral_is(const char *text);

/* Also takes degrees, minutes and seconds, and a hemisphere. */
bool numeral_read_angle(const char *text, struct numeral *numeral);

/* True if the text begins as a number does, whatever follows. */
bool numeral_starts(const char *text);

/* The decimal mark of a file. It starts zeroed. */
struct decimal_mark {
    char mark;
    bool is_sure;
    char doubtful[32]; /* until then, the first number that has it */
};

/* Fails if the number's mark is not that of the earlier ones. */
bool decimal_mark_note(struct decimal_mark *mark, const struct numeral *numeral, const char *text,
                       struct error *error);
