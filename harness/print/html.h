/* Writes HTML. Everything that comes from the log passes through html_text, so it stays text. */
#pragma once

#include "harness/print/sheet.h"

void html_text(FILE *stream, const char *text, size_t length);

/* <TAG>text</TAG>; the tag may have attributes. */
void html_element(FILE *stream, const char *tag, const char *format, ...) PRINTF_LIKE(3);

/* A table that page.js makes sort and filter. It frees the sheet, and writes nothing for one without rows. */
bool html_table(FILE *stream, struct sheet *sheet, struct error *error);

/* SVG text as an image within the page. As an image it can run no script. */
bool html_picture(FILE *stream, const char *svg, const char *description, struct error *error);

/* A unified diff, its lines coloured. */
void html_diff(FILE *stream, const char *diff);
