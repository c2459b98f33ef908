/* What the files of harness/spec share. A function that fails has put the position in the error. */
#pragma once

#include "harness/spec/spec.h"

struct reader {
    struct spec *spec;
    struct error *error;
};

/* Puts the item's position before the error, and returns false. */
static inline bool blame(struct reader *reader, const cJSON *item)
{
    json_file_blame(&reader->spec->file, item, reader->error);
    return false;
}
#define REJECT(reader, item, ...) (error_set((reader)->error, ERROR_INPUT, __VA_ARGS__), blame(reader, item))

/* The same for an error of an expression. */
bool blame_formula(const struct spec *spec, const cJSON *item, struct error *error);

enum presence { OPTIONAL, REQUIRED };

/* Finds a member that has one of the cJSON `types`. A null counts as missing. */
bool read_member(struct reader *reader, const cJSON *object, const char *key, int types,
                 enum presence presence, const cJSON **member);

/* A member that is one of `choices` (ended by NULL), as its place there. A missing one leaves *choice alone.
 */
bool read_choice(struct reader *reader, const cJSON *object, const char *key, const char *const *choices,
                 enum presence presence, int *choice);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A number, an expression, or a list of them to multiply. The item may be NULL. */
bool read_formula(struct reader *reader, const cJSON *item, struct formula *formula);

/* A size that is the same for all points: a parameter with several values stands for their list. */
bool read_fixed_size(struct reader *reader, const cJSON *item, int64_t *size);

/* Sets the values that follow the parameters'. */
void spec_complete_values(const struct spec *spec, struct datum values[SPEC_NAMES]);

/* A whole number from `least` on; a fraction is rounded up. A formula that is absent leaves *size alone. */
bool formula_size(const struct spec *spec, struct formula formula, const struct datum values[SPEC_NAMES],
                  int64_t least, int64_t *size, struct error *error);

/* A path as the spec gives it, made relative to the spec's directory. The caller frees it. */
char *spec_resolve(const struct spec *spec, const char *path, struct error *error);

bool read_configuration_space(struct reader *reader, const cJSON *object);
bool read_arguments(struct reader *reader, const cJSON *kernel);
bool read_expectations(struct reader *reader, const cJSON *kernel);

void spec_describe(struct plan *plan);
