/* A variant is one optimisation step of a workload. The build finds each one in variants/. */
#pragma once

#include "harness/catalog/workload.h"
#include "harness/device/info.h"

struct plan;

struct choices {
    int count;
    const int64_t *values;
};
#define CHOICES(...)                                                                \
    {                                                                               \
        sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t), (const int64_t[]) \
        {                                                                           \
            __VA_ARGS__                                                             \
        }                                                                           \
    }

struct parameter {
    const char *name;
    const char *help;
    int64_t default_value;
    struct choices allowed;
    struct choices swept; /* what a plain --sweep tries; with none, it keeps the default */
};

struct variant {
    const struct workload *workload;
    const char *name;
    const char *parent; /* the step that it improves on, or NULL */
    const char *idea;
    const char *file;  /* __FILE__: its sources are this file and all that it names (plan/source.h) */
    unsigned backends; /* bits of enum backend */
    bool is_baseline;  /* a yardstick or another library's code: no step of the ladder */
    bool is_slow;      /* runs only when it is named, not as one of "all" */
    const struct parameter *const *parameters; /* ends with NULL; may be NULL */

    /* A user's variant brings its sources, as texts by path, and their hash. */
    const cJSON *sources;
    const char *source_hash;

    /* Describes the work for plan->shape, plan->params and plan->device, or declines it. */
    void (*describe)(struct plan *plan);

    /* Where a point's numbers stand for other values, this adds those to a record. Optional. */
    void (*spell_params)(const struct variant *variant, const struct values *params, cJSON *record);
};

#define PARAMETERS(...) ((const struct parameter *const[]){__VA_ARGS__, NULL})

enum { VARIANTS_MAX = 128 }; /* of one workload or experiment */

struct variant_list {
    int count;
    const struct variant *items[VARIANTS_MAX];
};

/* Ends with NULL. The build generates it from the files present. */
extern const struct variant *const all_variants[];

/* Orders names: versions first, as numbers (v0.9 before v0.10), then the others by alphabet. */
int variant_name_order(const char *a, const char *b);

/* A workload's variants, in that order; a user's in the user's. */
struct variant_list variants_of(const struct workload *workload);

const struct variant *variant_find(const struct workload *workload, const char *name, struct error *error);

/* Adds a name, or "all", or several separated by commas. A repeated name counts once. */
bool variant_list_add(struct variant_list *list, const struct workload *workload, const char *names,
                      struct error *error);

int variant_parameter_count(const struct variant *variant);
const struct parameter *variant_parameter(const struct variant *variant, const char *name);
struct values variant_defaults(const struct variant *variant);

bool parameter_allows(const struct parameter *parameter, int64_t value);

/* "1, 2, 4" */
struct values_text choices_describe(const struct choices *choices);
