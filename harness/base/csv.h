/* Cutting text into lines and fields, in place. */
#pragma once

/* Lines end with LF, CRLF or CR. NULL after the last. */
char *csv_next_line(char **rest);

/* Fields lose their quotes and outer blanks. If a space is a separator, runs of separators count as one.
 * Empty fields at the end are not counted. */
int csv_split(char *line, const char *separators, const char **fields, int most);
