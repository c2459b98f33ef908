#include "harness/base/csv.h"

#include <stdbool.h>
#include <string.h>

char *csv_next_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    if (!*line)
        return NULL;
    *rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return line;
}

int csv_split(char *line, const char *separators, const char **fields, int most)
{
    int count = 0;
    for (int i = 0; *line && i < most; i++) {
        char *start = line + strspn(line, separators[0] == '\t' ? " " : " \t"), *end = start;
        bool is_quoted = false;
        for (line = start; *line && (is_quoted || !strchr(separators, *line)); line++)
            if (*line != '"' || (is_quoted && line[1] == '"' && line++))
                *end++ = *line;
            else
                is_quoted = !is_quoted;
        line += *line != '\0';
        while (end > start && strchr(" \t", end[-1]))
            end--;
        *end = '\0';
        fields[i] = start + strspn(start, " \t");
        count = *fields[i] ? i + 1 : count;
    }
    return count;
}
