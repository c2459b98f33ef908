/* Seeded properties of the log's index, of source differences, and of a sweep's winner. */
#include <stdio.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/report/source_diff.h"
#include "harness/run/leaders.h"
#include "harness/store/store.h"
#include "tests/unit/testing.h"

static int64_t count_rows(struct store *store, const char *query)
{
    char sql[1024];
    int64_t count = -1;
    struct error error;
    text_format(sql, sizeof sql, "SELECT count(*) FROM (%s)", query);
    require(store_query_integer(store, sql, NULL, &count, &error));
    return count;
}

static void the_index_follows_any_edits(void **state)
{
    (void)state;
    struct error error;
    struct random random = {.key = 3};
    struct store *store = store_open("/nonexistent/log.db", STORE_READ, &error); /* so a temporary one */
    require(store);
    for (int step = 0; step < 400; step++) {
        char sql[512];
        int action = (int)random_below(&random, 5), a = (int)random_below(&random, 3),
            b = (int)random_below(&random, 3);
        int target = (int)random_below(&random, step + 1), time = (int)random_below(&random, 1000);
        if (action == 0)
            text_format(sql, sizeof sql, "DELETE FROM measurements WHERE id = %d", target);
        else if (action == 1)
            text_format(sql, sizeof sql,
                        "UPDATE measurements SET variant = %d, run = %d, median_ms = %d WHERE id = %d", a, b,
                        1 + time, target);
        else
            text_format(sql, sizeof sql,
                        "INSERT INTO measurements (uid, workload, variant, device, shape, params, status, "
                        "median_ms, run, measured_at)"
                        " VALUES (%d, 'w', %d, 'd', '{}', '{\"p\":%d}', '%s', 1, nullif(%d, 2), '%03d.%03d')",
                        step, a, b, time % 4 ? "ok" : "wrong", action, time, step);
        require(store_execute(store, sql, &error));
        assert_int_equal(count_rows(store, "SELECT id FROM (SELECT id, max(measured_at) FROM measurements "
                                           "GROUP BY variant, params) EXCEPT SELECT id FROM latest"),
                         0);
        assert_int_equal(count_rows(store, "SELECT 1 FROM latest"),
                         count_rows(store, "SELECT DISTINCT variant, params FROM measurements"));
    }
    assert_int_equal(count_rows(store, "SELECT 1 FROM index_timings"),
                     count_rows(store, "SELECT 1 FROM measurements"));
    assert_int_equal(
        count_rows(store,
                   "SELECT id, coalesce(run, ''), iif(status = 'ok', median_ms, NULL) FROM measurements"
                   " EXCEPT SELECT measurement, run, median_ms FROM index_timings JOIN index_batches b ON "
                   "b.id = batch"),
        0);
    store_close(store);
}

/* Lines of one letter, so that line n starts at 2 n. */
static void patch(const char *before, const char *diff, char *after)
{
    size_t next = 0;
    for (const char *line = diff; *line; line = strchr(line, '\n') + 1) {
        if (text_starts_with(line, "---") || text_starts_with(line, "+++"))
            continue;
        if (*line == '@') {
            char *end;
            size_t first = strtoul(line + 4, &end, 10);
            for (first -= end[1] != '0'; next < first; next++)
                after += sprintf(after, "%c\n", before[2 * next]);
            continue;
        }
        if (*line != '+')
            assert_int_equal(before[2 * next++], line[1]);
        if (*line != '-')
            after += sprintf(after, "%c\n", line[1]);
    }
    sprintf(after, "%s", before + 2 * next);
}

static void a_difference_turns_one_text_into_the_other(void **state)
{
    (void)state;
    struct random random = {.key = 4};
    for (int trial = 0; trial < 500; trial++) {
        char texts[2][128] = {""}, patched[256];
        for (int64_t line = random_below(&random, 40); line > 0; line--) {
            char letter = (char)('a' + random_below(&random, 5));
            for (int i = 0; i < 2; i++)
                if (random_below(&random, 12))
                    text_append(texts[i], sizeof texts[i], "%c\n", letter);
        }
        cJSON *before = cJSON_CreateObject(), *after = cJSON_CreateObject();
        cJSON_AddStringToObject(before, "file", texts[0]);
        cJSON_AddStringToObject(after, "file", texts[1]);
        struct error error;
        char *diff = source_diff(before, after, &error);
        require(diff);
        patch(texts[0], diff, patched);
        assert_string_equal(patched, texts[1]);
        free(diff);
        cJSON_Delete(before);
        cJSON_Delete(after);
    }
}

/* The leaders are those of block sizes 1, 2 and 3, in that order. */
static void check_winner(const double true_ms[3], int block_size, bool is_tied)
{
    cJSON *records =
        cJSON_Parse("[{\"params\":{\"size\":1}}, {\"params\":{\"size\":2}}, {\"params\":{\"size\":3}}]");
    struct leaders leaders = {.count = 3};
    struct paired paired = {.side_count = 3, .round_count = 32};
    for (int i = 0; i < 3; i++) {
        leaders.records[i] = cJSON_GetArrayItem(records, i);
        for (int round = 0; round < paired.round_count; round++)
            paired.ms[i][round] = true_ms[i] * (1 + round) * (1 + 0.001 * ((round + i) % 3));
    }
    cJSON *best = leaders_winner(&leaders, &paired);
    assert_int_equal((int)json_number(json_member(best, "params"), "size"), block_size);
    assert_int_equal(cJSON_IsTrue(json_member(best, "tied")), is_tied);
    cJSON_Delete(best);
    cJSON_Delete(records);
}

static void a_lucky_leader_loses_and_close_ones_tie(void **state)
{
    (void)state;
    check_winner((double[]){1, 1.1, 1.2}, 1, false);
    check_winner((double[]){1, 0.995, 1.2}, 1, true);
    check_winner((double[]){1, 0.9, 0.8}, 3, false);
    check_winner((double[]){1, 0.8, 0.805}, 2, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_follows_any_edits),
        cmocka_unit_test(a_difference_turns_one_text_into_the_other),
        cmocka_unit_test(a_lucky_leader_loses_and_close_ones_tie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
