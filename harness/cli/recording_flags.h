/* What the commands that read recordings share: their options, and their words about lost data. */
#pragma once

#include "harness/cli/command.h"
#include "harness/recording/recording.h"

/* clang-format off */
#define OPTIONS_OF_RECORDINGS \
    {"stack", NULL, "each file has antennas of its own; align them by their time stamps", 0}, \
    {"format", "NAME", "vdif, guppi, dada, raw, cu8, cs8, cs16 or cf32 (default: recognised)", 0}, \
    {"antennas", "N", "the inputs of raw data", 0}, \
    {"channels", "N", "the channels of raw data", 0}, \
    {"bits", "N", "the bits in each part of a raw sample: 1, 2, 4 (the default), 8, 16, or 32 for floats", 0}, \
    {"real", NULL, "raw samples are real, not complex", 0}, \
    {"layout", "AXES", "the axes of raw data, slowest first (default time,input,channel)", 0}, \
    {"block-spectra", "N", "the length of a raw block whose slowest axis is not time (default: the file)", 0}, \
    {"encoding", "NAME", "signed, offset (zero at 128), symmetric (at 127.5) or float, against the format's rule", 0}, \
    {"real-nibble", "high|low", "where 4-bit data has its real part; CHIME's VDIF has it high", 0}, \
    {"threads", "LIST", "the ids of the VDIF threads to read, as 0,2,8-15 (default: those at the start)", 0}, \
    {"frame-prefix", "BYTES", "what stands before each VDIF frame (default: 0 or 8, recognised)", 0}, \
    {"sample-rate", "HZ", "samples a second in each channel, over what the headers say", 0}, \
    {"frequency", "MHZ", "the centre of the recording's band, likewise", 0}, \
    {"bandwidth", "MHZ", "its width, negative if the frequency falls", 0}, \
    {"feeds", "linear|circular", "whether the polarisations are x and y, or r and l", 0}, \
    {"no-mmap", NULL, "read files instead of mapping them", 0}
/* clang-format on */

/* Opens the operands. The recording borrows `options`, of which the caller has set is_live and is_describing.
 */
struct recording *recording_flags_open(const struct invocation *invocation, struct read_options *options,
                                       struct error *error);

/* Sets *place to that of the option's word in a list that ends with NULL, plus `first`. It leaves it alone if
 * the option is not given. */
bool recording_flags_word(const struct invocation *invocation, const char *name, const char *const *words,
                          int first, int *place, struct error *error);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A list such as 0,2,8-15; without the option, all that are available. */
bool recording_flags_selection(const struct invocation *invocation, const char *name, int64_t available,
                               struct selection *selection, struct error *error);

/* A line on standard error for each kind of fault that occurred. */
void recording_flags_warn(const struct invocation *invocation, const struct faults *faults,
                          bool is_channelised);

cJSON *recording_flags_faults_to_json(const struct faults *faults);
