#include <math.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/search/objective.h"
#include "harness/store/status.h"

static const struct {
    const char *name, *key;
} FIGURES[] = {{"time", "median_ms"}, {"resident", "resident_ms"}, {"energy", "energy_j"}};

bool objective_find(const char *name, struct objective *objective, struct error *error)
{
    name = name ? name : "time";
    *objective = (struct objective){.goal = text_starts_with(name, "min:")   ? GOAL_LEAST
                                            : text_starts_with(name, "max:") ? GOAL_MOST
                                                                             : GOAL_USUAL};
    objective->metric = name + (objective->goal ? 4 : 0);
    while (objective->kind < OBJECTIVE_METRIC &&
           !text_equal(FIGURES[objective->kind].name, objective->metric))
        objective->kind++;
    return objective->kind == OBJECTIVE_METRIC || objective->goal != GOAL_MOST ||
           FAIL(error, ERROR_INPUT, "only a metric can be maximised; leave out max:");
}

struct objective objective_recorded(const cJSON *record, struct objective otherwise)
{
    const char *name = json_text(record, "objective");
    return name[0] ? (struct objective){OBJECTIVE_METRIC, name, GOAL_USUAL} : otherwise;
}

const char *objective_key(struct objective objective)
{
    return objective.kind == OBJECTIVE_METRIC ? objective.metric : FIGURES[objective.kind].key;
}

double objective_value(struct objective objective, const cJSON *record)
{
    const cJSON *figures = objective.kind == OBJECTIVE_METRIC ? json_member(record, "metrics") : record;
    return status_of(record) == STATUS_OK ? json_number(figures, objective_key(objective)) : NAN;
}

/* Other tuners' files do not say, so there a rate or an efficiency goes by its name. */
static bool is_maximised(struct objective objective, const cJSON *record)
{
    const cJSON *names = json_member(record, "maximised"), *name;
    if (objective.goal)
        return objective.goal == GOAL_MOST;
    cJSON_ArrayForEach (name, names)
        if (text_equal(cJSON_GetStringValue(name), objective.metric))
            return true;
    const char *divisor = strrchr(objective.metric, '/');
    return !names &&
           (divisor ? text_is_among(divisor + 1, "s sec w j")
                    : strcasestr(objective.metric, "flops") || text_equal(objective.metric, "fitness"));
}

/* Strategies compare costs by their ratios. A metric of 0 or less keeps its order, below all others. */
double objective_of(struct objective objective, const cJSON *record)
{
    double value = objective_value(objective, record);
    if (objective.kind != OBJECTIVE_METRIC || !isfinite(value))
        return value > 0 ? value : INFINITY;
    double positive = value > 0 ? value : 1e-100 / (1 - value);
    return is_maximised(objective, record) ? 1 / positive : positive;
}
