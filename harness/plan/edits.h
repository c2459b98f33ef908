/* Kernel files that differ from those built in: edited in the checkout since `make`, or taken from the log.
 *
 * Kernels are compiled when they run, so such a text can stand in for the embedded one. What the C compiler
 * read cannot. Edits are an object of texts keyed by path. */
#pragma once

#include "harness/catalog/variant.h"

/* Makes the checkout's edited kernel files those of this process. Only main calls it. */
bool edits_adopt_checkout(struct error *error);

/* Those among a variant's sources, as a new object; NULL if there are none. */
cJSON *edits_of_checkout(const struct variant *variant);

/* Fails if the variant's host code was edited since the build, and names its edited kernels on standard
 * error. */
bool edits_check(const struct variant *variant, struct error *error);

/* Fails unless the variant's sources as logged differ from today's only in kernel files. */
bool edits_check_logged(const struct variant *variant, const cJSON *files, struct error *error);

/* Makes these the texts that kernels are compiled from. It accepts NULL. */
bool edits_use(const cJSON *edits, struct error *error);
