#include <math.h>

#include "harness/base/text.h"
#include "harness/search/objective.h"
#include "harness/store/status.h"

static const struct {
    const char *name, *key;
} OBJECTIVES[] = {{"time", "median_ms"}, {"resident", "resident_ms"}, {"energy", "energy_j"}};

bool objective_find(const char *name, enum objective *objective, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(OBJECTIVES); i++)
        if (text_equal(OBJECTIVES[i].name, name ? name : "time")) {
            *objective = (enum objective)i;
            return true;
        }
    return FAIL(error, ERROR_INPUT, "unknown objective \"%s\"; use time, resident or energy", name);
}

const char *objective_key(enum objective objective)
{
    return OBJECTIVES[objective].key;
}

double objective_of(enum objective objective, const cJSON *record)
{
    double value = json_number(record, objective_key(objective));
    return status_of(record) == STATUS_OK && value > 0 ? value : INFINITY;
}
