/* Formats whose files are, after any header, a run of equal units: single spectra, or heaps of them. */
#pragma once

#include "harness/recording/reader.h"

struct flat {
    struct piece unit; /* the layout and spectra of one */
    int64_t unit_bytes;
    int64_t spectrum; /* the number of the next */
    bool is_at_end;
};

/* The reader's state is a struct flat. */
bool flat_open(struct reader *reader, struct error *error);
bool flat_next(struct reader *reader, struct piece *piece, struct error *error);
