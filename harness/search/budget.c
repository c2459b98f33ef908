#include "harness/search/budget.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static bool set_count(struct budget *budget, double count)
{
    budget->count = count;
    return count >= 1 && count == floor(count);
}

static bool set_fraction(struct budget *budget, double fraction)
{
    budget->fraction = fraction;
    return fraction > 0 && fraction <= 1;
}

static bool set_seconds(struct budget *budget, double seconds)
{
    budget->seconds = seconds;
    return seconds > 0;
}

bool budget_parse(struct budget *budget, const char *text, struct error *error)
{
    char *unit;
    double value = strtod(text, &unit);
    double seconds = text_equal(unit, "s")   ? 1
                     : text_equal(unit, "m") ? 60
                     : text_equal(unit, "h") ? 3600
                                             : 0;
    bool ok = seconds > 0                       ? set_seconds(budget, value * seconds)
              : text_equal(unit, "%")           ? set_fraction(budget, value / 100)
              : strchr(text, '.') && value <= 1 ? !*unit && set_fraction(budget, value)
                                                : !*unit && set_count(budget, value);
    return (ok && isfinite(value)) ||
           FAIL(error, ERROR_INPUT,
                "--budget is \"%s\"; give a count (50), a fraction (0.1 or 10%%) or a time (30s, 5m or 2h)",
                text);
}

bool budget_from_t1(struct budget *budget, const cJSON *item, struct error *error)
{
    const char *type = json_text(item, "Type");
    double value = json_number(item, "BudgetValue");
    return (text_equal(type, "ConfigurationCount") && set_count(budget, value)) ||
           (text_equal(type, "ConfigurationFraction") && set_fraction(budget, value)) ||
           (text_equal(type, "TuningDuration") && set_seconds(budget, value)) ||
           FAIL(error, ERROR_INPUT,
                "a budget needs a \"Type\" (ConfigurationCount, ConfigurationFraction or TuningDuration) and "
                "a "
                "\"BudgetValue\" above 0 that suits it");
}

bool budget_is_set(const struct budget *budget)
{
    return budget->count > 0 || budget->fraction > 0 || budget->seconds > 0;
}

int64_t budget_points(const struct budget *budget, int64_t space_count)
{
    double points = (double)space_count;
    if (budget->fraction > 0)
        points = ceil(points * budget->fraction * (1 - 1e-12));
    return (int64_t)(budget->count > 0 ? fmin(points, budget->count) : points);
}
