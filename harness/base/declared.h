/* What a file declares itself to be, by its first bytes or else by its name. Such a file is never read as raw
 * values: a reader handles the kinds that it knows, and refuses the others by name. */
#pragma once

#include "harness/base/error.h"

/* So many of a file's first bytes are enough. */
enum { DECLARED_HEAD_BYTES = 512 };

struct declared {
    enum declared_kind {
        DECLARED_NOTHING,
        DECLARED_NPY,
        DECLARED_SOUND, /* WAV, and the other formats of libsndfile */
        DECLARED_SIGMF, /* either file of the pair */
        DECLARED_RAW,   /* an ending that names the type of the values */
        DECLARED_TEXT,  /* an ending such as .csv, on text */
        DECLARED_DATABASE,
        DECLARED_OTHER
    } kind;
    const char *name;   /* to follow "it is": "a WAV file" */
    const char *advice; /* how to get at what it holds, or NULL */
    const char *type;   /* of DECLARED_RAW: NumPy's name ("float32", "complex64"), or one like "cu8" */
};

/* `head` may be shorter than DECLARED_HEAD_BYTES, or empty. */
struct declared declared_by(const char *path, const void *head, size_t head_bytes);

/* Reads the head of a regular file. A pipe is left unread, and judged by its name. */
struct declared declared_by_file(const char *path);

/* Fails with "it is NAME; ADVICE". `wanted` is the advice where the kind has none: "give raw int32". */
bool declared_refuse(struct declared declared, const char *wanted, struct error *error);
