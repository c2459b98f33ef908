/* What the commands that read recordings share: their options, and their words about lost data. */
#pragma once

#include "harness/cli/command.h"
#include "harness/recording/recording.h"

/* clang-format off */
#define OPTIONS_OF_RECORDINGS \
    {"stack", NULL, "each file has antennas of its own; align them by their time stamps", 0}, \
    {"format", "NAME", "vdif, guppi, dada or raw (default: recognised by content)", 0}, \
    {"antennas", "N", "the inputs of raw data", 0}, \
    {"channels", "N", "the channels of raw data", 0}, \
    {"bits", "N", "the bits in each part of a raw sample: 4 (the default) or 8", 0}, \
    {"encoding", "signed|offset", "two's complement or offset binary, against the format's rule", 0}, \
    {"real-nibble", "high|low", "where 4-bit data has its real part; CHIME's VDIF has it high", 0}, \
    {"sample-rate", "HZ", "spectra a second, over what the headers say", 0}, \
    {"no-mmap", NULL, "read files instead of mapping them", 0}
/* clang-format on */

/* Opens the operands. The recording borrows `options`. */
struct recording *recording_flags_open(const struct invocation *invocation, struct read_options *options,
                                       struct error *error);

/* Sets *choice to 1 or 2 for the first or the second word, and leaves it alone if the option is not given. */
bool recording_flags_either(const struct invocation *invocation, const char *name, const char *first,
                            const char *second, int *choice, struct error *error);

/* A line on standard error for each kind of fault that occurred. */
void recording_flags_warn(const struct invocation *invocation, const struct faults *faults);

cJSON *recording_flags_faults_to_json(const struct faults *faults);
