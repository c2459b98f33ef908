/* The arguments of a user's kernel at one shape and seed: their contents on the host, and what they must hold
 * afterwards. */
#pragma once

#include "harness/plan/runner.h"
#include "harness/spec/spec.h"

struct arrays {
    const struct spec *spec;
    struct device *device; /* that pinned them */
    struct array {
        int64_t count; /* of its numbers; 0 for a scalar or local memory */
        struct host_memory initial, result;
        void *expected;
        struct datum expected_sum;
        bool is_uniform; /* all its initial bytes are the same, so a fill restores it */
    } items[LAUNCH_ARGUMENTS_MAX];
};

/* They start zeroed. What only the reference can give is left for arrays_adopt_results. */
bool arrays_make(struct arrays *arrays, const struct point *point, struct device *device,
                 struct error *error);
void arrays_release(struct arrays *arrays);

/* The runner's buffer for an argument, or NULL. */
const struct buffer *arrays_buffer(const struct arrays *arrays, const struct runner *runner, int argument);

/* Gives a runner all of them, symbols too. */
bool arrays_place(const struct arrays *arrays, struct runner *runner, struct error *error);

/* Queues the undoing of a run. A WriteOnly argument with a fill may be one that the kernel adds to. */
enum sparing { SPARE_NONE, SPARE_POISONED, SPARE_WRITE_ONLY };
void arrays_restore(const struct arrays *arrays, const struct runner *runner, enum sparing sparing);

/* Downloads the results: all that have room for one, or only those that are compared or inspected. */
bool arrays_fetch(const struct arrays *arrays, const struct runner *runner, bool wants_all,
                  struct error *error);

bool array_is_unchanged(const struct array *array);

/* Takes the results of the reference as what is expected, where the spec gives nothing else. */
bool arrays_adopt_results(struct arrays *arrays, struct error *error);

/* Holds the results against what is expected. A mismatch is an ERROR_WRONG. */
bool arrays_compare(const struct arrays *arrays, struct error *error);

/* Leaves `doubt` empty, or says why a pass would prove little. It uses the results as room. */
void arrays_doubt(const struct arrays *arrays, char *doubt, size_t size);
