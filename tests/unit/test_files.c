/* Outputs, what files declare themselves to be, and users' text. */
#include <string.h>
#include <unistd.h>

#include "harness/base/declared.h"
#include "harness/base/files.h"
#include "harness/base/leftovers.h"
#include "harness/base/output.h"
#include "harness/base/random.h"
#include "harness/base/text.h"
#include "tests/unit/testing.h"

static void assert_holds(const char *path, const char *expected)
{
    char text[64] = "";
    FILE *file = fopen(path, "rb");
    require(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(expected));
    fclose(file);
    assert_string_equal(text, expected);
}

static void a_published_output_grows_in_sight_and_stays(void **state)
{
    (void)state;
    char folder[PATH_MAX], path[PATH_MAX];
    struct error error;
    struct output output;
    require(leftover_make_folder(folder, &error));
    text_format(path, sizeof path, "%s/live", folder);
    require(file_write(path, "old", 3, &error) && output_open(&output, path, &error));
    fputs("one", output.file);
    require(output_sync(&output, &error));
    assert_holds(path, "old");
    require(output_publish(&output, &error));
    assert_holds(path, "one");
    fputs(" two", output.file);
    require(output_sync(&output, &error));
    assert_holds(path, "one two");
    output_discard(&output);
    assert_holds(path, "one two");

    require(output_open(&output, path, &error) && file_protect(path, &error));
    assert_false(output_commit(&output, &error));
    assert_holds(path, "one two");
    leftover_remove(folder);
    assert_int_not_equal(access(folder, F_OK), 0);
}

static void content_beats_a_name(void **state)
{
    (void)state;
    static const char wav[] = "RIFF\x24\0\0\0WAVEfmt ", gzip[20] = "\x1F\x8B\x08\0\0\0\0\0\0\3";
    const int32_t values[8] = {559903, 559904, 559905};
    assert_int_equal(declared_by("a.f32", wav, sizeof wav).kind, DECLARED_SOUND);
    assert_int_equal(declared_by("a.f32", wav, 11).kind, DECLARED_RAW);
    assert_string_equal(declared_by("a.b/c.CU8", "", 0).type, "cu8");
    assert_int_equal(declared_by("a.f32/c", "", 0).kind, DECLARED_NOTHING);
    assert_int_equal(declared_by("a.sigmf-data", values, sizeof values).kind, DECLARED_SIGMF);
    assert_string_equal(declared_by("-", gzip, sizeof gzip).name, "compressed with gzip");
    assert_int_equal(declared_by("a.txt", "1\n2\n", 4).kind, DECLARED_TEXT);
    assert_int_equal(declared_by("a.txt", values, sizeof values).kind,
                     DECLARED_NOTHING); /* it starts as gzip does */
}

static void shown_text_is_utf8_without_controls(void **state)
{
    (void)state;
    assert_string_equal(text_shown("a\033[2J\xC2\x9B\x9B\xE2\x80\xAE\tz").text, "a [2J ?  z");
    assert_string_equal(text_shown("é € \xF0\x9F\x93\xA1").text, "é € \xF0\x9F\x93\xA1");
    assert_string_equal(text_shown("\xC0\x80 \xED\xA0\x80 \xF4\x90\x80\x80 \xF8\x90\x80\x80 \xE2\x82").text,
                        "?? ??? ???? ???? ??");
    struct random random = {.key = 1};
    for (int trial = 0; trial < 20000; trial++) {
        char text[8] = "";
        for (size_t i = 0; i + 1 < sizeof text; i++)
            text[i] = (char)(1 + random_below(&random, 255));
        struct shown_text shown = text_shown(text);
        assert_true(text_is_utf8(shown.text));
        assert_string_equal(text_shown(shown.text).text, shown.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_published_output_grows_in_sight_and_stays),
        cmocka_unit_test(content_beats_a_name),
        cmocka_unit_test(shown_text_is_utf8_without_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
