/* "Bytes", "Operations" and "Metrics": the figures that follow from a point's sizes and its time. */
#include <math.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/spec/reading.h"

/* A time and an energy to try the metrics with, at which no formula is likely to divide by zero by chance. */
static const double TRIAL_FIGURE = 0.7310585786;

/* They stand at the top of the file, or in "KernelSpecification". */
static const cJSON *holder(const struct reader *reader, const char *key)
{
    return json_member(reader->kernel, key) ? reader->kernel : reader->spec->file.root;
}

static bool read_work(struct reader *reader, const char *key, struct formula *formula)
{
    const cJSON *item;
    return read_member(reader, holder(reader, key), key, cJSON_Number | cJSON_String, OPTIONAL, &item) &&
           read_formula(reader, item, formula);
}

/* By default that of the widest reals among the vectors. */
static bool read_operation_type(struct reader *reader)
{
    struct spec *spec = reader->spec;
    int type = OPERATIONS_OTHER;
    for (int i = 0; i < spec->argument_count; i++) {
        struct element_type element = spec->arguments[i].type;
        if (spec->arguments[i].memory == MEMORY_VECTOR && element.kind == 'f' && element.size_bytes >= 4)
            type = (int)max_i64(type, element.size_bytes == 8 ? OPERATIONS_FP64 : OPERATIONS_FP32);
    }
    bool ok = read_choice(reader, holder(reader, "OperationType"), "OperationType", OPERATION_TYPE_NAMES,
                          OPTIONAL, &type);
    spec->operation_type = (enum operation_type)type;
    return ok;
}

static bool read_metric(struct reader *reader, const cJSON *item, const char *names[SPEC_NAMES])
{
    struct spec *spec = reader->spec;
    char plain[VALUE_NAME_BYTES];
    text_copy(plain, sizeof plain, item->string);
    text_flatten(plain);
    if (spec->metric_count == METRICS_MAX)
        return REJECT(reader, item, "there may be %d metrics", METRICS_MAX);
    if (!plain[0] || !text_equal(plain, item->string))
        return REJECT(reader, item, "a metric's name must be one line of 1 to %d bytes",
                      VALUE_NAME_BYTES - 1);
    for (int i = 0; i < NAME_METRICS; i++)
        if (text_equal(names[i], plain) || text_equal(plain, "resident"))
            return REJECT(reader, item, "\"%s\" means something else already; give the metric another name",
                          plain);
    if (!cJSON_IsString(item) && !cJSON_IsNumber(item))
        return REJECT(reader, item, "a metric must be an expression, such as \"8 * size_x / time / 1e6\"");
    struct spec_metric *metric = &spec->metrics[spec->metric_count];
    metric->name = item->string;
    if (!read_formula_of(reader, item, names, &metric->formula))
        return false;
    uint64_t used = expression_names_used(metric->formula.expression);
    metric->uses_energy = used >> NAME_ENERGY & 1;
    for (int m = 0; m < spec->metric_count; m++)
        metric->uses_energy |= (used >> (NAME_METRICS + m) & 1) && spec->metrics[m].uses_energy;
    names[NAME_METRICS + spec->metric_count++] = metric->name;
    return true;
}

bool read_metrics(struct reader *reader)
{
    struct spec *spec = reader->spec;
    const cJSON *metrics, *item;
    const char *names[SPEC_NAMES];
    if (!read_work(reader, "Bytes", &spec->bytes) || !read_work(reader, "Operations", &spec->operations) ||
        !read_operation_type(reader) ||
        !read_member(reader, holder(reader, "Metrics"), "Metrics", cJSON_Object, OPTIONAL, &metrics))
        return false;
    if (metrics && space_parameter_named(&spec->space, "time") >= 0)
        return REJECT(reader, metrics, "the parameter named time hides the measured one; rename it");
    list_names(spec, names);
    names[NAME_TIME] = "time";
    names[NAME_ENERGY] = "energy";
    names[NAME_BYTES] = spec->bytes.expression ? "bytes" : "";
    names[NAME_OPERATIONS] = spec->operations.expression ? "operations" : "";
    cJSON_ArrayForEach (item, metrics)
        if (!read_metric(reader, item, names))
            return false;
    return true;
}

static bool find_work(struct scope *scope, struct formula formula, int name, struct error *error)
{
    scope->values[name] = datum_real(NAN);
    if (!scope_number(scope, formula, &scope->values[name], error))
        return false;
    if (!(datum_number(scope->values[name]) < 0))
        return true;
    FAIL(error, ERROR_INPUT, "the count is negative");
    return blame_formula(scope->spec, formula.item, error);
}

/* Sets their values in the scope. One that fails is NAN, and the error is the first one's. */
static bool evaluate(struct scope *scope, double time_ms, double energy_j, struct error *error)
{
    const struct spec *spec = scope->spec;
    struct error later;
    scope->values[NAME_TIME] = datum_real(time_ms);
    scope->values[NAME_ENERGY] = datum_real(energy_j);
    bool ok = find_work(scope, spec->bytes, NAME_BYTES, error) &&
              find_work(scope, spec->operations, NAME_OPERATIONS, error);
    for (int m = 0; m < spec->metric_count; m++)
        if (!scope_number(scope, spec->metrics[m].formula, &scope->values[NAME_METRICS + m],
                          ok ? error : &later)) {
            scope->values[NAME_METRICS + m] = datum_real(NAN);
            ok = false;
        }
    return ok;
}

bool metrics_check(struct scope *scope, struct error *error)
{
    return evaluate(scope, TRIAL_FIGURE, TRIAL_FIGURE, error);
}

/* A metric may be 0, or fail, at any one point: so this tries the defaults, and then each level in turn. */
void metrics_find_directions(struct spec *spec)
{
    enum { LEVELS_TRIED = 8 };
    struct scope scope;
    struct error ignored;
    struct datum params[VALUES_MAX], before[METRICS_MAX];
    memcpy(params, spec->defaults, sizeof params);
    for (int level = 0; level <= LEVELS_TRIED && spec->metric_count; level++) {
        if (scope_open(&scope, spec, &spec->shape, &ignored) && scope_enter(&scope, params, &ignored)) {
            evaluate(&scope, TRIAL_FIGURE, TRIAL_FIGURE, &ignored);
            memcpy(before, &scope.values[NAME_METRICS], sizeof before);
            evaluate(&scope, 1e3 * TRIAL_FIGURE, 1e3 * TRIAL_FIGURE, &ignored);
            for (int m = 0; m < spec->metric_count; m++) /* the margin is for a ratio of energy to time */
                spec->metrics[m].is_maximised |=
                    datum_number(scope.values[NAME_METRICS + m]) <
                    datum_number(before[m]) - 1e-9 * fabs(datum_number(before[m]));
        }
        for (int p = 0; p < spec->space.parameter_count; p++)
            params[p] = spec->space.parameters[p].values[level % spec->space.parameters[p].count];
    }
}

struct spec_work spec_add_figures(const struct point *point, cJSON *record)
{
    const struct spec *spec = spec_of(point->variant);
    double items = 1, time_ms = json_number(record, "median_ms");
    for (int i = 0; i < point->shape.count; i++)
        items *= (double)point->shape.items[i].number;
    cJSON_AddNumberToObject(record, "items", items);
    json_add_figure(record, "rate", items / time_ms * 1e3);

    struct scope scope;
    struct error ignored;
    if (!scope_of_point(&scope, point, &ignored))
        return (struct spec_work){NAN, NAN};
    evaluate(&scope, time_ms, json_number(record, "energy_j"), &ignored);
    struct spec_work work = {datum_number(scope.values[NAME_BYTES]),
                             datum_number(scope.values[NAME_OPERATIONS])};
    if (spec->metric_count == 0)
        return work;
    cJSON *metrics = cJSON_AddObjectToObject(record, "metrics"),
          *maximised = cJSON_AddArrayToObject(record, "maximised");
    for (int m = 0; m < spec->metric_count; m++) {
        struct datum value = scope.values[NAME_METRICS + m];
        if (datum_is_whole(value))
            cJSON_AddNumberToObject(metrics, spec->metrics[m].name, datum_number(value));
        else
            json_add_figure(metrics, spec->metrics[m].name, value.real);
        if (spec->metrics[m].is_maximised)
            cJSON_AddItemToArray(maximised, cJSON_CreateString(spec->metrics[m].name));
    }
    return work;
}
