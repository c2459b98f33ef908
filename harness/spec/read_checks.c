/* What the arguments must hold afterwards, and how that is judged. */
#include <math.h>

#include "harness/spec/reading.h"

/* Leaves the limits alone unless the object gives a threshold. */
static bool read_tolerance(struct reader *reader, const cJSON *object, struct tolerance *tolerance)
{
    enum { EACH, RELATIVE, SUMMED, SUMS, RELATIVE_SUMS };
    const cJSON *threshold;
    int method = -1;
    if (!read_choice(reader, object, "ValidationMethod",
                     WORDS("SideBySideComparison", "SideBySideRelativeComparison", "AbsoluteDifference",
                           "SumComparison", "SumRelativeComparison"),
                     OPTIONAL, &method) ||
        !read_member(reader, object, "ValidationThreshold", cJSON_Number, OPTIONAL, &threshold))
        return false;
    bool is_relative = method == RELATIVE || method == RELATIVE_SUMS;
    if (method >= 0)
        tolerance->is_of_sums = method >= SUMS;
    if (!threshold)
        return true;
    double value = threshold->valuedouble;
    tolerance->absolute = is_relative ? 0 : value;
    tolerance->relative = is_relative ? value : 0;
    tolerance->is_summed = method == SUMMED;
    return (value >= 0 && isfinite(value)) || REJECT(reader, threshold, "a threshold must be 0 or more");
}

static bool read_expectation(struct reader *reader, const cJSON *object)
{
    struct spec *spec = reader->spec;
    const cJSON *target, *sum;
    if (!read_member(reader, object, "TargetName", cJSON_String, REQUIRED, &target) ||
        !read_member(reader, object, "Sum", cJSON_Number | cJSON_String, OPTIONAL, &sum))
        return false;
    int place = argument_named(spec, target->valuestring);
    struct spec_argument *argument = &spec->arguments[place < 0 ? 0 : place];
    if (place < 0 || !argument->is_written || argument->is_compared)
        return REJECT(reader, target,
                      "\"%s\" must name a Vector that is not ReadOnly, and has no other reference",
                      target->valuestring);
    argument->is_compared = argument->is_output = true;
    if (!read_formula(reader, sum, &argument->sum) ||
        !read_fill(reader, object, argument->type, &argument->expected) ||
        !read_tolerance(reader, object, &argument->tolerance))
        return false;
    enum fill_kind kind = argument->expected.kind;
    argument->tolerance.is_of_sums |= sum != NULL;
    if (sum ? kind != FILL_NONE : kind == FILL_CONSTANT && argument->tolerance.is_of_sums)
        return REJECT(reader, object,
                      "a fill is of each element; give the expected total as \"Sum\", with no fill");
    return sum || kind != FILL_NONE || program_takes(&spec->reference, place) ||
           REJECT(reader, object, "\"FillType\" is missing; add it, a \"Sum\" or a \"ReferenceKernel\"");
}

/* "Output" of an argument: 1 or true, 0 or false, or -1 where it is not given. */
static int output_mark(const struct spec_argument *argument)
{
    const cJSON *mark = json_member(argument->item, "Output");
    return cJSON_IsBool(mark) ? cJSON_IsTrue(mark) : cJSON_IsNumber(mark) ? mark->valuedouble > 0 : -1;
}

bool read_checks(struct reader *reader)
{
    struct spec *spec = reader->spec;
    const cJSON *list, *item, *reference = json_member(reader->kernel, "ReferenceKernel");
    bool marks_outputs = false, is_any_compared = false, is_any_inspected = false;
    for (int i = 0; i < spec->argument_count; i++) {
        struct spec_argument *argument = &spec->arguments[i];
        marks_outputs |= output_mark(argument) == 1;
        argument->tolerance = element_usual_tolerance(argument->type);
        if (spec->reference.launch_count && !read_tolerance(reader, reference, &argument->tolerance))
            return false;
    }
    if (!read_member(reader, reader->kernel, "ReferenceArguments", cJSON_Array, OPTIONAL, &list))
        return false;
    cJSON_ArrayForEach (item, list)
        if (!read_expectation(reader, item))
            return false;
    for (int i = 0; i < spec->argument_count; i++) {
        struct spec_argument *argument = &spec->arguments[i];
        int mark = output_mark(argument);
        bool is_meant = argument->is_written && program_takes(&spec->tuned, i) && mark != 0;
        argument->is_output |= is_meant && (mark == 1 || !marks_outputs || !argument->is_read);
        argument->is_compared |=
            is_meant && (mark == 1 || !marks_outputs) && program_takes(&spec->reference, i);
        argument->is_inspected = argument->is_written && program_takes(&spec->checker, i);
        is_any_compared |= argument->is_compared;
        is_any_inspected |= argument->is_inspected;
    }
    if (spec->checker.launch_count && !is_any_inspected)
        return REJECT(reader, json_member(reader->kernel, "CheckKernel"),
                      "there is no output to check; give it a Vector that is WriteOnly or ReadWrite");
    return !spec->reference.launch_count || is_any_compared ||
           REJECT(reader, reference, "there is no output to compare; make a Vector WriteOnly or ReadWrite");
}

bool spec_is_verified(const struct spec *spec)
{
    for (int i = 0; i < spec->argument_count; i++)
        if (spec->arguments[i].is_compared || spec->arguments[i].is_inspected)
            return true;
    return false;
}
