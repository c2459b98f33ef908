/* Formats whose files are, after any header, a run of equal units: the fewest spectra that
 * fill whole bytes, or blocks of spectra. */
#pragma once

#include "harness/recording/reader.h"

struct flat {
    struct piece unit; /* the layout and spectra of one */
    int64_t unit_bytes;
    int64_t spectrum; /* the number of the next */
    bool is_time_major, is_at_end;
};

/* For enter_file: sets the unit, and the description's order of streams. `block_spectra` is for layouts in
 * which time is not the slowest axis. */
bool flat_set_layout(struct flat *flat, struct description *description, enum xengine_layout layout,
                     int64_t block_spectra, struct error *error);

/* The reader's state is a struct flat. */
bool flat_open(struct reader *reader, struct error *error);
bool flat_next(struct reader *reader, struct piece *piece, struct error *error);
