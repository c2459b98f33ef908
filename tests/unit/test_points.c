/* Reading points as people save them. */
#include <string.h>

#include "harness/apps/sdh/points.h"
#include "harness/base/random.h"
#include "harness/base/text.h"
#include "tests/unit/testing.h"

static const double VALUES[] = {0.5, -1.25, 2, 300, 4.5, 6};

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
};

static bool parse(struct points *points, const char *text, struct error *error)
{
    char copy[256];
    text_copy(copy, sizeof copy, text);
    *points = (struct points){0};
    return points_from_text(points, copy, error);
}

static void every_form_of_text_gives_the_same_points(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(GOOD); i++) {
        struct points points;
        struct error error;
        if (!parse(&points, GOOD[i], &error))
            fail_msg("form %zu: %s", i, error.message);
        assert_int_equal(points.count, 2);
        assert_memory_equal(points.values, VALUES, sizeof VALUES);
        free(points.values);
    }
}

static void doubtful_text_is_refused_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"1 2\n3 4\n", "line 1: it has 2 numbers"},
        {"1 2\n3 4 5\n", "line 1: it has 2 numbers"},
        {"1 2 3 4\n", "line 1: it has 4 numbers"},
        {"1 2 3\n4 5\n", "line 2: it has 2 columns"},
        {"x,y,z\n1,2,3\n4,5,6,5\n", "line 3: it has 4 columns"},
        {"x y z\n1 1 2 3\n", "line 2: it has 4 numbers"},
        {"x\ty\tz\tq\n1\t\t3\t4\n", "line 2: y is \"\""},
        {"1,2,3\n#N/A,5,6\n", "line 2: x is \"#N/A\""},
        {"1.5;2;3\n1,200;5;6\n", "line 2: x is \"1,200\""},
        {"3\n\nO 1 2 3\n", "counts 3 points, but 1 follow"},
        {"1\n\nO 1 2 3\n1\n\nO 1 2 3\n", "line 4: there is more"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct points points;
        struct error error = {0};
        if (parse(&points, cases[i][0], &error) || !strstr(error.message, cases[i][1]))
            fail_msg("wanted %s; got %s", cases[i][1], error.message);
        free(points.values);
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
    bool ok = points_from_npy(&points, data, make_npy(data, header, elements, size_bytes), &error);
    if (ok) {
        assert_int_equal(points.count, 2);
        assert_memory_equal(points.values, expected, sizeof VALUES);
    }
    free(points.values);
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
    for (size_t trial = 0; trial < 10000; trial++) {
        char data[256] = "";
        bool is_npy = trial % 4 == 0;
        size_t size_bytes = is_npy
                                ? make_npy(data, "{'descr': '<f8', 'shape': (2, 3)}", VALUES, sizeof VALUES)
                                : (size_t)(stpcpy(data, GOOD[trial % COUNT_OF(GOOD)]) - data);
        for (int i = 0; i < 3; i++)
            data[random_below(&random, (int64_t)size_bytes)] = marks[random_below(&random, sizeof marks)];
        struct points points = {0};
        struct error error = {0};
        bool ok = is_npy ? points_from_npy(&points, data, size_bytes, &error)
                         : points_from_text(&points, data, &error);
        assert_true(ok ? points.count <= 4 : error.kind == ERROR_INPUT);
        free(points.values);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_text_gives_the_same_points),
        cmocka_unit_test(doubtful_text_is_refused_with_its_line),
        cmocka_unit_test(npy_is_read_in_each_layout),
        cmocka_unit_test(damaged_files_are_read_or_refused_without_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
