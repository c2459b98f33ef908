/* Reading points as people save them. */
#include <string.h>

#include "harness/apps/sdh/points.h"
#include "harness/base/random.h"
#include "harness/base/text.h"
#include "tests/unit/styles.h"
#include "tests/unit/testing.h"

static const double VALUES[] = {0.5, -1.25, 2, 300, 4.5, 6};

enum { TRIALS = 700 };

static bool are_equal(const double *a, const double *b, int count)
{
    for (int i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static const char *const GOOD[] = {
    "0.5 -1.25 2\n300 4.5 6",
    "  0.5\t\t-1.25   2 # first\n\n3e2 \t4.5 +6\n",
    "\xEF\xBB\xBFx,y,z\r\n0.5, -1.25, 2\r\n300,4.5,6,\r\n,,\r\n",
    "X;Y;Z\r0,5;-1,25;2\r300;4,5;6\r",
    "name\tx (nm)\ty (nm)\tz (nm)\na b\t0,5\t-1,25\t2\n\t300\t4,5\t6\n",
    "Run 7\nsep=,\n,z,mass,y,x\n0,2,9,-1.25,0.5\n1,6,9,4.5,300\n",
    "\"x\" \"y\" \"z\"\n\"a\" \"0.5\" -1.25 2\n\"b\" 300 4.5 6\n",
    "# id x [m] y [m] z [m]\n1 0.5 -1.25 2\n2 3.0D+02 4.5 6\n",
    "# these are x y z\n0.5 -1.25 2\n300 4.5 6\n",
    "2\n\nO 0.5 -1.25 2\nH 300 4.5 6\n",
    " 2\r\n1 2 3\r\n8 0.5 -1.25 2 9 9 9\r\n1 300 4.5 6 9 9 9\r\n\r\n",
    "# x y z\n0.5, -1.25, 2\n300, 4.5, 6\n",
    "x,y,z\n0.5 -1.25 2\n300\t4.5\t6\n",
    "x\t\ty\t\tz\n0.5\t\t-1.25\t2\n300\t\t4.5\t\t6\n",
    "0,5 -1,25 2\n300 4,5 6\n",
    "x y z\nC 0.5 -1.25 2\nO 300 4.5 6\n",
    "# columns: x y z m\n0.5 -1.25 2 7\n300 4.5 6 7\n",
    "My x y z points\n0.5 -1.25 2\n300 4.5 6\n",
    "x_err,y_err,z_err,x,y,z\n1,1,1,0.5,-1.25,2\n1,1,1,300,4.5,6\n",
    "id,z_spec,x,y,z\n1,0.1,0.5,-1.25,2\n2,0.1,300,4.5,6\n",
    "Z,x,y,z\n8,0.5,-1.25,2\n1,300,4.5,6\n",
    "vx,vy,vz,posX,posY,posZ\n1,1,1,0.5,-1.25,2\n1,1,1,300,4.5,6\n",
    "xpos ypos zpos m\n0.5 -1.25 2 1\n300 4.5 6 1\n",
    "X Coordinate,Y Coordinate,Z Coordinate,m\n0.5,-1.25,2,1\n300,4.5,6,1\n",
    "x_gal,y_gal,z_spec,z_gal\n0.5,-1.25,9,2\n300,4.5,9,6\n",
    "x,y,elevation\n0.5,-1.25,2\n300,4.5,6\n",
    "\t0\t1\t2\n0\t0.5\t-1.25\t2\n1\t300\t4.5\t6\n",
    "#ff0000,0.5,-1.25,2\nblue,300,4.5,6\n",
    "id,a,b,c\n1,0.5,-1.25,2\n2,300,4.5,6\n",
    ",0,1,2\n0,0.5,-1.25,2.0\n1,300.0,4.5,6.0\n",
    "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0.5,-1.25,2\n\"2\",300,4.5,6\n",
    "       x     y  z\n0    0.5 -1.25  2\n1  300.0  4.50  6\n",
    "name,x,y,z\nNGC 1; faint,0.5,-1.25,2\n12\" pipe,300,4.5,6\n",
    "name,x,y,z\n\",0.5,-1.25,2\n\",300,4.5,6\n",
    "name,\"x\n(m)\",y,z\n\"two\nlines\",0.5,-1.25,2\nPad #3,300,4.5,6\n",
    "colour,x,y,z\n#00f,0.5,-1.25,2\n#ff0000,300,4.5,6\n",
    "x,y,z,colour\n0.5,-1.25,2,#000\n300,4.5,6,#fff # white\n",
    "x,y,z\n0.5,-1.25,2 # one, two\n300,4.5,6,a label\n",
    "x,y,z\nmm,mm,mm\n0.5,\u22121.25,2\nx,y,z\n300 mm,4.5,6\n",
    "```\n| name | x | y | z |\n|---|--:|--:|--:|\n| a | 0.5 | -1.25 | 2 |\n| b | 300 | 4.5 | 6 |\n```\n",
    "Name of point   X     Y      Z\nPad 1           0.5   -1.25  2\nPad 2           300   4.5    6\n",
    "[[  0.5   -1.25   2.  ]\n [300.     4.5    6.  ]]\n",
    "(0.5, -1.25, 2),\n(300, 4.5, 6),\n",
    "Exported,2024,01,05,12\nx,y,z\n0.5,-1.25,2\n300,4.5,6\n",
    "2\nProperties=species:S:1:id:I:1:pos:R:3\nH 1 0.5 -1.25 2\nH 2 300 4.5 6\n",
    "2\nnote=\"Properties=pos:R:3\" properties=\"forces:R:3:pos:R:3\"\n1 1 1 0.5 -1.25 2\n1 1 1 300 4.5 6\n",
    "2,,,\nwater,,,\nO,0.5,-1.25,2\nH,300,4.5,6\n",
    "2\nid type x y z\n1 1 0.5 -1.25 2\n2 1 300 4.5 6\n",
    "1\n\nO 0.5 -1.25 2\n\n1\nsecond frame\nO 300 4.5 6\n",
};

static bool parse_with(struct points *points, const char *text, const char *columns, struct error *error)
{
    *points = (struct points){.columns = columns};
    return points_parse(points, "file", text, strlen(text), error);
}

/* It gives VALUES, with a warning that holds this text, or with none for NULL. */
static void assert_reads(const char *text, const char *columns, const char *warning)
{
    struct points points;
    struct error error;
    if (!parse_with(&points, text, columns, &error))
        fail_msg("%s\n%s", text, error.message);
    else if (points.count != 2 || !are_equal(points.values, VALUES, 6))
        fail_msg("%s\nis misread", text);
    else if (warning ? !strstr(points.warnings.texts[0], warning) : points.warnings.count > 0)
        fail_msg("%s\nwarns \"%s\"", text, points.warnings.texts[0]);
    points_release(&points);
}

static void every_form_of_text_gives_the_same_points(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(GOOD); i++)
        assert_reads(GOOD[i], NULL, NULL);
}

static void a_line_that_is_left_out_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"name,x,y,z\na,0.5,-1.25,2\nb,300,4.5,6\nTotal,300.5,3.25,8\n", "line 4 (Total)"},
        {"x,y,z\n0.5,-1.25,2\n300,4.5,6\nGrand total:,3.25,8\n", "line 4 (Grand total:)"},
        {"name,x,y,z\na,0.5,-1.25,2\n#7,1,1,1\nb,300,4.5,6\n", "line 3 is left out as a comment"},
        {"0,1,2\n0.5,-1.25,2.0\n300.0,4.5,6.0\n", "line 1 is taken as the header"},
        {"Run 7\n0.5 -1.25 2\n300 4.5 6\n", "line 1 is left out as a title"},
        {"name,x,y,z\n,-,-,-\na,0.5,-1.25,2\nb,300,4.5,6\n", "line 2 has no numbers"},
        {"frame,x,y,z\n1,0.5,-1.25,2\n2,300,4.5,6\n", "\"frame\" is ignored"},
        {"NA,0.5,-1.25,2\n7,300,4.5,6\n", "column 1 is taken as labels"},
        {"2\n0.5 -1.25 2\n300 4.5 6\n", "line 2 is read as a point"},
        {",x,y,z\nname,,,\na,0.5,-1.25,2\nb,300,4.5,6\n", "line 2 has no numbers"},
        {"name,x,y,z\n!a,0.5,-1.25,2\nb,300,4.5,6\n", "line 2 is read as a row"},
        {"x,y,z_px\n0.5,-1.25,2\n300,4.5,6\n", "\"z_px\" is read as z"},
        {"x,y,z,m\n0.5,-1.25,2,1\n300,4.5,6\n", "line 3 is short"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_reads(cases[i][0], NULL, cases[i][1]);
}

static void columns_are_chosen_by_heading_number_or_role(void **state)
{
    (void)state;
    static const char *const lists[] = {"2,3,4", "u,V,w", "z=w,x=u,y=3", "id,x,y,z,q", "m,x,y,z,other"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        assert_reads("Trial\nm,u (m),v (m),w (m),q\n1,0.5,-1.25,2,7\n2,300,4.5,6,7\n", lists[i], NULL);
    assert_reads("1 0.5 -1.25 2\n2 300 4.5 6\n", "2,3,4", NULL);
    assert_reads("x y z\n1 0.5 -1.25 2\n2 300 4.5 6\n", "2,3,4", NULL);
    assert_reads("x,y,z,t\n0.5,-1.25,9,2\n300,4.5,9,6\n", "x,y,t", NULL);
}

static void doubtful_text_is_refused_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"1 2\n3 4\n", "line 1: it has 2 numbers"},
        {"1 2\n3 4 5\n", "line 1: it has 2 numbers"},
        {"1 2 3 4\n", "line 1: it has 4 numbers"},
        {"1 2 3\n4 5\n", "line 2: there are fewer fields (2)"},
        {"x,y,z\n1,2,3\n4,5,6,5\n", "line 3: there are more fields (4)"},
        {"x y z\n1 1 2 3\n", "line 2: there are more fields (4)"},
        {"x\ty\tz\tq\n1\t\t3\t4\n", "line 2: y is \"\""},
        {"name\tx\ty\tz\nNGC 1\t\t3\t4\n", "line 2: x is \"\""},
        {"name x y z note\nNGC 1 2 3 4 red\n", "line 2: there are more"},
        {"1,2,3\n#N/A,5,6\n", "line 2: x is \"#N/A\""},
        {"x,y,z\nNA,NA,NA\n1,0,0\n", "line 2: x is \"NA\""},
        {"NA,NA,NA\n1,0,0\n", "line 1: this row lacks"},
        {"a,NA,NA,5\nb,1,0,0\n", "line 1: this row lacks"},
        {"x,y,z\n1,2,3\nSource: a survey\n", "line 3: "},
        {"x,y,z\n1,2,3\n4,nan,6\n", "point 2 has y = NaN on line 3"},
        {"x,y,z\n1,(2),3\n", "line 2: y is \"(2)\""},
        {"1,2,3\nx,y,z\n4,5,6\n", "line 1: this looks like a row"},
        {"1.5;2;3\n1,200;5;6\n", "line 2: \"1,200\" has another decimal mark"},
        {"x,y,z\n\"1,200\",5,6\n", "the comma of \"1,200\""},
        {"x,y,mass\n1,2,3\n", "line 1: no heading is z"},
        {"x,y,z_spec\n1,2,3\n", "--columns"},
        {"x,y,z,x\n1,2,3,4\n", "line 1: both"},
        {"ra,dec,z\n1,2,3\n", "\"ra\" is no such coordinate"},
        {"id,a,b\n1,2,3\n", "2 numbers besides its index"},
        {"x (m),y (m),z (mm)\n1,2,3\n", "z is in mm"},
        {"x,1,2,3\ny,4,5,6\nz,7,8,9\n", "the rows are x, y and z"},
        {"x,y,z\n", "no points"},
        {"P,N,E,Z\n1,2,3,4\n", "it has 4 numbers"},
        {"id,a,b,c\n1,2,3,4\n", "no header has the headings", "x,y,z"},
        {"a,b,c\n1,2,3\n", "no header has the headings", "a,b,d"},
        {"1,2,3\n", "line 1: z is \"\"", "1,2,4"},
        {"1,2,3\n", "two or three", "1"},
        {"1,2,3\n", "NAME is one of x, y, z", "w=1"},
        {"3\n\nO 1 2 3\n", "counts 3 points, but 1 follow"},
        {"1\n\nO 1 2 3\nO 1 2 3\n", "line 4: there is more"},
        {"1\n\n0.5 1 2 3\n", "line 3: it starts with 0.5"},
        {"1\nProperties=species:S:1:pos:R:3\nH 1 0 0 0\n", "line 3: it has 5 columns"},
        {"1\nLattice=\"9 0 0 4 8 0 0 0 9\"\nH 0 0 0\n", "line 2: its Lattice is a skewed"},
        {"v 1 2 3\nv 4 5 6\nv 7 8 9\nf 1 2 3\n", "OBJ"},
        {"Si\n1.0\n5 0 0\n0 5 0\n0 0 5\nSi\n1\nDirect\n0 0 0\n", "POSCAR"},
        {"\xFF\xFEx", "UTF-16"},
        {"PK\3\4", "zip"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct points points;
        struct error error = {0};
        if (parse_with(&points, cases[i][0], cases[i][2], &error) || !strstr(error.message, cases[i][1]))
            fail_msg("%s\nwanted %s; got %s", cases[i][0], cases[i][1], error.message);
        points_release(&points);
    }
}

static void thousands_are_read_where_they_are_plain_to_see(void **state)
{
    (void)state;
    static const char *const texts[] = {"x,y,z\n\"1,234.5\",\"-2,000,000\",0.5\n", "1.234,5;-2.000.000;0,5\n",
                                        "1\u00A0234,5\t-2'000'000\t0,5\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct points points;
        struct error error;
        require(parse_with(&points, texts[i], NULL, &error));
        assert_true(are_equal(points.values, (double[]){1234.5, -2e6, 0.5}, 3));
        points_release(&points);
    }
}

static void a_table_in_any_ordinary_style_is_read_back(void **state)
{
    (void)state;
    struct styled_table table = {.headings = {(const char *const[]){"x", "pos_x", "x_position", NULL},
                                              (const char *const[]){"y", "pos_y", "y_position"},
                                              (const char *const[]){"z", "pos_z", "z_position"}}};
    struct random random = {.key = 1};
    for (int trial = 0; trial < TRIALS; trial++) {
        struct points points = {0};
        struct error error = {0};
        styled_table_make(&table, &random);
        if (!points_from_table(&points, table.text, &error) || points.count != table.row_count ||
            !are_equal(points.values, table.values[0], 3 * table.row_count) || points.warnings.count > 0)
            fail_msg("trial %d:\n%s\n%s%s", trial, table.text, error.message, points.warnings.texts[0]);
        points_release(&points);
    }
}

static size_t make_npy(char *data, const char *header, const void *elements, size_t size_bytes)
{
    size_t length = strlen(header) + 1;
    const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, (char)length, 0};
    memcpy(data, start, sizeof start);
    *stpcpy(data + sizeof start, header) = '\n';
    memcpy(data + sizeof start + length, elements, size_bytes);
    return sizeof start + length + size_bytes;
}

static bool parse_npy(const char *header, const void *elements, size_t size_bytes, const double *expected)
{
    char data[256] = "";
    struct points points = {0};
    struct error error;
    bool ok = points_parse(&points, "file", data, make_npy(data, header, elements, size_bytes), &error);
    if (ok) {
        assert_int_equal(points.count, 2);
        assert_memory_equal(points.values, expected, sizeof VALUES);
    }
    points_release(&points);
    return ok;
}

static void npy_is_read_in_each_layout(void **state)
{
    (void)state;
    const float by_axis[] = {0.5f, 300, -1.25f, 4.5f, 2, 6};
    const uint8_t big_endian[24] = {0, 0, 1, 0, 255, 255, 255, 254};
    assert_true(parse_npy("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }", VALUES, 48, VALUES));
    assert_true(parse_npy("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }", by_axis, 24, VALUES));
    assert_true(parse_npy("{'shape': (2,3), 'descr': '>i4', 'fortran_order': False}", big_endian, 24,
                          (double[6]){256, -2}));
    assert_true(
        parse_npy("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 1, 3), }", by_axis, 24, VALUES));
    assert_false(
        parse_npy("{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }", VALUES, 48, VALUES));
    assert_false(
        parse_npy("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }", VALUES, 40, VALUES));
    assert_false(
        parse_npy("{'descr': '<c8', 'fortran_order': False, 'shape': (2, 3), }", VALUES, 48, VALUES));
}

static void damaged_files_are_read_or_refused_without_a_fault(void **state)
{
    (void)state;
    static const char marks[] = "\n\r\t ,;#\"(x9-";
    struct random random = {.key = 1};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        char data[256] = "";
        bool is_npy = trial % 4 == 0;
        size_t size_bytes = is_npy
                                ? make_npy(data, "{'descr': '<f8', 'shape': (2, 3)}", VALUES, sizeof VALUES)
                                : (size_t)(stpcpy(data, GOOD[trial / 4 % COUNT_OF(GOOD)]) - data);
        for (int i = 0; i < 3; i++)
            data[random_below(&random, (int64_t)size_bytes)] = marks[random_below(&random, sizeof marks)];
        struct points points = {0};
        struct error error = {0};
        bool ok = points_parse(&points, "file", data, size_bytes, &error);
        assert_true(ok ? points.count <= 4 : error.kind == ERROR_INPUT);
        points_release(&points);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_text_gives_the_same_points),
        cmocka_unit_test(a_line_that_is_left_out_is_named),
        cmocka_unit_test(columns_are_chosen_by_heading_number_or_role),
        cmocka_unit_test(thousands_are_read_where_they_are_plain_to_see),
        cmocka_unit_test(a_table_in_any_ordinary_style_is_read_back),
        cmocka_unit_test(doubtful_text_is_refused_with_its_line),
        cmocka_unit_test(npy_is_read_in_each_layout),
        cmocka_unit_test(damaged_files_are_read_or_refused_without_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
