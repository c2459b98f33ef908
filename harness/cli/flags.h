/* Options that several commands read in the same way. */
#pragma once

#include "harness/cli/command.h"
#include "harness/library/choose.h"
#include "harness/report/views.h"
#include "harness/run/experiment.h"
#include "harness/store/filter.h"
#include "harness/store/runs.h"

/* Writes the options that are given into an experiment's definition, over what it has. */
bool flags_apply(const struct invocation *invocation, cJSON *definition, struct error *error);

/* The same for --samples, --warm-up and --cache alone. */
bool flags_apply_method(const struct invocation *invocation, cJSON *definition, struct error *error);

/* The definition in an experiment file or a spec, with the options applied; and its experiment. With a NULL
 * path, the name of a user's workload stands for the file that the log has for it. */
cJSON *flags_definition(const struct invocation *invocation, const char *path, struct error *error);
struct experiment *flags_experiment(const struct invocation *invocation, const char *path,
                                    struct error *error);

/* The dimensions that are given, each a single number. */
bool flags_shape(const struct invocation *invocation, struct values *given, struct error *error);

/* Every --variant, into a list. */
bool flags_variants(const struct invocation *invocation, const struct workload *workload,
                    struct variant_list *variants, struct error *error);

/* Picks a job's point from --variant, --device, --set and --db, and names it on standard error. */
bool flags_choose(const struct invocation *invocation, const struct workload *workload,
                  const struct values *shape, struct choice *choice, struct error *error);

/* Its first and last steps, for a job that chooses by itself. */
bool flags_request(const struct invocation *invocation, struct choice_request *request, struct error *error);
void flags_name_choice(const struct choice *choice);

/* The options of commands that start a run. */
/* clang-format off */
#define OPTION_TAG  {"tag", "NAME", "a name for the run, which several may share", 0}
#define OPTION_NOTE {"note", "TEXT", "a remark to keep with the run", 0}
#define OPTIONS_OF_RUNS \
    {"pattern", "NAME", "the kind of input (see `harness list`)", 0}, OPTION_DEVICE, OPTION_SEED, \
    {"sample-seconds", "SECONDS", "the limit for each kind of timing of a point (default 0.1)", 0}, \
    {"samples", "N", "take exactly so many samples of each time, whatever they cost", 0}, \
    {"warm-up", "N", "untimed runs before them (default: for 5 ms)", 0}, \
    {"cache", "warm|cold", "whether kernels find their data in the cache (default: cold)", 0}, \
    {"profile", NULL, "add hardware counters to each row, through Nsight Compute", 0}, \
    OPTION_TIMEOUT, OPTION_TAG, OPTION_NOTE, {"fresh", NULL, "do not resume an unfinished run", 0}
/* clang-format on */
struct run_labels flags_labels(const struct invocation *invocation);

/* The options of commands that show results. */
#define OPTIONS_OF_VIEWS                                                                        \
    OPTION_WORKLOAD, {"variant", "NAME", "only these variants", 0},                             \
        {"device", "TEXT",                                                                      \
         "only devices with this in their name, or this machine's cuda:N, opencl:N or cpu", 0}, \
        OPTION_DB

struct view_source {
    struct results *results;
    struct device_info device;
    struct view_request request;
};

/* The caller destroys source->results. */
bool flags_view(const struct invocation *invocation, struct view_source *source, struct error *error);

/* The same, loading less. RESULTS_BEST_AT_SHAPE is for the shape given, or else the main one. */
bool flags_view_scope(const struct invocation *invocation, enum results_scope scope,
                      struct view_source *source, struct error *error);

#define OPTIONS_OF_SELECTIONS                                                                                \
    {"workload", "NAME", "only this workload; tuned and imported kernels are in \"user\"", 0},               \
        {"variant", "NAME", "only this variant or kernel", 0},                                               \
        {"device", "TEXT", "only devices with this in their name, or this machine's cuda:N or opencl:N", 0}, \
        {"shape", "NAME=SIZE", "only shapes with this size", 0},                                             \
        {"pattern", "NAME", "only this kind of input", 0}, OPTION_DB

/* Reads OPTIONS_OF_VIEWS or OPTIONS_OF_SELECTIONS and the dimensions, for any workload that the log may have.
 */
bool flags_filter(const struct invocation *invocation, struct filter *filter, struct error *error);

/* Every --set, into an object of lists. Only a spec's values may be other than integers. */
bool flags_params(const struct invocation *invocation, bool is_of_spec, cJSON *params, struct error *error);

/* Every --set, each a single number. */
bool flags_settings(const struct invocation *invocation, struct values *params, struct error *error);
