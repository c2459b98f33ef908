/* Runs a script of plots/ on variables and data. Text reaches gnuplot only in forms that it never evaluates.
 */
#pragma once

#include <stdio.h>

#include "harness/base/error.h"

/* The variables and data, as gnuplot commands. */
struct figure {
    FILE *stream;
    char *text;
    size_t size_bytes;
};

bool figure_open(struct figure *figure, struct error *error);
void figure_close(struct figure *figure);

void figure_set_text(struct figure *figure, const char *variable, const char *format, ...) PRINTF_LIKE(3);

/* NAN is allowed. */
void figure_set_number(struct figure *figure, const char *variable, double value);

/* A block of data, which a script reads as $name. Rows are made of labels and numbers. */
void figure_begin_data(struct figure *figure, const char *name);
void figure_label(struct figure *figure, const char *text);
void figure_number(struct figure *figure, double value);
void figure_end_row(struct figure *figure);
void figure_end_data(struct figure *figure);

/* Finds out before the work whether the picture of --plot could be written after it. NULL is no picture. */
bool figure_check_path(const char *path, struct error *error);

/* Draws plots/SCRIPT.gp, after plots/style.gp, as SVG or PNG according to the path's ending. */
bool figure_draw(struct figure *figure, const char *script, const char *path, struct error *error);

/* Starting gnuplot takes far longer than a drawing does, so figures can wait in a queue, which starts as NULL
 * and which the caller closes. The second gives their SVG texts, each ended by "\f\n". */
bool figure_queue(struct figure *figure, const char *script, FILE **queue, struct error *error);
char *figures_draw(FILE *queue, struct error *error);
