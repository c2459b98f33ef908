/* Places on the WGS 84 ellipsoid, and the Earth-centred, Earth-fixed frame. */
#pragma once

struct place {
    double latitude_deg, longitude_deg, altitude_m;
};

void earth_position_of(struct place place, double position_m[3]);
struct place earth_place_of(const double position_m[3]);

/* Turns east, north and up at a place to the Earth's axes, and back. */
void earth_from_local(struct place place, const double local_m[3], double offset_m[3]);
void earth_to_local(struct place place, const double offset_m[3], double local_m[3]);
