#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/command.h"
#include "harness/exchange/scoring.h"
#include "harness/print/sheet.h"
#include "harness/report/convergence.h"

enum { CONTESTANTS_MAX = 8, MARKS = 3 }; /* scores are given at a quarter, a half and all of the budget */

enum { BUDGET_MAX = 100000, TIME_STEPS = 200 };

struct contest {
    int64_t budget, repeats, seed, compilers;
    double step_ms; /* if the budget is a time */
    int count;
    struct scoring entries[CONTESTANTS_MAX];
};

static bool read_strategies(const char *list, struct contest *contest, struct error *error)
{
    for (const char *rest = list; rest; rest = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL) {
        char name[64];
        if (contest->count == CONTESTANTS_MAX)
            return FAIL(error, ERROR_INPUT, "--strategy has over %d names; give each once", CONTESTANTS_MAX);
        text_format(name, sizeof name, "%.*s", (int)strcspn(rest, ","), rest);
        struct scoring *entry = &contest->entries[contest->count++];
        *entry = (struct scoring){.strategy = strategy_find(name, error),
                                  .budget = contest->budget,
                                  .step_ms = contest->step_ms,
                                  .compilers = (int)contest->compilers};
        entry->scores =
            entry->strategy ? allocate((size_t)contest->budget, sizeof *entry->scores, error) : NULL;
        if (!entry->scores)
            return false;
    }
    return true;
}

static bool add_space(struct contest *contest, const char *path, struct error *error)
{
    struct replay replay = {0};
    bool ok = replay_load(&replay, path, error) &&
              (isfinite(replay.best_ms) ||
               FAIL(error, ERROR_INPUT, "no point of %s has a time; leave it out", path));
    for (int s = 0; ok && s < contest->count; s++)
        ok =
            scoring_add(&contest->entries[s], &replay, (uint64_t)contest->seed, (int)contest->repeats, error);
    replay_release(&replay);
    return ok;
}

static int64_t mark_of(const struct contest *contest, int mark)
{
    return divide_up(contest->budget, 1 << (MARKS - 1 - mark));
}

static double mean_choice_ms(const struct scoring *entry)
{
    return entry->choosing_ms / (double)entry->choice_count;
}

static double compiles_each(const struct scoring *entry)
{
    return (double)entry->compile_count / (double)entry->choice_count;
}

static double seconds_at(const struct scoring *entry, int64_t steps)
{
    return (double)steps * entry->step_ms / 1e3;
}

static bool print_table(const struct contest *contest, struct error *error)
{
    struct sheet sheet = {0};
    sheet_text_column(&sheet, "Strategy");
    for (int mark = 0; mark < MARKS; mark++) {
        struct short_text heading = text_count(mark_of(contest, mark));
        if (contest->step_ms > 0)
            text_format(heading.text, sizeof heading.text, "%g s",
                        seconds_at(contest->entries, mark_of(contest, mark)));
        sheet_number_column(&sheet, heading.text);
    }
    sheet_number_column(&sheet, "A choice (ms)");
    if (contest->step_ms > 0)
        sheet_number_column(&sheet, "Compilations a point");
    for (const struct scoring *entry = contest->entries; entry < contest->entries + contest->count; entry++) {
        sheet_cell(&sheet, "%s", entry->strategy->name);
        for (int mark = 0; mark < MARKS; mark++)
            sheet_number(&sheet, entry->scores[mark_of(contest, mark) - 1], 3, "");
        sheet_number(&sheet, mean_choice_ms(entry), 3, "");
        if (contest->step_ms > 0)
            sheet_number(&sheet, compiles_each(entry), 2, "");
    }
    return sheet_finish(&sheet, stdout, error);
}

static bool print_line(const struct scoring *entry, int64_t steps, struct error *error)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", "score");
    cJSON_AddStringToObject(line, "strategy", entry->strategy->name);
    if (entry->step_ms > 0)
        json_add_figure(line, "seconds", seconds_at(entry, steps));
    else
        cJSON_AddNumberToObject(line, "evaluations", (double)steps);
    json_add_figure(line, "score", entry->scores[steps - 1]);
    if (steps == entry->budget) {
        json_add_figure(line, "choice_ms", mean_choice_ms(entry));
        json_add_figure(line, "longest_choice_ms", entry->longest_choice_ms);
        if (entry->step_ms > 0)
            json_add_figure(line, "compilations_a_point", compiles_each(entry));
        cJSON *curve = cJSON_AddArrayToObject(line, "curve");
        for (int64_t n = 0; n < steps; n++)
            cJSON_AddItemToArray(curve, json_figure(entry->scores[n]));
    }
    bool ok = json_print_line(stdout, line, error);
    cJSON_Delete(line);
    return ok;
}

static bool print_lines(const struct contest *contest, struct error *error)
{
    for (int s = 0; s < contest->count; s++)
        for (int mark = 0; mark < MARKS; mark++)
            if (!print_line(&contest->entries[s], mark_of(contest, mark), error))
                return false;
    return true;
}

static bool draw(const struct contest *contest, const char *path, int space_count, struct error *error)
{
    struct convergence_curve curves[CONTESTANTS_MAX];
    char title[128];
    for (int s = 0; s < contest->count; s++)
        curves[s] = (struct convergence_curve){contest->entries[s].strategy->name, contest->entries[s].scores,
                                               contest->budget};
    text_format(title, sizeof title, "Mean over %d recorded spaces of the median of %d seeds", space_count,
                (int)contest->repeats);
    return convergence_draw(path, title, "Best time of the space / best time found", curves, contest->count,
                            error);
}

static bool read_budget(const struct invocation *invocation, struct contest *contest, struct error *error)
{
    const char *text = option_text(invocation, "budget");
    struct budget budget = {0};
    struct error not_a_time;
    if (!text || !budget_parse(&budget, text, &not_a_time) || budget.seconds == 0)
        return option_integer(invocation, "budget", 1, BUDGET_MAX, &contest->budget, error) &&
               (!option_is_given(invocation, "jobs") ||
                FAIL(error, ERROR_INPUT, "--jobs changes only the wall time; add a --budget such as 2m"));
    contest->budget = TIME_STEPS;
    contest->step_ms = budget.seconds * 1e3 / TIME_STEPS;
    return option_integer(invocation, "jobs", 0, SCORING_COMPILERS_MAX, &contest->compilers, error) &&
           (!option_is_given(invocation, "plot") ||
            FAIL(error, ERROR_INPUT, "--plot draws scores against evaluations; give --budget a count"));
}

static bool score(const struct invocation *invocation, struct error *error)
{
    struct contest contest = {.budget = 200, .repeats = 20, .seed = 1};
    const char *names = option_text(invocation, "strategy"), *plot = option_text(invocation, "plot");
    if (!read_budget(invocation, &contest, error) ||
        !option_integer(invocation, "repeats", 1, 1000, &contest.repeats, error) ||
        !option_integer(invocation, "seed", 0, JSON_MAX_INTEGER, &contest.seed, error) ||
        !convergence_check_path(plot, error))
        return false;
    bool ok = read_strategies(names ? names : "model,genetic,local,random", &contest, error);
    for (int i = 0; ok && i < invocation->operand_count; i++)
        ok = add_space(&contest, invocation->operands[i], error);
    for (int s = 0; ok && s < contest.count; s++)
        for (int64_t n = 0; n < contest.budget; n++)
            contest.entries[s].scores[n] /= invocation->operand_count;
    ok = ok && (option_is_given(invocation, "json") ? print_lines : print_table)(&contest, error) &&
         (!plot || draw(&contest, plot, invocation->operand_count, error));
    for (int s = 0; s < contest.count; s++)
        free(contest.entries[s].scores);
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
            {"budget", "N", "evaluations in each search (default 200), or its recorded wall time (30s, 5m)",
             0},
            {"jobs", "N", "with a time: processes that compile ahead (default 0)", 0},
            {"repeats", "N", "searches of each space, with seeds in a row (default 20)", 0},
            {"plot", "FILE", "draw the convergence, as .svg or .png", 0},
            OPTION_SEED,
            OPTION_JSON,
            {0}},
    .run = score,
};
