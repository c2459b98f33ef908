/* The files that a chain reads and writes. */
#pragma once

#include "harness/base/output.h"
#include "harness/signal/reader.h"
#include "variants/dsp/chain.h"

/* The caller sets the counts, the outputs' paths and each input's first members, in an otherwise zeroed one.
 */
struct files {
    int input_count, output_count;
    const char *output_paths[CHAIN_PORTS_MAX];
    struct signal_reader inputs[CHAIN_PORTS_MAX];
    struct output outputs[CHAIN_PORTS_MAX];
};

/* Opens them for so many ports, and finds out what the inputs hold. "-" is standard input or output. */
bool files_open(struct files *files, int input_count, int output_count, struct error *error);

/* True if there are inputs, and all say that they are real: in a header, by an option, or by an ending that
 * is not float32's. */
bool files_are_real(const struct files *files);

/* Holds each file against the type of its wire. */
bool files_fit(struct files *files, const struct chain *chain, struct error *error);

/* The outputs appear only now. */
bool files_commit(struct files *files, struct error *error);
void files_close(struct files *files);
