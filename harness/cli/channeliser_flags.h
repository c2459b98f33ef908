/* The options of `harness correlate` that send a recording through the channeliser. */
#pragma once

#include "harness/apps/correlate/channelisation.h"
#include "harness/cli/command.h"

/* clang-format off */
#define OPTIONS_OF_CHANNELISER \
    {"channelise", "C", "split each channel of the recording into C; the output is then float64", 0}, \
    {"taps", "T", "the length of the polyphase filter, in spectra (default 4; 1 is a plain FFT)", 0}, \
    {"round-bits", "8|4", "what the channeliser's spectra are rounded to (default 8)", 0}, \
    {"gains", "G|FILE", "what multiplies them first: a number, or a .npy (default: from the data)", 0}, \
    {"delay", "LIST", "for each input, the samples by which it is late, as 0,37.25", 0}, \
    {"delay-rate", "LIST", "how fast those delays grow, in seconds a second", 0}, \
    {"phase", "LIST", "for each input, the degrees by which its phase is ahead", 0}, \
    {"phase-rate", "LIST", "how fast those phases advance, in Hz", 0}
/* clang-format on */

/* The observation has its description and selections. Delays, or --encoding symmetric, need the channeliser
 * even with no --channelise; it then leaves the channels as they are. */
bool channeliser_flags(const struct invocation *invocation, struct observation *observation,
                       struct channelisation *channelisation, struct error *error);
