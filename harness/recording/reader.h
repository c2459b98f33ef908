/* What the file formats have in common. A reader parses headers, and hands out pieces: where samples lie, and
 * when they were taken. It never decodes the samples, so that many threads can.
 *
 * A spectrum is one sample of every input and channel, also where there is only one channel. */
#pragma once

#include "harness/recording/levels.h"
#include "harness/recording/selection.h"
#include "harness/recording/stream.h"
#include "reference/xengine.h"

/* Limits on what a header may ask for. */
enum { INPUTS_MAX = 1 << 15, CHANNELS_MAX = 1 << 24, SPECTRUM_MAX_BYTES = 256 << 20 };

/* How a sample is coded. Zero leaves it to the format. Offset binary has its zero at a code, such as 128, and
 * symmetric coding half a step below. */
struct encoding {
    enum { CODE_OF_FORMAT, CODE_SIGNED, CODE_OFFSET, CODE_SYMMETRIC, CODE_FLOAT } code;
    enum { NIBBLE_OF_FORMAT, NIBBLE_HIGH, NIBBLE_LOW } real_nibble;
};

enum feeds { FEEDS_UNKNOWN, FEEDS_LINEAR, FEEDS_CIRCULAR };

/* The names of the codes, from CODE_SIGNED on, and NULL. */
extern const char *const code_names[];

struct read_options {
    const char *format; /* NULL to recognise it */
    bool is_stacked;    /* each file has inputs of its own */
    bool is_unmapped, is_live;
    bool is_describing; /* samples that cannot be decoded are no error */

    /* Those that are not 0 overrule the headers. */
    struct encoding encoding;
    double sample_rate_hz, centre_hz, band_hz;
    enum feeds feeds;

    /* Of VDIF. */
    struct selection threads; /* none for those of the first window */
    int64_t prefix_bytes;

    /* Of raw data. */
    int64_t inputs, channels, bits;
    bool is_real;
    enum xengine_layout layout;
    int64_t block_spectra; /* where time is not the slowest axis; 0 for the whole file */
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
    bool is_real;
    enum feeds feeds;
    struct encoding encoding;
    bool is_code_named; /* by the user */

    /* Channel c of input i is stream (i / members * channels + c) * members + i % members. So many
     * consecutive streams take turns in the file, sample by sample; `interleave` is 0 if that differs within
     * a stack. */
    int64_t members, interleave;
    enum xengine_layout layout; /* of each piece; the default if they differ, or have none of the others */

    double sample_rate_hz; /* spectra a second */
    double centre_hz;      /* of the band */
    double channel_hz;     /* negative if the frequency falls */
    bool has_start;        /* else start.second and start.fraction are 0 */
    struct instant start;
    int64_t counter;         /* the first of a running count, which orders files of one start.second */
    bool is_counter_obscure; /* it could not be turned into start.spectra */
    char telescope[72], source[72];
};

static inline int64_t description_sample_bits(const struct description *description)
{
    return description->is_real ? description->bits : 2 * description->bits;
}

static inline int64_t description_spectrum_bits(const struct description *description)
{
    return description->inputs * description->channels * description_sample_bits(description);
}

/* Refuses a file that cannot be a part of the same recording as another, and names the differences. */
bool description_agrees(const struct description *its, const struct description *other,
                        const char *other_path, struct error *error);

enum fault {
    FAULT_INVALID,
    FAULT_ABSENT,
    FAULT_REPEATED,
    FAULT_LATE,
    FAULT_CUT,
    FAULT_GAP,
    FAULT_BACKWARDS,
    FAULT_DAMAGED,
    FAULT_STRAY,
    FAULT_KINDS
};

struct faults {
    int64_t counts[FAULT_KINDS];
    struct levels levels; /* of 8-bit VDIF whose coding was not named */
    int late_thread;      /* 1 + the id of one that is no input because it began late, or 0 */
    double stated_rate_hz, counted_rate_hz; /* 0 unless the numbers of frames contradict the rate */
    char obstacle[256];                     /* with is_describing: why it cannot be correlated, or "" */
};

/* For JSON and for people. */
extern const struct fault_text {
    const char *key, *words;
} fault_texts[FAULT_KINDS];

/* Samples of `groups` x `members` consecutive inputs. Strides are in bytes. The members of a group are
 * interleaved sample by sample, and either the channels or the spectra of a frame follow each other directly.
 * Where a sample is less than a byte, only strides from one row of interleaved streams to another are set. */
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
    bool has_peers;                      /* the reader's next piece may begin before this one ends */
};

struct reader {
    const struct format *format;
    const struct read_options *options;
    struct stream stream;
    struct description description;
    struct faults faults;
    bool is_empty; /* it has no samples, which may be all that is wrong with it */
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
    struct description preset; /* of a raw format that is known by its file's ending */
};

extern const struct format vdif_format, guppi_format, dada_format, raw_format, radio_formats[4];

const struct format *format_find(const char *name, struct error *error);

/* Opens files that follow each other in time. After a failure, too, the caller closes the reader. */
bool reader_open(struct reader *reader, const char *const *paths, int path_count,
                 const struct read_options *options, struct error *error);
void reader_close(struct reader *reader);

/* Puts the file's name before the message, and returns false. */
bool reader_blame(const struct reader *reader, struct error *error);

/* For formats: holds a shape against the limits, and against the shape so far if there is one. */
bool reader_check_shape(const struct reader *reader, const struct description *found, struct error *error);

/* For formats: says why the samples cannot be correlated. That is an error unless they are only described. */
bool reader_decline(struct reader *reader, struct error *error, const char *format, ...) PRINTF_LIKE(3);

/* For formats: counts the rest of this file as cut off, and opens the next if there is one. */
bool reader_next_file(struct reader *reader, bool *is_at_end, struct error *error);

/* The spectra from one instant to another, rounded. False if that takes a sample rate and there is none. */
bool instant_distance(struct instant from, struct instant to, double sample_rate_hz, int64_t *spectra);
