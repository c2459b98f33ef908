#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/apps/sdh/histogram.h"
#include "harness/apps/sdh/points.h"
#include "harness/base/clock.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/cli/meter.h"
#include "harness/print/gnuplot.h"
#include "harness/workloads/sdh.h"
#include "reference/sdh_points.h"

struct task {
    const struct invocation *invocation;
    struct points points;
    struct sdh_input input;
    struct choice choice;
    int64_t shown_buckets;
    int64_t *counts, *expected; /* the latter is NULL without the reference */
    double elapsed_ms;
};

/* Returns where the number ends, or NULL. */
static const char *read_length(const char *text, double *length)
{
    char *end;
    *length = strtod(text, &end);
    return *length >= 1 / POINTS_LARGEST && *length <= POINTS_LARGEST ? end : NULL;
}

static bool read_box(const char *text, double box[3], struct error *error)
{
    const char *rest = read_length(text, &box[0]);
    box[1] = box[2] = box[0];
    if (rest && *rest)
        for (int axis = 1; rest && axis < 3; axis++)
            rest = *rest == ',' ? read_length(rest + 1, &box[axis]) : NULL;
    return (rest && !*rest) ||
           FAIL(error, ERROR_INPUT, "--box is \"%s\"; give one positive length, or three with commas", text);
}

static bool get_points(const struct invocation *invocation, struct points *points, struct error *error)
{
    const char *path = option_text(invocation, "points"),
               *count = invocation->operand_count == 2 ? invocation->operands[0] : "0";
    int64_t size, seed = 1;
    if (!path && invocation->operand_count < 2)
        return FAIL(error, ERROR_INPUT, "an argument is missing; use `harness sdh N W`");
    if (!text_to_integer(count, &size) || size < (path ? 0 : 1) || size > SDH_SIZE_MAX)
        return FAIL(error, ERROR_INPUT, "the count of points is \"%s\"; give a whole number from 1 to %s",
                    count, text_count(SDH_SIZE_MAX).text);
    if (!option_integer(invocation, "seed", 0, JSON_MAX_INTEGER, &seed, error))
        return false;
    if (path)
        return points_read(points, path, error) &&
               (size == 0 || size == points->count ||
                FAIL(error, ERROR_INPUT,
                     "%s holds %" PRId64 " points, not %" PRId64 "; give that count, or none", path,
                     points->count, size));
    *points = (struct points){allocate((size_t)size, 3 * sizeof *points->values, error), size};
    if (points->values)
        sdh_classic_points(points->values, size, (uint64_t)seed);
    return points->values != NULL;
}

static bool define(struct task *task, struct error *error)
{
    const struct invocation *invocation = task->invocation;
    const char *width_text = invocation->operands[invocation->operand_count - 1],
               *box_text = option_text(invocation, "box"), *plot = option_text(invocation, "plot");
    double width, box[3];
    const char *rest = read_length(width_text, &width);
    if (!rest || *rest)
        return FAIL(error, ERROR_INPUT, "the bucket width is \"%s\"; give a positive number", width_text);
    if (plot && !text_ends_with(plot, ".svg") && !text_ends_with(plot, ".png"))
        return FAIL(error, ERROR_INPUT, "--plot is \"%s\"; give a name that ends in .svg or .png", plot);
    if ((box_text && !read_box(box_text, box, error)) || !get_points(invocation, &task->points, error))
        return false;
    struct sdh_input *input = &task->input;
    *input = (struct sdh_input){
        .points = task->points.values,
        .size = task->points.count,
        .is_periodic = box_text != NULL,
        .frame = sdh_frame_of(task->points.values, task->points.count, width, box_text ? box : NULL)};
    double needed = sdh_buckets_needed(&input->frame, input->is_periodic),
           shown = box_text || option_is_given(invocation, "points") ? needed : sdh_classic_buckets(width);
    if (fmax(needed, shown) > SDH_BUCKETS_MAX)
        return FAIL(error, ERROR_INPUT,
                    "a width of %g needs %.3g buckets, over the limit of %s; give a larger one", width,
                    fmax(needed, shown), text_count(SDH_BUCKETS_MAX).text);
    input->buckets = (int64_t)fmax(needed, shown);
    task->shown_buckets = (int64_t)shown;
    return !option_is_given(invocation, "rdf") || (input->size > 1 && histogram_rdf_buckets(input) > 0) ||
           FAIL(error, ERROR_INPUT,
                "g(r) needs two points and a box wider than a bucket (two, if periodic) on "
                "each side; give a smaller width or a --box");
}

static bool count_with(struct task *task, const struct choice *choice, int64_t **counts, struct error *error)
{
    struct progress progress;
    *counts = allocate((size_t)task->input.buckets, sizeof **counts, error);
    if (!*counts)
        return false;
    bool ok = histogram_count(&task->input, choice, meter_start(&progress), *counts, error);
    progress_hide(&progress);
    for (int64_t bucket = task->shown_buckets; ok && bucket < task->input.buckets; bucket++)
        if ((*counts)[bucket])
            task->shown_buckets = bucket + 1;
    return ok;
}

static bool count(struct task *task, struct error *error)
{
    struct values shape = sdh_shape_of(&task->input);
    if (!flags_choose(task->invocation, &sdh_workload, &shape, &task->choice, error))
        return false;
    double start_ms = clock_now_ms();
    if (!count_with(task, &task->choice, &task->counts, error))
        return false;
    task->elapsed_ms = clock_now_ms() - start_ms;
    return option_is_given(task->invocation, "no-reference") ||
           count_with(task, NULL, &task->expected, error);
}

/* `less` may be NULL. */
static void print_classic(const int64_t *counts, const int64_t *less, int64_t buckets)
{
    int64_t total = 0;
    for (int64_t bucket = 0; bucket < buckets; bucket++) {
        int64_t value = counts[bucket] - (less ? less[bucket] : 0);
        total += value;
        if (bucket % 5 == 0)
            printf("\n%02" PRId64 ": ", bucket);
        printf("%15" PRId64 " %s", value, bucket + 1 < buckets ? "| " : "");
    }
    printf("\n T:%" PRId64 " \n", total);
}

static double middle_of(const struct task *task, int64_t bucket)
{
    return ((double)bucket + 0.5) * task->input.frame.width;
}

static cJSON *integers_to_json(const int64_t *values, int64_t count)
{
    cJSON *array = cJSON_CreateArray();
    for (int64_t i = 0; i < count; i++) {
        char digits[24];
        text_format(digits, sizeof digits, "%" PRId64, values[i]);
        cJSON_AddItemToArray(array, cJSON_CreateRaw(digits));
    }
    return array;
}

static bool print_json(const struct task *task, bool is_rdf, struct error *error)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "kind", "histogram");
    cJSON_AddStringToObject(object, "variant", task->choice.point.variant->name);
    cJSON_AddStringToObject(object, "device", task->choice.device.name);
    cJSON_AddNumberToObject(object, "points", (double)task->input.size);
    cJSON_AddNumberToObject(object, "width", task->input.frame.width);
    json_add_figure(object, "elapsed_ms", task->elapsed_ms);
    json_set(object, "counts", integers_to_json(task->counts, task->shown_buckets));
    if (task->expected)
        json_set(object, "reference", integers_to_json(task->expected, task->shown_buckets));
    cJSON *rdf = is_rdf ? cJSON_AddArrayToObject(object, "rdf") : NULL;
    for (int64_t bucket = 0; rdf && bucket < histogram_rdf_buckets(&task->input); bucket++)
        cJSON_AddItemToArray(rdf, cJSON_CreateNumber(histogram_rdf(&task->input, task->counts, bucket)));
    bool ok = json_print_line(stdout, object, error);
    cJSON_Delete(object);
    return ok;
}

static bool print(const struct task *task, bool is_rdf, struct error *error)
{
    if (option_is_given(task->invocation, "json"))
        return print_json(task, is_rdf, error);
    if (is_rdf) {
        puts("# r g(r) count");
        for (int64_t bucket = 0; bucket < histogram_rdf_buckets(&task->input); bucket++)
            printf("%.10g %.10g %" PRId64 "\n", middle_of(task, bucket),
                   histogram_rdf(&task->input, task->counts, bucket), task->counts[bucket]);
        return true;
    }
    if (task->expected)
        print_classic(task->expected, NULL, task->shown_buckets);
    print_classic(task->counts, NULL, task->shown_buckets);
    if (task->expected)
        print_classic(task->counts, task->expected, task->shown_buckets);
    return true;
}

static bool draw(const struct task *task, bool is_rdf, const char *path, struct error *error)
{
    struct figure figure;
    if (!figure_open(&figure, error))
        return false;
    figure_set_text(&figure, "points", "%s", text_count(task->input.size).text);
    figure_set_number(&figure, "is_rdf", is_rdf);
    figure_set_number(&figure, "width", task->input.frame.width);
    int64_t buckets = is_rdf ? histogram_rdf_buckets(&task->input) : task->shown_buckets;
    figure_set_number(&figure, "reach", (double)buckets * task->input.frame.width);
    figure_begin_data(&figure, "buckets");
    for (int64_t bucket = 0; bucket < buckets; bucket++) {
        figure_number(&figure, middle_of(task, bucket));
        figure_number(&figure, is_rdf ? histogram_rdf(&task->input, task->counts, bucket)
                                      : (double)task->counts[bucket]);
        figure_end_row(&figure);
    }
    figure_end_data(&figure);
    bool ok = figure_draw(&figure, "distances", path, error);
    figure_close(&figure);
    return ok;
}

static bool check(const struct task *task, struct error *error)
{
    struct problem problem = {.shape = sdh_shape_of(&task->input), .expected = task->expected};
    return !task->expected || sdh_workload.check(&problem, (void *[]){task->counts}, error);
}

static bool report(const struct task *task, struct error *error)
{
    const char *plot = option_text(task->invocation, "plot");
    bool is_rdf = option_is_given(task->invocation, "rdf");
    bool is_right = check(task, error); /* a wrong histogram is printed, to show where it differs */
    return (!is_right || !plot || draw(task, is_rdf, plot, error)) && print(task, is_rdf, error) && is_right;
}

static bool sdh(const struct invocation *invocation, struct error *error)
{
    struct task task = {.invocation = invocation};
    bool ok = ranks_start(error) && define(&task, error) && count(&task, error) &&
              (ranks_self().rank > 0 || report(&task, error));
    free(task.points.values);
    free(task.counts);
    free(task.expected);
    return ok;
}

static const struct option options[] = {
    {"points", "FILE", "XYZ, .npy or columns of text; N may then be left out", 0},
    {"box", "L[,L,L]", "periodic boundaries, with these sides", 0},
    {"no-reference", NULL, "print only the device's histogram, unchecked", 0},
    {"rdf", NULL, "print the radial distribution function g(r) instead", 0},
    {"plot", "FILE", "draw the histogram, or g(r), as .svg or .png", 0},
    {"variant", "NAME", "the step to use (default: the fastest)", 0},
    OPTION_SET,
    OPTION_DEVICE,
    OPTION_DB,
    OPTION_SEED,
    OPTION_JSON,
    {0},
};

const struct command sdh_command = {
    .name = "sdh",
    .alias = "SDH",
    .summary = "Count the distances between all pairs of N points, in buckets W wide",
    .operands = "N W",
    .min_operands = 1,
    .max_operands = 2,
    .options = options,
    .run = sdh,
};
