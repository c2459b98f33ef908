/* Points in three dimensions, from a .npy array, an XYZ file, or a table. */
#pragma once

#include "harness/base/error.h"
#include "harness/base/warnings.h"

/* Squares of such numbers, and of their reciprocals, are ordinary doubles. */
#define POINTS_LARGEST 1e100

/* It starts zeroed, but for the caller's wishes. */
struct points {
    const char *columns; /* the user's --columns, or NULL */
    bool ignores_cells;  /* the user gives the box */

    double *values; /* [count][3], frame after frame */
    int64_t count;
    size_t frame_count;
    struct frame {
        int64_t count;
        double periods[3]; /* 0 along an axis that has none */
    } * frames;
    bool is_flat; /* they have only x and y */
    struct warnings warnings;
};

/* Tells the format by the content. Every frame has a point, and every coordinate is finite. */
bool points_read(struct points *points, const char *path, struct error *error);

/* The same for a file's data, which a zero byte follows. */
bool points_parse(struct points *points, const char *path, const char *data, size_t size_bytes,
                  struct error *error);

/* The classic program's. */
bool points_generate(struct points *points, int64_t count, uint64_t seed, struct error *error);
void points_release(struct points *points);

/* For the parsers. A point goes into the latest frame. `line` is 0 if there are no lines. */
bool points_add_frame(struct points *points, struct error *error);
bool points_add(struct points *points, const double position[3], int64_t line, struct error *error);

bool points_from_table(struct points *points, const char *text, struct error *error);
bool points_are_xyz(const char *text);
bool points_from_xyz(struct points *points, const char *text, struct error *error);

/* Fails for a molecular or mesh format that is not read, with the command that converts it. */
bool points_check_format(const char *path, const char *data, struct error *error);
