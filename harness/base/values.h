/* A short, ordered list of named integers: a shape, or the parameters of a variant. */
#pragma once

#include "harness/base/json.h"

enum { VALUES_MAX = 32, VALUE_NAME_BYTES = 64 };

struct values {
    int count;
    struct value {
        char name[VALUE_NAME_BYTES];
        int64_t number;
        const char *word; /* what people and JSON call the number, or NULL; not owned */
    } items[VALUES_MAX];
};

const struct value *values_find(const struct values *values, const char *name);

/* The named value, or `fallback` if there is none. */
int64_t values_get_or(const struct values *values, const char *name, int64_t fallback);

/* The named value, which must exist. */
int64_t values_get(const struct values *values, const char *name);

/* Adds or replaces a value. There must be room. */
void values_set(struct values *values, const char *name, int64_t number);
void values_set_word(struct values *values, const char *name, int64_t number, const char *word);

bool values_have_same_names(const struct values *a, const struct values *b);
bool values_equal(const struct values *a, const struct values *b);

cJSON *values_to_json(const struct values *values);

/* False unless the item is an object of at most VALUES_MAX integers. */
bool values_from_json(struct values *values, const cJSON *object);

/* "name=1 other=2", from a list or from any JSON object. */
struct values_text {
    char text[512];
};
struct values_text values_describe(const struct values *values);
struct values_text values_describe_json(const cJSON *object);
