/* The KEY=VALUE words of a block. The first failure is kept, so a reader asks for all its keys and checks
 * once; a key that nobody asked for is unknown. */
#pragma once

#include "harness/base/error.h"

enum { WORDS_MAX = 32 };

struct words {
    int count;
    const char *const *items;
    bool is_read[WORDS_MAX];
    char known[256];
    struct error failure;
};

void words_refuse(struct words *words, const char *format, ...) PRINTF_LIKE(2);

/* NULL if it is not given. */
const char *words_text(struct words *words, const char *key);

/* A fallback of NAN makes the key required. After a failure these give a value that is in range. */
double words_number(struct words *words, const char *key, double fallback, double minimum, double maximum);
double words_positive(struct words *words, const char *key);
int64_t words_integer(struct words *words, const char *key, double fallback, double minimum, double maximum);

/* The place of the value among `choices`, which end with NULL. */
int words_choice(struct words *words, const char *key, int fallback, const char *const *choices);
#define ONE_OF(...) ((const char *const[]){__VA_ARGS__, NULL})

bool words_finish(const struct words *words, struct error *error);
