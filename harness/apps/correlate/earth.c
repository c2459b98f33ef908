#include "harness/apps/correlate/earth.h"

#include <math.h>

static const double RADIUS_M = 6378137, ECCENTRICITY_SQUARED = 6.6943799901413165e-3;

/* From the surface along the vertical to the Earth's axis. */
static double vertical_radius_m(double latitude)
{
    return RADIUS_M / sqrt(1 - ECCENTRICITY_SQUARED * sin(latitude) * sin(latitude));
}

void earth_position_of(struct place place, double position_m[3])
{
    double latitude = place.latitude_deg * M_PI / 180, radius_m = vertical_radius_m(latitude);
    earth_from_local(place, (double[]){0, 0, radius_m + place.altitude_m}, position_m);
    position_m[2] -= ECCENTRICITY_SQUARED * radius_m * sin(latitude);
}

/* Each round gains two digits. */
struct place earth_place_of(const double position_m[3])
{
    double outward_m = hypot(position_m[0], position_m[1]), latitude = 0, north_m = 0;
    for (int round = 0; round < 10; round++) {
        north_m = position_m[2] + ECCENTRICITY_SQUARED * vertical_radius_m(latitude) * sin(latitude);
        latitude = atan2(north_m, outward_m);
    }
    return (struct place){latitude * 180 / M_PI, atan2(position_m[1], position_m[0]) * 180 / M_PI,
                          hypot(outward_m, north_m) - vertical_radius_m(latitude)};
}

void earth_from_local(struct place place, const double local_m[3], double offset_m[3])
{
    double latitude = place.latitude_deg * M_PI / 180, longitude = place.longitude_deg * M_PI / 180;
    double east = local_m[0], north = local_m[1], up = local_m[2];
    double outward = cos(latitude) * up - sin(latitude) * north;
    offset_m[0] = cos(longitude) * outward - sin(longitude) * east;
    offset_m[1] = sin(longitude) * outward + cos(longitude) * east;
    offset_m[2] = sin(latitude) * up + cos(latitude) * north;
}

void earth_to_local(struct place place, const double offset_m[3], double local_m[3])
{
    double latitude = place.latitude_deg * M_PI / 180, longitude = place.longitude_deg * M_PI / 180;
    double x = offset_m[0], y = offset_m[1], z = offset_m[2],
           outward = cos(longitude) * x + sin(longitude) * y;
    local_m[0] = cos(longitude) * y - sin(longitude) * x;
    local_m[1] = cos(latitude) * z - sin(latitude) * outward;
    local_m[2] = cos(latitude) * outward + sin(latitude) * z;
}
