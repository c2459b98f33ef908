#include <string.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/space/expression.h"
#include "tests/unit/testing.h"

static const char *const NAMES[] = {"a", "b", "word"};
static const struct datum VALUES[] = {{.kind = DATUM_INTEGER, .integer = 6},
                                      {.kind = DATUM_INTEGER, .integer = -4},
                                      {.kind = DATUM_TEXT, .text = "yes"}};

/* The value as text, or the error's message. */
static struct error outcome(const char *text)
{
    struct error error = {0};
    struct datum result;
    struct expression *expression = expression_parse(text, NAMES, COUNT_OF(NAMES), &error);
    if (expression && expression_evaluate(expression, VALUES, &result, &error))
        error_set(&error, ERROR_NONE, "%s", datum_spell(result).text);
    expression_destroy(expression);
    return error;
}

static void gives_pythons_answers(void **state)
{
    static const char *const cases[][2] = {
        {"1 + 2 * 3", "7"},
        {"a / b", "-1.5"},
        {"a // b", "-2"},
        {"a % b", "-2"},
        {"-a % 4", "2"},
        {"7.5 // 2", "3.0"},
        {"32 % (a / 4)", "0.5"},
        {"-2 ** 2", "-4"},
        {"2 ** 3 ** 2", "512"},
        {"2 ** -1", "0.5"},
        {"1 << 4 | a & 3 ^ 1", "19"},
        {"b >> 1", "-2"},
        {"~a", "-7"},
        {"0x10 + 1e1 + .5", "26.5"},
        {"1 < a <= 6 != 7", "1"},
        {"3 > 2 > 2", "0"},
        {"not a == 5", "1"},
        {"0 or a", "6"},
        {"0 and 1 // 0", "0"},
        {"1 if b > 0 else 2 if a else 3", "2"},
        {"word == 'yes' and word != \"no\"", "1"},
        {"True + True", "2"},
        {"a in [1, 6,]", "1"},
        {"a not in (1, 6)", "0"},
        {"([1, 2] + list(range(4, 9, 2)))[-2]", "6"},
        {"sum([2**i for i in range(5) if i != 2])", "27"},
        {"len([a for a in range(3) for b in range(a)])", "3"},
        {"len([[i for i in range(3)]])", "1"},
        {"max(i * a for i in [1, 3])", "18"},
        {"min(a, b, 9, 8, 7)", "-4"},
        {"len(range(10, 0, -3))", "4"},
        {"len([0] * 3)", "3"},
        {"math.ceil(a / 4) + int(-1.5) + round(2.5)", "3"},
        {"abs(b) + log2(8)", "7.0"},
        {"all([1, a]) and not any([])", "1"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(outcome(cases[i][0]).message, cases[i][1]);
}

static void errors_give_their_column(void **state)
{
    static const char *const cases[][2] = {
        {"", "column 1: expected a number"},
        {"a +", "column 4: expected a number"},
        {"(a", "column 3: expected \")\""},
        {"a b", "column 3: expected an operator"},
        {"a + c", "column 5: unknown name \"c\""},
        {"1 + __import__('os')", "column 5: unknown function"},
        {"a.real", "column 2: expected an operator"},
        {"a // (b + 4)", "column 3: division by zero"},
        {"a % 0.0", "column 3: division by zero"},
        {"9 ** 9 ** 9", "column 3: the result is too large"},
        {"a && b", "column 3: write \"and\""},
        {"99999999999999999999", "column 1: the number is out of range"},
        {"[1][1]", "column 4: the index"},
        {"range(10**12)", "column 1: the lists are too long"},
        {"word < 1", "column 6: values of different"},
        {"[i for i in [1]] + [i]", "column 21: unknown name"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!text_starts_with(outcome(cases[i][0]).message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], outcome(cases[i][0]).message);
}

static void depth_and_work_are_bounded(void **state)
{
    static const char *const repeated[] = {"(",      "[",   "-", "not ", "1+", "2**", "1 if 1 else ",
                                           "a and ", "max("};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(repeated); i++) {
        static char text[60000];
        char *end = text;
        while (end < text + sizeof text - 20)
            end = stpcpy(end, repeated[i]);
        stpcpy(end, "1");
        assert_non_null(strstr(outcome(text).message, "nested too deeply"));
    }
    assert_non_null(
        strstr(outcome("[0 for r in [range(9999)] for i in r for j in r if 0]").message, "steps"));
    assert_non_null(strstr(outcome("[x == x for x in [[[[0] * 9999] * 9999] * 9999]]").message, "steps"));
}

/* Mostly well formed, so that evaluation is reached, with a stray token or byte now and then. */
static void write_random(struct random *random, char *text, size_t size, int depth)
{
    static const char *const atoms[] = {
        "a", "b", "word", "i", "0", "1", "2", "63", "0.5", "1e308", "True", "[]", "9223372036854775807"};
    static const char *const forms[] = {"@+@",
                                        "@-@",
                                        "@*@",
                                        "@/@",
                                        "@//@",
                                        "@%@",
                                        "@**@",
                                        "@<<@",
                                        "@>>@",
                                        "@&@",
                                        "-@",
                                        "~@",
                                        "(@)",
                                        "[@,@]",
                                        "@[@]",
                                        "@<@<=@",
                                        "@==@",
                                        "@ in @",
                                        "not @",
                                        "@ and @",
                                        "@ or @",
                                        "@ if @ else @",
                                        "[@ for i in @ if @]",
                                        "range(@,@,@)",
                                        "range(@)",
                                        "max(@)",
                                        "sum(@)",
                                        "int(@)",
                                        "abs(@)",
                                        "log2(@)",
                                        "len(@)",
                                        "pow(@,@)"};
    if (random_below(random, 60) == 0)
        text_append(text, size, "%c", (char)(1 + random_below(random, 255)));
    if (depth == 0 || random_below(random, 4) == 0) {
        text_append(text, size, "%s", atoms[random_below(random, COUNT_OF(atoms))]);
        return;
    }
    for (const char *at = forms[random_below(random, COUNT_OF(forms))]; *at; at++)
        if (*at == '@')
            write_random(random, text, size, depth - 1);
        else if (random_below(random, 200) > 0)
            text_append(text, size, "%c", *at);
}

static void fuzzing_gives_a_value_or_a_position(void **state)
{
    const char *given = getenv("FUZZ_ROUNDS");
    int64_t rounds = 30000, value_count = 0;
    struct random random = {.key = 5};
    (void)state;
    require(!given || text_to_integer(given, &rounds));
    for (int64_t round = 0; round < rounds; round++) {
        char text[512] = "";
        write_random(&random, text, sizeof text, 1 + (int)(round % 4));
        struct error result = outcome(text);
        value_count += result.kind == ERROR_NONE;
        if (result.kind != ERROR_NONE &&
            (result.kind != ERROR_INPUT || !text_starts_with(result.message, "column ")))
            fail_msg("%s: %s", text, result.message);
    }
    assert_in_range(value_count, rounds / 5, rounds * 4 / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_pythons_answers), cmocka_unit_test(errors_give_their_column),
        cmocka_unit_test(depth_and_work_are_bounded), cmocka_unit_test(fuzzing_gives_a_value_or_a_position)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
