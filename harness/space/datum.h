/* A value of the expression language, and of a tunable parameter. */
#pragma once

#include "harness/base/json.h"

enum datum_kind { DATUM_BOOLEAN, DATUM_INTEGER, DATUM_REAL, DATUM_TEXT, DATUM_LIST };

/* It owns nothing. A boolean is the integer 0 or 1. */
struct datum {
    enum datum_kind kind;
    uint32_t count; /* of a list's items */
    union {
        int64_t integer;
        double real;
        const char *text;
        const struct datum *items;
    };
};

static inline struct datum datum_integer(int64_t value)
{
    return (struct datum){.kind = DATUM_INTEGER, .integer = value};
}

static inline struct datum datum_boolean(bool value)
{
    return (struct datum){.kind = DATUM_BOOLEAN, .integer = value};
}

static inline struct datum datum_real(double value)
{
    return (struct datum){.kind = DATUM_REAL, .real = value};
}

static inline bool datum_is_whole(struct datum datum)
{
    return datum.kind <= DATUM_INTEGER;
}

static inline bool datum_is_number(struct datum datum)
{
    return datum.kind <= DATUM_REAL;
}

static inline double datum_number(struct datum datum)
{
    return datum.kind == DATUM_REAL ? datum.real : (double)datum.integer;
}

bool datum_is_true(struct datum datum);

/* A total order: numbers, then texts, then lists. */
int datum_compare(struct datum a, struct datum b);

/* Reads a number, boolean or string, or a raw item as a real. A text points into the item. */
bool datum_from_json(struct datum *datum, const cJSON *item);
cJSON *datum_to_json(struct datum datum);

/* A number or text as C source has it: 1 for true, 2.0 for a real, a text without quotes. */
enum { DATUM_TEXT_BYTES = 256 };
struct datum_text {
    char text[DATUM_TEXT_BYTES];
};
struct datum_text datum_spell(struct datum datum);
