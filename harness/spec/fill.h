/* Where an array's contents come from. */
#pragma once

#include "harness/space/expression.h"
#include "harness/spec/elements.h"

enum fill_kind { FILL_NONE, FILL_CONSTANT, FILL_RANDOM, FILL_GENERATOR, FILL_FILE };

struct fill {
    enum fill_kind kind;
    struct datum value;           /* the constant, or the top of the random range */
    int64_t seed;                 /* or -1 for the run's */
    struct expression *generator; /* of the name i */
    char *path;                   /* of a .npy file, or of raw elements */
};

void fill_release(struct fill *fill);

/* How many lanes a file holds. It fails if the file is not of this type. */
bool fill_count_file(const struct fill *fill, struct element_type type, int64_t *count, struct error *error);

/* Writes `count` lanes. FILL_NONE is a poison: NaN, or for integers the byte 0xA5. */
bool fill_array(const struct fill *fill, struct element_type type, uint64_t run_seed, void *array,
                int64_t count, struct error *error);
