/* Where an array's contents come from. */
#pragma once

#include "harness/space/expression.h"
#include "harness/spec/elements.h"

enum fill_kind { FILL_NONE, FILL_CONSTANT, FILL_RANDOM, FILL_GENERATOR, FILL_FILE };

struct fill {
    enum fill_kind kind;
    struct datum value;           /* the constant, or the top of the random range */
    int64_t seed;                 /* or -1 for the run's */
    struct expression *generator; /* of the sizes and the name i */
    char *path;                   /* of a .npy file, or of raw elements */
    int64_t file_count;           /* of its lanes, after fill_count_file */
};

void fill_release(struct fill *fill);

/* It fails if the file is not of this type. */
bool fill_count_file(struct fill *fill, struct element_type type, struct error *error);

struct scope;

/* Writes `count` lanes. FILL_NONE is the poison. The scope is for a generator, which sets its i. */
bool fill_array(const struct fill *fill, struct element_type type, uint64_t run_seed, struct scope *scope,
                void *array, int64_t count, struct error *error);
