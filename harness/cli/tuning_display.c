#include "harness/cli/tuning_display.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/report/convergence.h"
#include "harness/report/counters.h"
#include "harness/report/metrics.h"
#include "harness/store/latest.h"

void tuning_display_announce(int64_t total, void *context)
{
    struct tuning_display *display = context;
    display->progress = progress_start(total);
}

/* Names come from users' files. */
static void print_name(const char *before, const char *name)
{
    char plain[VALUE_NAME_BYTES];
    text_copy(plain, sizeof plain, name ? name : "");
    text_flatten(plain);
    printf("%s%s", before, plain);
}

static void print_time(const cJSON *record, const char *key, const char *low_key, const char *high_key)
{
    printf("%.4g ms", json_number(record, key));
    if (json_member(record, low_key) && json_member(record, high_key))
        printf(" (%.4g to %.4g)", json_number(record, low_key), json_number(record, high_key));
}

static void print_figures(const cJSON *record)
{
    const cJSON *item;
    print_time(record, "median_ms", "low_ms", "high_ms");
    if (json_member(record, "resident_ms")) {
        fputs(", resident ", stdout);
        print_time(record, "resident_ms", "resident_low_ms", "resident_high_ms");
    }
    cJSON_ArrayForEach (item, json_member(record, "stages_ms")) {
        print_name(", ", item->string);
        printf(" %.3g", item->valuedouble);
    }
    fputs(metrics_describe(record, ", ").text, stdout);
    if (json_member(record, "share"))
        text_printf(stdout, ", %.3g%% of the %s ceiling", 100 * json_number(record, "share"),
                    json_text(record, "bound"));
}

static void print_point(const char *prefix, const cJSON *record)
{
    text_printf(stdout, "%s%s: ", prefix, values_describe_json(json_member(record, "params")).text);
    if (status_of(record) != STATUS_OK) {
        char message[400];
        text_copy(message, sizeof message, json_text(record, "message"));
        text_flatten(message);
        printf("%s: %s\n", json_text(record, "status"), message);
        return;
    }
    print_figures(record);
    if (json_member(record, "energy_j"))
        printf(", %.4g J", json_number(record, "energy_j"));
    if (json_member(record, "registers"))
        printf(", %.0f registers", json_number(record, "registers"));
    if (json_number(record, "spill_bytes") > 0)
        printf(", %.0f B spilled", json_number(record, "spill_bytes"));
    if (json_member(json_member(record, "sensors"), "throttled") &&
        json_member(json_member(record, "sensors"), "throttled")->child)
        fputs(", throttled", stdout);
    const cJSON *unchecked = json_member(record, "unchecked"), *name;
    cJSON_ArrayForEach (name, unchecked) {
        print_name(name == unchecked->child ? " (no reference for " : ", ", name->valuestring);
        fputs(name->next ? "" : ")", stdout);
    }
    puts(text_equal(json_text(record, "verification"), "unverified") ? " (unverified)" : "");
    counters_print_lines(record, stdout);
}

static void consider(const struct tuning_display *display, struct track *track, const cJSON *record)
{
    if (objective_of(display->objective, record) < objective_of(display->objective, track->best)) {
        cJSON_Delete(track->best);
        track->best = cJSON_Duplicate(record, true);
    }
}

static double best_value(const struct tuning_display *display, const struct track *track)
{
    return track->best ? objective_value(display->objective, track->best) : INFINITY;
}

static struct track *follow(struct tuning_display *display, const cJSON *record, struct error *error)
{
    size_t t = 0;
    while (t < display->track_count && !records_share_group(display->tracks[t].first, record))
        t++;
    if (t == display->track_count) {
        if (!grow(&display->tracks, t, sizeof *display->tracks, error))
            return NULL;
        display->tracks[display->track_count++].first = cJSON_Duplicate(record, true);
        if (!display->is_json)
            text_printf(stdout, "%s %s on %s:\n", json_text(record, "variant"),
                        values_describe_json(json_member(record, "shape")).text, json_text(record, "device"));
    }
    struct track *track = &display->tracks[t];
    consider(display, track, record);
    if (!grow(&track->bests, track->count, sizeof *track->bests, error))
        return NULL;
    track->bests[track->count++] = best_value(display, track);
    return track;
}

bool tuning_display_show(const cJSON *record, bool is_old, void *context, struct error *error)
{
    struct tuning_display *display = context;
    progress_hide(&display->progress);
    tally_add(&display->tally, record);
    if (is_old && display->progress.skipped++ == 0)
        fprintf(stderr, "resuming an unfinished run; --fresh would start again\n");
    if (!follow(display, record, error) ||
        (!is_old && display->is_json && !json_print_line(stdout, record, error)))
        return false;
    if (!is_old && !display->is_json) {
        char prefix[200] = "  ";
        if (display->track_count > 1)
            text_append(prefix, sizeof prefix, "%s: ", json_text(record, "device"));
        print_point(prefix, record);
        fflush(stdout);
    }
    display->progress.done++;
    progress_show(&display->progress);
    return true;
}

static bool print_best(const struct tuning_display *display, struct track *track, struct error *error)
{
    char prefix[256];
    json_set(track->best, "kind", cJSON_CreateString("best"));
    if (display->is_json)
        return display->is_replay || json_print_line(stdout, track->best, error);
    text_format(prefix, sizeof prefix, "Best of %zu on %s: ", track->count, json_text(track->best, "device"));
    print_point(prefix, track->best);
    return true;
}

static bool draw(const struct tuning_display *display, struct error *error)
{
    struct convergence_curve *curves = allocate(display->track_count, sizeof *curves, error);
    for (size_t t = 0; curves && t < display->track_count; t++) {
        const struct track *track = &display->tracks[t];
        curves[t] = (struct convergence_curve){json_text(track->first, "device"), track->bests,
                                               (int64_t)track->count};
    }
    char label[128];
    text_format(label, sizeof label, "Best %s so far", objective_key(display->objective));
    bool ok =
        curves && convergence_draw(display->plot_path, json_text(display->tracks->first, "variant"),
                                   display->objective.kind == OBJECTIVE_METRIC   ? label
                                   : display->objective.kind == OBJECTIVE_ENERGY ? "Least energy so far (J)"
                                                                                 : "Best time so far (ms)",
                                   curves, (int)display->track_count, error);
    free(curves);
    return ok;
}

/* The best so far may have failed its further checks. */
static void choose_again(const struct tuning_display *display, struct track *track, const cJSON *results)
{
    const cJSON *records, *record;
    cJSON_Delete(track->best);
    track->best = NULL;
    size_t shown = track->count;
    track->count = 0;
    cJSON_ArrayForEach (records, results)
        cJSON_ArrayForEach (record, records)
            if (track->count < shown && records_share_group(track->first, record)) {
                consider(display, track, record);
                track->bests[track->count++] = best_value(display, track);
            }
}

bool tuning_display_finish(struct tuning_display *display, const cJSON *results, struct error *error)
{
    const int64_t *counts = display->tally.counts;
    bool has_winner = false;
    progress_hide(&display->progress);
    for (size_t t = 0; t < display->track_count; t++) {
        if (results)
            choose_again(display, &display->tracks[t], results);
        has_winner |= display->tracks[t].best != NULL;
        if (display->tracks[t].best && !print_best(display, &display->tracks[t], error))
            return false;
    }
    if (has_winner && display->plot_path && !draw(display, error))
        return false;
    if (display->is_replay)
        return true;
    if (counts[STATUS_WRONG] > 0 || counts[STATUS_OK] == 0)
        return tally_verdict(&display->tally, error);
    char failures[256] = "";
    for (enum status status = STATUS_BUILD_FAILED; status < STATUS_COUNT; status++)
        if (counts[status] > 0)
            text_append(failures, sizeof failures, "%s%" PRId64 " %s", failures[0] ? ", " : "",
                        counts[status], status_name(status));
    fflush(stdout);
    if (failures[0])
        fprintf(stderr, "warning: some points failed: %s\n", failures);
    return has_winner || FAIL(error, ERROR_INPUT, "no point has a %s; choose another --objective",
                              objective_key(display->objective));
}

void tuning_display_release(struct tuning_display *display)
{
    progress_hide(&display->progress);
    for (size_t t = 0; t < display->track_count; t++) {
        cJSON_Delete(display->tracks[t].first);
        cJSON_Delete(display->tracks[t].best);
        free(display->tracks[t].bests);
    }
    free(display->tracks);
    display->tracks = NULL;
    display->track_count = 0;
}
