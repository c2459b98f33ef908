/* What `harness tune` shows of a search, and the exit status that follows from it. */
#pragma once

#include "harness/cli/progress.h"
#include "harness/cli/tally.h"
#include "harness/search/objective.h"

struct tuning_display {
    struct objective objective;
    bool is_json, is_replay;
    const char *plot_path; /* or NULL */
    struct progress progress;
    struct tally tally;

    /* One for each model of device. */
    size_t track_count;
    struct track {
        cJSON *first, *best;
        size_t count;
        double *bests; /* after each point */
    } * tracks;
};

/* For struct tuning and struct recorder_settings; the context is the display. */
void tuning_display_announce(int64_t total, void *context);
bool tuning_display_show(const cJSON *record, bool is_old, void *context, struct error *error);

/* Prints the winners and draws the plot. Points that fail are normal in a search, so it fails only if one was
 * wrong, or none was right. The results are those of tuning_run, or NULL for a replay. */
bool tuning_display_finish(struct tuning_display *display, const cJSON *results, struct error *error);
void tuning_display_release(struct tuning_display *display);
