/* The compiler flags behind a measurement. */
#pragma once

#include "harness/catalog/variant.h"

/* The further flags of the files that match a pattern of the shell's kind. The build generates it, and ends
 * it with a NULL pattern. */
extern const struct file_flags {
    const char *pattern, *flags;
} build_file_flags[];

struct flags_text {
    char text[2048];
};

/* The device's flags, then "; FILES: FLAGS" for those of the variant's sources that the build gives more. */
struct flags_text flags_describe(const struct variant *variant, const struct device_info *device);

/* The device's compiler, unless the variant is a user's function in C. */
const char *compiler_describe(const struct variant *variant, const struct device_info *device);
