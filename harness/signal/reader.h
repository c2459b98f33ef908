/* Samples from a file or a pipe, in whatever form it declares. docs/dsp-files.md lists the forms.
 * Open it, identify it, say what it is to give, and read. Messages name the file. */
#pragma once

#include "harness/base/declared.h"
#include "harness/signal/format.h"

enum signal_type { SIGNAL_REAL = 1, SIGNAL_COMPLEX, SIGNAL_INTEGER }; /* a float, two, or an int32_t */
enum { SIGNAL_EVERY_CHANNEL = -1 };

struct signal_reader {
    /* The caller sets these, in an otherwise zeroed reader. */
    const char *path;
    const char *format_name; /* of raw samples, or NULL */
    int64_t channel;

    /* From signal_identify. With no evidence, it is taken to hold floats. */
    enum { BY_NOTHING, BY_ENDING, BY_OPTION, BY_HEADER } evidence;
    struct signal_layout layout;
    bool is_text;
    char warning[256];

    /* The reader's own. */
    FILE *file;
    struct sound *sound;
    char head[DECLARED_HEAD_BYTES + 1];
    int64_t head_bytes, done_bytes, file_bytes; /* the last as it was at first, or 0 for a pipe */
    enum signal_type type;
    void *frames; /* NULL where samples need no converting */
};

/* It reads nothing of a pipe, whose writer may be waiting for other pipes to be opened. */
bool signal_open(struct signal_reader *reader, struct error *error);
void signal_close(struct signal_reader *reader);

bool signal_identify(struct signal_reader *reader, struct error *error);

/* Two real channels count as one complex one, unless one of them was chosen. */
bool signal_is_complex(const struct signal_reader *reader);

/* True of floats that only an ending describes, or nothing. They pass for any type, as in GNU Radio's files.
 */
bool signal_is_bare(const struct signal_reader *reader);

/* Real samples can be given as complex ones. Text is refused. */
bool signal_give(struct signal_reader *reader, enum signal_type type, struct error *error);

/* Fewer than `count` samples are the end. */
bool signal_read(struct signal_reader *reader, void *samples, int64_t count, int64_t *got,
                 struct error *error);

/* The same for the file's bytes. */
bool signal_read_bytes(struct signal_reader *reader, void *bytes, int64_t count, int64_t *got,
                       struct error *error);
