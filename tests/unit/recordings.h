/* Recordings in memory, for the tests of the readers. */
#pragma once

#include <stdio.h>

#include "harness/recording/decode.h"

/* A file that exists until memory_file_close. */
struct memory_file {
    FILE *file;
    char path[32];
};
struct memory_file memory_file_open(void);
void memory_file_close(struct memory_file *file);

/* How to read. All zero is the whole recording. */
struct reading_request {
    struct read_options options;
    const char *inputs, *channels;
    int64_t batch_spectra;
};

enum { READING_MAX_BYTES = 8 << 20, READING_BASELINES_MAX = 256 };

/* A whole recording, with what it lacks as zeros. */
struct reading {
    bool is_read;
    struct error error;
    struct description description;
    struct xengine_shape shape;
    struct faults faults;
    int64_t valid[READING_BASELINES_MAX];
    uint8_t samples[READING_MAX_BYTES];
};

/* The result lasts until the next call. */
const struct reading *read_recording(const struct memory_file *files, int count,
                                     struct reading_request request);

/* Asserts that the file is refused as bad input, in words that contain `cause`. It closes the file. */
void expect_refusal(struct memory_file *file, const char *cause);
