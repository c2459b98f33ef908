/* The site and antennas of an array, from a JSON or CSV file. docs/recordings.md shows both. */
#pragma once

#include "harness/base/error.h"

enum { ARRAY_NAME_BYTES = 72 };

struct antenna {
    char name[ARRAY_NAME_BYTES];
    double offset_m[3]; /* east, north and up from the site */
};

struct array {
    char telescope[ARRAY_NAME_BYTES];
    double latitude_deg, longitude_deg, altitude_m;
    size_t count;
    struct antenna *antennas; /* in the order of the recording; the caller frees them, also after a failure */
};

bool array_load(struct array *array, const char *path, struct error *error);

/* An antenna's offset along the axes of the Earth-centred, Earth-fixed frame. */
void array_earth_offset(const struct array *array, const struct antenna *antenna, double offset_m[3]);
