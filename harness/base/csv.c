#include "harness/base/csv.h"

#include <string.h>

#include "harness/base/text.h"

struct csv_line csv_begin(const char *text)
{
    return (struct csv_line){.next = text_skip_mark(text), .next_number = 1};
}

static void end_line_after(struct csv_line *line, const char *at)
{
    line->end = at + strcspn(at, "\r\n");
    line->next = line->end + (*line->end != '\0') + text_starts_with(line->end, "\r\n");
    line->next_number++;
}

bool csv_next_line(struct csv_line *line)
{
    if (!*line->next)
        return false;
    line->start = line->next;
    line->number = line->next_number;
    end_line_after(line, line->start);
    return true;
}

/* The quote that closes the one at `open`, or NULL. A doubled quote closes nothing. */
static const char *find_closing(const char *open, const char *end)
{
    for (const char *at = open + 1; at < end; at++) {
        if (*at != *open)
            continue;
        if (at + 1 == end || at[1] != *open)
            return at;
        at++;
    }
    return NULL;
}

/* Rows between two stray quotes, such as ditto marks, must not vanish into one cell. */
static bool is_one_cell(const char *open, const char *close)
{
    int numbers = 0;
    for (const char *at = open; at < close; at++)
        numbers += strchr(",;\t", *at) && strchr("-0123456789", at[1 + strspn(at + 1, " ")]);
    return numbers < 2 && strchr(",;\t\r\n", close[1]);
}

bool csv_next_record(struct csv_line *line)
{
    enum { CELL_MAX_BYTES = 4096 };
    if (!csv_next_line(line))
        return false;
    for (const char *at = line->start; (at = memchr(at, '"', (size_t)(line->end - at))); at++) {
        if (at > line->start && !strchr(",;\t", at[-1]))
            continue;
        const char *close = find_closing(at, at + strnlen(at, CELL_MAX_BYTES));
        if (!close || (close > line->end && !is_one_cell(at, close)))
            break;
        while (line->end < close)
            end_line_after(line, line->next);
        at = close;
    }
    return true;
}

static size_t blank_bytes(const char *at, const char *end)
{
    static const char *const wide[] = {"\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"};
    if (at == end || (uint8_t)*at < 0x80)
        return at < end && (*at == ' ' || (*at >= '\t' && *at <= '\r') || *at == '\x1A');
    for (size_t i = 0; i < COUNT_OF(wide); i++)
        if ((size_t)(end - at) >= strlen(wide[i]) && text_starts_with(at, wide[i]))
            return strlen(wide[i]);
    return 0;
}

/* `kept` is a blank that is not to be passed, or 0. */
static const char *skip_blanks_but(const char *at, const char *end, char kept)
{
    for (size_t bytes; (bytes = blank_bytes(at, end)) > 0 && *at != kept;)
        at += bytes;
    return at;
}

const char *csv_skip_blanks(const char *at, const char *end)
{
    return skip_blanks_but(at, end, '\0');
}

static bool ends_cell(const char *at, const char *end, char separator)
{
    if (at == end || !csv_is_spaced(separator))
        return at == end || *at == separator;
    size_t bytes = blank_bytes(at, end);
    return bytes > 0 && (separator == CSV_BLANKS || *at == '\t' || blank_bytes(at + bytes, end) > 0);
}

/* Copies the cell at *at to `out`, and returns the copy's end. */
static char *copy_cell(const char **at, const char *end, char separator, char *out, bool *is_quoted)
{
    const char *from = *at,
               *close = from < end && (*from == '"' || *from == '\'') ? find_closing(from, end) : NULL;
    const char *stop = !close                     ? from
                       : csv_is_spaced(separator) ? close + 1
                                                  : skip_blanks_but(close + 1, end, separator);
    *is_quoted = close && ends_cell(stop, end, separator);
    if (!*is_quoted)
        for (stop = from; !ends_cell(stop, end, separator);)
            stop++;
    *at = stop;
    char quote = *from, *cell_end = out;
    stop = *is_quoted ? close : stop;
    for (from = csv_skip_blanks(from + *is_quoted, stop); from < stop; from++) {
        size_t bytes = blank_bytes(from, stop);
        if (bytes > 0) {
            out = mempcpy(out, *from == '\r' || *from == '\n' ? " " : from, bytes);
            from += bytes - 1;
        } else {
            *out++ = *from;
            cell_end = out;
            from += *is_quoted && *from == quote;
        }
    }
    *cell_end = '\0';
    return cell_end;
}

void csv_split(struct csv_row *row, const char *start, const char *end, char separator)
{
    char *out = row->text;
    bool is_spaced = csv_is_spaced(separator), is_quoted;
    end = start + min_i64(end - start, CSV_LINE_MAX_BYTES);
    row->count = row->written_count = 0;
    for (const char *at = start; row->written_count < CSV_CELLS_MAX; at += !is_spaced) {
        at = is_spaced ? csv_skip_blanks(at, end) : skip_blanks_but(at, end, separator);
        char *cell = row->cells[row->written_count++] = out;
        out = copy_cell(&at, end, separator, out, &is_quoted) + 1;
        row->count = *cell ? row->written_count : row->count;
        row->is_first_quoted = row->written_count == 1 ? is_quoted : row->is_first_quoted;
        if (at == end)
            break;
    }
}

const char *csv_cell(const struct csv_row *row, int column)
{
    return column >= 0 && column < row->count ? row->cells[column] : "";
}

int csv_count(const struct csv_row *row, bool (*is_such)(const char *))
{
    int count = 0;
    for (int i = 0; i < row->count; i++)
        count += is_such(row->cells[i]);
    return count;
}
