/* The lines of an antenna table that are not rows: "latitude,49.32", "# lat = 49°19'N", "# coordsys=XYZ". */
#pragma once

#include "harness/apps/correlate/array.h"
#include "harness/base/heading.h"

#define SITE_KEYS                                             \
    {"latitude lat", true}, {"longitude lon long lng", true}, \
    {                                                         \
        "altitude alt height elevation elev h z", false       \
    }

struct site_lines {
    double values[AXES]; /* of SITE_KEYS, in degrees and metres; NAN if not given */
    int ranks[AXES];
    char telescope[ARRAY_NAME_BYTES];
    char frame[16];          /* CASA's coordsys */
    const struct unit *unit; /* of the antennas' positions, or NULL */
    struct decimal_mark mark;
};

/* Reads them, and blanks them in the text. *line is where it failed. */
bool site_lines_take(struct site_lines *site, char *text, int64_t *line, struct error *error);

/* In degrees or metres. It fails for a unit or a hemisphere that does not suit the key. */
bool site_value_of(const struct numeral *numeral, const struct key *key, double *value, struct error *error);
