/* Antenna tables as people save them. */
#include <math.h>
#include <string.h>

#include "harness/apps/correlate/array.h"
#include "harness/base/text.h"
#include "tests/unit/styles.h"
#include "tests/unit/testing.h"

#define SITE "latitude,49.32\nlongitude,-119.62\naltitude,545\n"
#define HEADER "name,east,north,up\n"
#define ROWS "A,0,0,0\nB,22.5,0,0.1\nC,-1200.25,14.5,2\n"

/* The same antennas, converted by Astropy. */
#define EARTH_CENTRED                                                                                     \
    "A,-2058960.1070,-3621481.2560,4814244.8286\nB,-2058940.5794,-3621492.4332,4814244.9044\nC,-2059998." \
    "7207,-3620879.6120,4814255.7969\n"
#define GEODETIC                                                                                            \
    "A,49.3200000000,-119.6200000000,545.0000\nB,49.3199999996,-119.6196905434,545.1000\nC,49.3201291869,-" \
    "119.6365078306,547.1127\n"

static const double OFFSETS_M[3][3] = {{0, 0, 0}, {22.5, 0, 0.1}, {-1200.25, 14.5, 2}};

static bool parse(struct array *array, const char *text, struct array_options options, struct error *error)
{
    char copy[STYLED_BYTES];
    text_copy(copy, sizeof copy, text);
    return array_parse(array, "file", copy, strlen(copy), options, error);
}

static struct array must_parse(const char *text, struct array_options options)
{
    struct array array;
    struct error error;
    if (!parse(&array, text, options, &error))
        fail_msg("%s\n%s", text, error.message);
    require(array.count > 0);
    return array;
}

static void assert_reads(const char *text, const char *columns, const char *warning)
{
    struct array array = must_parse(text, (struct array_options){columns, NULL});
    bool is_right = array.count == 3 && fabs(array.site.latitude_deg - 49.32) < 1e-9 &&
                    fabs(array.site.longitude_deg + 119.62) < 1e-9 &&
                    fabs(array.site.altitude_m - 545) < 1e-3;
    for (int i = 0; is_right && i < 9; i++)
        is_right = fabs(array.antennas[i / 3].offset_m[i % 3] - OFFSETS_M[i / 3][i % 3]) < 1e-3 &&
                   array.antennas[i / 3].name[0] == 'A' + i / 3;
    if (!is_right || (warning ? !strstr(array.warnings.texts[0], warning) : array.warnings.count > 0))
        fail_msg("%s\nis misread, or warns \"%s\"", text, array.warnings.texts[0]);
    free(array.antennas);
}

static void every_form_gives_the_same_array(void **state)
{
    (void)state;
    static const char *const texts[] = {
        SITE HEADER ROWS,
        HEADER ROWS SITE,
        "latitude;49,32\nlongitude;-119,62\naltitude;545\nname;east;north;up\nA;0;0;0\nB;22,5;0;0,1\nC;-1200,"
        "25;14,5;2\n",
        "Our array\nlat 49.32\nlon -119.62\nalt 545 m\n# name E N U\nA 0 0 0\nB 22.5 0 0.1\nC -1200.25 14.5 "
        "2\n",
        "# Site: lat=49.32, lon=-119.62, height=545m\n" HEADER ROWS,
        "# old latitude 12\n# Latitude: 11\nelevation,45\n" SITE HEADER ROWS,
        "Latitude (deg),49.32 N\nLongitude (deg),119.62,W\nAltitude,0.545,km\n" HEADER ROWS,
        "Latitude: 49°19'12\"N\nLongitude: 119d37m12s W\nElevation: 545\n" HEADER ROWS,
        "site_lat = 49:19:12\nsite_lon = -119 37 12 # west\nsite_alt = 545\n" HEADER ROWS,
        "latitude,N49.32\nLongitude (W),119.62\naltitude,545\n" HEADER ROWS,
        "latitude,longitude,altitude\n49.32,-119.62,545\n\n" HEADER ROWS,
        SITE "Name,East (m),North (m),Up (m)\n" ROWS,
        SITE "Antenna,Easting,Northing,Height\n" ROWS,
        SITE "Antenna name,X (east),Y (north),Z (up)\n" ROWS,
        SITE "name,dE,dN,dU\n" ROWS,
        SITE "Name,East-West (m),North-South (m),Up-Down (m)\n" ROWS,
        SITE "Bezeichnung,e_m,n_m,u_m\n" ROWS,
        SITE "# coordsys=LOC (local tangent plane)\n# pad x y z\n" ROWS,
        SITE "Name Number BeamID E N U\nA 5 0 0 0 0\nB 6 0 22.5 0 0.1\nC 7 0 -1200.25 14.5 2\n",
        SITE "name,east_err,n,north,east,up\nA,1,1,0,0,0\nB,1,2,0,22.5,0.1\nC,1,3,14.5,-1200.25,2\n",
        SITE "name,east [km],north,up\n,,cm,mm\nA,0,0,0\nB,0.0225,0,100\nC,-1.20025,1450,2 m\n",
        SITE "units,cm\n" HEADER "A,0,0,0\nB,2250,0,10\nC,-120025,1450,200\n",
        SITE "name,x,y,z\n" EARTH_CENTRED,
        SITE "station,X_ITRF,Y_ITRF,Z_ITRF\n" EARTH_CENTRED,
        SITE "name,lat,lon,alt\n" GEODETIC,
        SITE "Name,Latitude (°N),Longitude (°E),Height (m)\n" GEODETIC,
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_reads(texts[i], NULL, NULL);
    assert_reads(SITE ROWS, "name,east,north,up", NULL);
    assert_reads(SITE ROWS, "1,2,3,4", NULL);
    assert_reads(SITE "name,x,y,z\n" ROWS, "east=x,north=y,up=z", NULL);
    assert_reads(SITE "name,Ost,Nord,Höhe\n" ROWS, "Ost,Nord,Höhe", NULL);
    assert_reads(SITE "name,north,east,up\nA,0,0,0\nB,0,22.5,0.1\nC,14.5,-1200.25,2\n", "name,north,east,up",
                 NULL);
    assert_reads(SITE EARTH_CENTRED, "name,x,y,z", NULL);
    assert_reads(SITE GEODETIC, "name=1,lat=2,lon=3,alt=4", NULL);
    assert_reads(SITE HEADER ROWS "Total,-1177.75,14.5,2.1\n", NULL, "line 8 (Total)");
    assert_reads("Positions in feet\n" SITE HEADER ROWS, NULL, "line 1 names a unit");
    assert_reads(SITE "name,east,north,elevation\nA,0,0,545\nB,22.5,0,545.1\nC,-1200.25,14.5,547\n", NULL,
                 "above the sea");
}

static void without_a_site_positions_on_the_earth_give_one(void **state)
{
    (void)state;
    static const char *const texts[] = {"# observatory=Example\n# coordsys=XYZ\n# pad x y z\n" EARTH_CENTRED,
                                        "observatory: Example\nname,lat,lon,alt\n" GEODETIC};
    struct array placed = must_parse(SITE HEADER ROWS, (struct array_options){0});
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct array array = must_parse(texts[i], (struct array_options){0});
        assert_string_equal(array.telescope, "Example");
        assert_true(fabs(array.site.latitude_deg - 49.32) < 0.01 &&
                    fabs(array.site.altitude_m - 545.7) < 0.1);
        for (int antenna = 0; antenna < 3; antenna++) {
            double site_m[2][3], offset_m[2][3];
            for (int side = 0; side < 2; side++) {
                const struct array *its = side ? &array : &placed;
                earth_position_of(its->site, site_m[side]);
                earth_from_local(its->site, its->antennas[antenna].offset_m, offset_m[side]);
            }
            for (int axis = 0; axis < 3; axis++)
                assert_true(fabs(site_m[0][axis] + offset_m[0][axis] - site_m[1][axis] - offset_m[1][axis]) <
                            1e-3);
        }
        free(array.antennas);
    }
    free(placed.antennas);
}

static void names_and_numbers_are_kept_and_choose_antennas(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"name,number,e,n,u\nA,11,0,0,0\nB,12.0,1,0,0\nC,25,2,0,0\n", NULL, "A 11, B 12, C 25"},
        {"antenna,name,e,n,u\n11,A,0,0,0\n12,B,1,0,0\n", NULL, "A 11, B 12"},
        {"Ant #,e,n,u\n11,0,0,0\n12,1,0,0\n", NULL, "11 11, 12 12"},
        {"name,number,e,n,u\nA,7,0,0,0\nB,7,1,0,0\n", NULL, "A 0, B 1"},
        {"station,e,n,u\nCS1,0,0,0\nCS1,1,0,0\n", NULL, "0 0, 1 1"},
        {"name,no,e,n,u\nA,11,0,0,0\nB,12,1,0,0\nspare,13,0,0,0\nC,25,2,0,0\n", "c, 11,B",
         "C 25, A 11, B 12"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256], list[64] = "";
        text_format(text, sizeof text, SITE "%s", cases[i][0]);
        struct array array = must_parse(text, (struct array_options){NULL, cases[i][1]});
        for (size_t k = 0; k < array.count; k++)
            text_append(list, sizeof list, "%s%s %d", k ? ", " : "", array.antennas[k].name,
                        (int)array.antennas[k].number);
        assert_string_equal(list, cases[i][2]);
        free(array.antennas);
    }
}

static void a_doubtful_table_is_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {SITE HEADER EARTH_CENTRED, "file:5: antenna A would be"},
        {SITE HEADER EARTH_CENTRED, "Earth-centred (ITRF)"},
        {SITE HEADER "A,309600,5466300,545\n", "map (UTM)"},
        {SITE "name,x,y,z\n" ROWS, "--columns east=x,north=y,up=z"},
        {SITE ROWS, "--columns name,east,north,up"},
        {SITE "name,east (ns),north (ns),up (ns)\n" ROWS, "file:4: the heading \"east (ns)\""},
        {SITE "name,lat,lon (W),alt\n" GEODETIC, "the heading \"lon (W)\""},
        {SITE "name,lon,lat,alt\n" GEODETIC, "which column is which"},
        {SITE "name,east,north,diameter\n" ROWS, "no heading is up"},
        {SITE HEADER "A,0,0,0\nB,nan,0,0\n", "file:6: east is nan"},
        {SITE HEADER "A,0,0,0\nB,1,0\n", "file:6: up is \"\""},
        {SITE "latitude,50\n" HEADER ROWS, "file:4: latitude is given twice"},
        {"latitude,49,32\n" HEADER ROWS, "file:1: latitude is \"49,32\""},
        {"latitude,119.62 W\n" HEADER ROWS, "swapped"},
        {"latitude;49,32\nlongitude;1\naltitude;1.050\n" HEADER ROWS,
         "file:3: \"1.050\" has another decimal mark"},
        {HEADER ROWS, "latitude is missing"},
        {"# coordsys=UTM\n# x y z\n1 2 3\n", "coordsys is UTM"},
        {SITE HEADER ROWS, "no antenna is \"D\"", "A,D"},
        {SITE HEADER ROWS, "name or place of A", "A,A"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct array array;
        struct error error = {0};
        if (parse(&array, cases[i][0], (struct array_options){NULL, cases[i][2]}, &error) ||
            !strstr(error.message, cases[i][1]))
            fail_msg("%s\nwanted %s; got %s", cases[i][0], cases[i][1], error.message);
        free(array.antennas);
    }
}

static void a_table_in_any_ordinary_style_is_read_back(void **state)
{
    (void)state;
    struct styled_table table = {
        .headings = {(const char *const[]){"east", "e", "easting", "east_offset", NULL},
                     (const char *const[]){"north", "n", "northing", "north_offset"},
                     (const char *const[]){"up", "u", "height", "up_offset"}},
        .site = (const char *const[]){"Latitude", "-30.75", "lon", "21.5", "ALTITUDE", "4000", NULL},
        .needs_header = true};
    struct random random = {.key = 2};
    for (int trial = 0; trial < 250; trial++) {
        styled_table_make(&table, &random);
        struct array array = must_parse(table.text, (struct array_options){0});
        bool is_right = array.count == (size_t)table.row_count && array.warnings.count == 0 &&
                        array.site.latitude_deg == -30.75 && array.site.longitude_deg == 21.5;
        for (int i = 0; is_right && i < 3 * table.row_count; i++)
            is_right = array.antennas[i / 3].offset_m[i % 3] == table.values[i / 3][i % 3] &&
                       (!table.names[0][0] || text_equal(array.antennas[i / 3].name, table.names[i / 3]));
        if (!is_right)
            fail_msg("trial %d:\n%s\n%s", trial, table.text, array.warnings.texts[0]);
        free(array.antennas);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_array),
        cmocka_unit_test(without_a_site_positions_on_the_earth_give_one),
        cmocka_unit_test(names_and_numbers_are_kept_and_choose_antennas),
        cmocka_unit_test(a_doubtful_table_is_refused_with_the_cause),
        cmocka_unit_test(a_table_in_any_ordinary_style_is_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
