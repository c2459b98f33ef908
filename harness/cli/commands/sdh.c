#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/apps/sdh/histogram.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/cli/meter.h"
#include "harness/print/gnuplot.h"
#include "harness/workloads/sdh.h"

/* Returns where the number ends, or NULL. */
static const char *read_length(const char *text, double *length)
{
    char *end;
    *length = strtod(text, &end);
    return *length >= 1 / POINTS_LARGEST && *length <= POINTS_LARGEST ? end : NULL;
}

static bool read_box(const char *text, double box[3], struct error *error)
{
    if (text_equal(text, "none"))
        return true;
    const char *rest = read_length(text, &box[0]);
    box[1] = box[2] = box[0];
    if (rest && *rest)
        for (int axis = 1; rest && axis < 3; axis++)
            rest = *rest == ',' ? read_length(rest + 1, &box[axis]) : NULL;
    return (rest && !*rest) ||
           FAIL(error, ERROR_INPUT, "--box is \"%s\"; give one positive length, three with commas, or none",
                text);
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
               (size == 0 || size == points->frames->count ||
                FAIL(error, ERROR_INPUT,
                     "%s holds %" PRId64 " points, not %" PRId64 "; give that count, or none", path,
                     points->frames->count, size));
    if (points->columns)
        return FAIL(error, ERROR_INPUT, "--columns chooses from the file of --points; give that too");
    return points_generate(points, size, (uint64_t)seed, error);
}

static bool define(const struct invocation *invocation, struct histogram *histogram, struct error *error)
{
    const char *width_text = invocation->operands[invocation->operand_count - 1],
               *box_text = option_text(invocation, "box");
    double width, box[3] = {0};
    const char *rest = read_length(width_text, &width);
    if (!rest || *rest)
        return FAIL(error, ERROR_INPUT, "the bucket width is \"%s\"; give a positive number", width_text);
    struct points *points = &histogram->points;
    *points =
        (struct points){.columns = option_text(invocation, "columns"), .ignores_cells = box_text != NULL};
    if ((box_text && !read_box(box_text, box, error)) || !get_points(invocation, points, error))
        return false;
    for (size_t i = 0; box_text && i < points->frame_count; i++)
        memcpy(points->frames[i].periods, box, sizeof box);
    return histogram_define(histogram, width, !option_is_given(invocation, "points"), error);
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

static bool print_json(const struct histogram *histogram, struct error *error)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "kind", "histogram");
    cJSON_AddStringToObject(object, "variant", histogram->choice.point.variant->name);
    cJSON_AddStringToObject(object, "device", histogram->choice.device.name);
    cJSON_AddNumberToObject(object, "points", (double)values_get(&histogram->shape, "size"));
    cJSON_AddNumberToObject(object, "frames", (double)histogram->points.frame_count);
    cJSON_AddNumberToObject(object, "width", histogram->width);
    json_add_figure(object, "elapsed_ms", histogram->elapsed_ms);
    json_set(object, "counts", integers_to_json(histogram->counts, histogram->shown_buckets));
    if (histogram->expected)
        json_set(object, "reference", integers_to_json(histogram->expected, histogram->shown_buckets));
    cJSON *rdf = histogram->is_rdf ? cJSON_AddArrayToObject(object, "rdf") : NULL;
    for (int64_t bucket = 0; rdf && bucket < histogram->rdf_buckets; bucket++)
        cJSON_AddItemToArray(rdf, cJSON_CreateNumber(histogram_rdf(histogram, bucket)));
    bool ok = json_print_line(stdout, object, error);
    cJSON_Delete(object);
    return ok;
}

static bool print(const struct invocation *invocation, const struct histogram *histogram, struct error *error)
{
    if (option_is_given(invocation, "json"))
        return print_json(histogram, error);
    if (histogram->is_rdf) {
        puts("# r g(r) count");
        for (int64_t bucket = 0; bucket < histogram->rdf_buckets; bucket++)
            printf("%.10g %.10g %" PRId64 "\n", ((double)bucket + 0.5) * histogram->width,
                   histogram_rdf(histogram, bucket), histogram->counts[bucket]);
        return true;
    }
    if (histogram->expected)
        print_classic(histogram->expected, NULL, histogram->shown_buckets);
    print_classic(histogram->counts, NULL, histogram->shown_buckets);
    if (histogram->expected)
        print_classic(histogram->counts, histogram->expected, histogram->shown_buckets);
    return true;
}

static bool report(const struct invocation *invocation, const struct histogram *histogram,
                   struct error *error)
{
    const char *plot = option_text(invocation, "plot");
    bool is_right = histogram_check(histogram, error); /* a wrong one is printed, to show where it differs */
    return (!is_right || !plot || histogram_draw(histogram, plot, error)) &&
           print(invocation, histogram, error) && is_right;
}

static bool sdh(const struct invocation *invocation, struct error *error)
{
    struct histogram histogram = {.is_rdf = option_is_given(invocation, "rdf"),
                                  .is_checked = !option_is_given(invocation, "no-reference")};
    struct progress progress = {0};
    bool ok = ranks_start(error) && define(invocation, &histogram, error) &&
              figure_check_path(option_text(invocation, "plot"), error) &&
              flags_choose(invocation, &sdh_workload, &histogram.shape, &histogram.choice, error) &&
              histogram_count(&histogram, meter_start(&progress), error) &&
              (ranks_self().rank > 0 || report(invocation, &histogram, error));
    progress_hide(&progress);
    histogram_release(&histogram);
    return ok;
}

static const struct option options[] = {
    {"points", "FILE", "XYZ, .npy or a table; N may then be left out", 0},
    {"columns", "LIST", "that table's x, y and z, by heading or by number from 1", 0},
    {"box", "L[,L,L]", "periodic boundaries with these sides, or none (default: an XYZ file's Lattice)", 0},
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
