#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/command.h"
#include "harness/report/sheet.h"
#include "harness/tune/convergence.h"
#include "harness/tune/replay.h"

enum { CONTESTANTS_MAX = 8, MARKS = 3 }; /* scores are given at a quarter, a half and all of the budget */

struct contest {
    int64_t budget, repeats, seed;
    int count;
    const struct strategy *strategies[CONTESTANTS_MAX];
    double *scores; /* [strategy][evaluation] */
};

static bool read_strategies(const char *list, struct contest *contest, struct error *error)
{
    for (const char *rest = list; rest; rest = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL) {
        char name[64];
        if (contest->count == CONTESTANTS_MAX)
            return FAIL(error, ERROR_INPUT, "--strategy has over %d names; give each once", CONTESTANTS_MAX);
        text_format(name, sizeof name, "%.*s", (int)strcspn(rest, ","), rest);
        contest->strategies[contest->count] = strategy_find(name, error);
        if (!contest->strategies[contest->count++])
            return false;
    }
    return true;
}

static bool add_space(struct contest *contest, const char *path, struct error *error)
{
    struct replay replay = {0};
    bool ok = replay_load(&replay, path, error);
    for (int s = 0; ok && s < contest->count; s++)
        ok = replay_score(&replay, contest->strategies[s], (uint64_t)contest->seed, (int)contest->repeats,
                          contest->budget, contest->scores + s * contest->budget, error);
    replay_release(&replay);
    return ok;
}

static int64_t mark_of(const struct contest *contest, int mark)
{
    return divide_up(contest->budget, 1 << (MARKS - 1 - mark));
}

static bool print_scores(const struct contest *contest, bool is_json, struct error *error)
{
    struct sheet sheet = {0};
    sheet_text_column(&sheet, "Strategy");
    for (int mark = 0; mark < MARKS; mark++)
        sheet_number_column(&sheet, text_count(mark_of(contest, mark)).text);
    for (int s = 0; s < contest->count; s++) {
        sheet_cell(&sheet, "%s", contest->strategies[s]->name);
        for (int mark = 0; mark < MARKS; mark++) {
            double score = contest->scores[s * contest->budget + mark_of(contest, mark) - 1];
            sheet_number(&sheet, score, 3, "");
            if (is_json)
                printf("{\"kind\":\"score\",\"strategy\":\"%s\",\"evaluations\":%" PRId64
                       ",\"score\":%.6g}\n",
                       contest->strategies[s]->name, mark_of(contest, mark), score);
        }
    }
    if (!is_json)
        return sheet_finish(&sheet, stdout, error);
    sheet_discard(&sheet);
    return true;
}

static bool draw(const struct contest *contest, const char *path, int space_count, struct error *error)
{
    struct convergence_curve curves[CONTESTANTS_MAX];
    char title[128];
    for (int s = 0; s < contest->count; s++)
        curves[s] = (struct convergence_curve){contest->strategies[s]->name,
                                               contest->scores + s * contest->budget, contest->budget};
    text_format(title, sizeof title, "Mean over %d recorded spaces of the median of %d seeds", space_count,
                (int)contest->repeats);
    return convergence_draw(path, title, "Best time of the space / best time found", curves, contest->count,
                            error);
}

static bool score(const struct invocation *invocation, struct error *error)
{
    struct contest contest = {.budget = 200, .repeats = 20, .seed = 1};
    const char *names = option_text(invocation, "strategy"), *plot = option_text(invocation, "plot");
    if (!option_integer(invocation, "budget", 1, 100000, &contest.budget, error) ||
        !option_integer(invocation, "repeats", 1, 1000, &contest.repeats, error) ||
        !option_integer(invocation, "seed", 0, JSON_MAX_INTEGER, &contest.seed, error) ||
        !read_strategies(names ? names : "model,genetic,local,random", &contest, error) ||
        !convergence_check_path(plot, error))
        return false;
    contest.scores = allocate((size_t)(contest.count * contest.budget), sizeof *contest.scores, error);
    bool ok = contest.scores != NULL;
    for (int i = 0; ok && i < invocation->operand_count; i++)
        ok = add_space(&contest, invocation->operands[i], error);
    for (int64_t i = 0; ok && i < contest.count * contest.budget; i++)
        contest.scores[i] /= invocation->operand_count;
    ok = ok && print_scores(&contest, option_is_given(invocation, "json"), error) &&
         (!plot || draw(&contest, plot, invocation->operand_count, error));
    free(contest.scores);
    return ok;
}

const struct command score_command = {
    .name = "score",
    .summary = "Compare search strategies on recorded spaces (Kernel Tuner caches or T4 files)",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options =
        (const struct option[]){
            {"strategy", "NAME", "several with commas (default: model,genetic,local,random)", 0},
            {"budget", "N", "evaluations in each search (default 200)", 0},
            {"repeats", "N", "searches of each space, with seeds in a row (default 20)", 0},
            {"plot", "FILE", "draw the convergence, as .svg or .png", 0},
            OPTION_SEED,
            OPTION_JSON,
            {0}},
    .run = score,
};
