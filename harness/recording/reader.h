/* What the file formats have in common. A reader parses headers, and hands out pieces: where samples lie, and
 * when they were taken. It never touches the samples, so that many threads can decode them. */
#pragma once

#include "harness/recording/stream.h"

/* Limits on what a header may ask for. */
enum { INPUTS_MAX = 1 << 15, CHANNELS_MAX = 1 << 24, SPECTRUM_MAX_BYTES = 256 << 20 };

/* How a sample is coded. Zero leaves it to the format. */
struct encoding {
    enum { CODE_OF_FORMAT, CODE_SIGNED, CODE_OFFSET } code;
    enum { NIBBLE_OF_FORMAT, NIBBLE_HIGH, NIBBLE_LOW } real_nibble;
};

struct read_options {
    const char *format; /* NULL to recognise it */
    struct encoding encoding;
    int64_t inputs, channels, bits; /* of raw data */
    double sample_rate_hz;          /* 0 to believe the headers */
    bool is_stacked;                /* each file has inputs of its own */
    bool is_unmapped;
};

/* A time: `spectra` after second + fraction. The seconds are Unix time. */
struct instant {
    int64_t second;
    double fraction;
    int64_t spectra;
};

/* What the headers say. A number that they do not give is 0, and a text is "". */
struct description {
    const struct format *format;
    int64_t inputs, channels;
    int bits, polarisations;
    bool is_circular;
    struct encoding encoding;
    double sample_rate_hz; /* spectra a second */
    double centre_hz;      /* of the band */
    double channel_hz;     /* negative if the frequency falls */
    bool has_start;        /* else start.second and start.fraction are 0 */
    struct instant start;
    int64_t counter;         /* the first of a running count, which orders files of one start.second */
    bool is_counter_obscure; /* it could not be turned into start.spectra */
    char telescope[72], source[72];
};

enum fault {
    FAULT_INVALID,
    FAULT_ABSENT,
    FAULT_REPEATED,
    FAULT_LATE,
    FAULT_CUT,
    FAULT_GAP,
    FAULT_BACKWARDS,
    FAULT_KINDS
};

struct faults {
    int64_t counts[FAULT_KINDS];
    bool looks_signed; /* offset-binary bytes crowd the ends of their range, as two's complement would */
};

/* For JSON and for people. */
extern const struct fault_text {
    const char *key, *words;
} fault_texts[FAULT_KINDS];

/* Samples of `groups` x `members` consecutive inputs. Strides are in bytes. The members of a group are
 * interleaved sample by sample, and either the channels or the spectra of a frame follow each other directly.
 */
struct piece {
    struct chunk *chunk; /* held for whoever has the piece */
    const uint8_t *data;
    int64_t second;   /* for a format that counts afresh each second; else 0 */
    int64_t spectrum; /* the first one's number */
    int64_t spectra;  /* 0 marks the end */
    int32_t first_input, groups, members;
    int64_t spectrum_stride, group_stride, channel_stride;
    int64_t frame_spectra, frame_stride; /* unless they are 0, the spectra come in frames this far apart */
    int64_t skipped_spectra;             /* at `data`, before the first one */
};

struct reader {
    const struct format *format;
    const struct read_options *options;
    struct stream stream;
    struct description description;
    struct faults faults;
    bool is_empty; /* opening failed only for want of samples */
    void *state;
};

struct format {
    const char *name;
    bool counts_seconds; /* pieces are numbered within seconds, and not from the reader's start */
    size_t state_bytes;

    /* Reads far enough to fill in the description. */
    bool (*open)(struct reader *reader, struct error *error);

    /* Pieces come in time order. */
    bool (*next)(struct reader *reader, struct piece *piece, struct error *error);
    void (*close)(struct reader *reader);                           /* may be NULL */
    bool (*enter_file)(struct reader *reader, struct error *error); /* of flat.h: reads a file's header */
};

extern const struct format vdif_format, guppi_format, dada_format, raw_format;

const struct format *format_find(const char *name, struct error *error);

/* Opens files that follow each other in time. After a failure, too, the caller closes the reader. */
bool reader_open(struct reader *reader, const char *const *paths, int path_count,
                 const struct read_options *options, struct error *error);
void reader_close(struct reader *reader);

/* Puts the file's name before the message, and returns false. */
bool reader_blame(const struct reader *reader, struct error *error);

/* For formats: holds a shape against the limits, and against the shape so far if there is one. */
bool reader_check_shape(const struct reader *reader, const struct description *found, struct error *error);

/* For formats: counts the rest of this file as cut off, and opens the next if there is one. */
bool reader_next_file(struct reader *reader, bool *is_at_end, struct error *error);

/* The spectra from one instant to another, rounded. False if that takes a sample rate and there is none. */
bool instant_distance(struct instant from, struct instant to, double sample_rate_hz, int64_t *spectra);
