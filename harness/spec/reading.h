/* What the files of harness/spec share. A function that fails has put the position in the error. */
#pragma once

#include "harness/spec/scope.h"

struct reader {
    struct spec *spec;
    const cJSON *kernel; /* "KernelSpecification" */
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

/* Finds a member that has one of the cJSON `types`. A null counts as missing, and other letter cases are
 * refused. */
bool read_member(struct reader *reader, const cJSON *object, const char *key, int types,
                 enum presence presence, const cJSON **member);

/* A member that is one of `choices` (ended by NULL), as its place there. A missing one leaves *choice alone.
 */
bool read_choice(struct reader *reader, const cJSON *object, const char *key, const char *const *choices,
                 enum presence presence, int *choice);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The names of the parameters and the sizes; the others are "". */
void list_names(const struct spec *spec, const char *names[SPEC_NAMES]);

/* A number, an expression, or a list of them to multiply. The item may be NULL. */
bool read_formula(struct reader *reader, const cJSON *item, struct formula *formula);
bool read_formula_of(struct reader *reader, const cJSON *item, const char *const names[SPEC_NAMES],
                     struct formula *formula);

/* The sizes of an object's "ProblemSize", as far as it has them. */
bool read_problem_items(struct reader *reader, const cJSON *object, const cJSON *items[3]);

/* A path as the spec gives it, made relative to the spec's directory. It returns `resolved`. */
const char *spec_resolve(const struct spec *spec, const char *path, char resolved[PATH_MAX]);

bool read_configuration_space(struct reader *reader, const cJSON *object);
bool read_arguments(struct reader *reader);
bool read_fill(struct reader *reader, const cJSON *object, struct element_type type, struct fill *fill);
int argument_named(const struct spec *spec, const char *name); /* its place, or -1 */
bool read_checks(struct reader *reader);

/* Without a "Language", the back end is the tuned kernel's. */
bool read_language(struct reader *reader, const cJSON *object, enum presence presence, enum backend *backend);
bool read_programs(struct reader *reader);
void program_release(struct spec_program *program);
bool program_takes(const struct spec_program *program, int argument);

bool read_metrics(struct reader *reader);
void metrics_find_directions(struct spec *spec);

/* These take the scope of one point. */
bool program_check(const struct scope *scope, const struct spec_program *program, struct error *error);
bool metrics_check(struct scope *scope, struct error *error);

/* The caller frees it. A C function is called by one of this name, as device/c_compiler.h describes. */
#define HOST_ENTRY "harness_call"
char *assemble_source(const struct scope *scope, const struct spec_program *program,
                      const struct spec_launch *launch, struct error *error);

/* Starts zeroed. */
struct option_list {
    const char *items[SPEC_OPTIONS_MAX + 1];
    char text[16384];
};
bool assemble_options(const struct scope *scope, const struct spec_program *program, struct option_list *list,
                      struct error *error);

void spec_describe(struct plan *plan);
