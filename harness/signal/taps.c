#include "harness/signal/taps.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/csv.h"
#include "harness/base/table.h"
#include "harness/signal/reader.h"

enum { TEXT_BYTES_MAX = 1 << 26 };
static const char GAP[] = ",; \t[](){}\"'";

/* What the numbers so far show of how the text is laid out. */
struct scan {
    struct taps *taps;
    bool is_wrapped;                    /* a bracket or a last comma carries one list from line to line */
    int64_t rows, most_cells;           /* lines with numbers, and the most that one has */
    bool has_bare_comma, has_other_gap; /* between two numbers of a line: a comma alone; no comma */
};

static bool is_unit(char letter)
{
    return letter == 'j' || letter == 'i';
}

/* Reads 1, 2j, 1+2j or 1 + 2i, and returns its end; or NULL. */
static const char *read_number(const char *text, const char *end, float value[2], bool *is_complex)
{
    char *after;
    float first = strtof(text, &after);
    const char *sign = after + strspn(after, " ");
    char *last = after;
    float second = *sign == '+' || *sign == '-' ? strtof(sign + 1, &last) : 0;
    bool is_sum = last > sign + 1 && is_unit(*last), is_imaginary = is_unit(*after);
    value[0] = is_imaginary ? 0 : first;
    value[1] = is_imaginary ? first : !is_sum ? 0 : *sign == '-' ? -second : second;
    const char *rest = is_sum ? last + 1 : after + is_imaginary;
    if (after == text || rest > end || (rest < end && !strchr(GAP, *rest)))
        return NULL;
    *is_complex |= is_sum || is_imaginary;
    return rest;
}

static const char *find(const char *at, const char *end, const char *letters)
{
    while (at < end && !strchr(letters, *at))
        at++;
    return at;
}

static bool read_line(struct scan *scan, const char *at, const char *end, struct error *error)
{
    struct taps *taps = scan->taps;
    scan->is_wrapped |= find(at, end, "[{") < end && find(at, end, "]}") == end;
    for (int64_t cells = 0;; cells++) {
        const char *gap = at;
        while ((at = csv_skip_blanks(at, end)) < end && strchr(GAP, *at))
            at++;
        const char *comma = find(gap, at, ",;");
        bool is_empty_cell = cells == 0 && at == end && end - gap == 2 && text_starts_with(gap, "\"\"");
        if (at == end && !is_empty_cell) {
            scan->is_wrapped |= cells > 2 && comma < end;
            scan->rows += cells > 0;
            scan->most_cells = max_i64(scan->most_cells, cells);
            return true;
        }
        if (is_empty_cell || (comma < at && (cells == 0 || find(comma + 1, at, ",;") < at)))
            return FAIL(error, ERROR_INPUT, "tap %" PRId64 " is missing; give 0 for it", taps->count);
        scan->has_bare_comma |= cells > 0 && *gap == ',' && at == gap + 1;
        scan->has_other_gap |= cells > 0 && find(gap, at, ",") == at;
        if (!grow(&taps->values, (size_t)taps->count, sizeof *taps->values, error))
            return false;
        const char *number = at;
        if (!(at = read_number(number, end, taps->values[taps->count++], &taps->is_complex)))
            return FAIL(error, ERROR_INPUT, "\"%.*s\" is no number; give taps such as 0.5,-0.25 or 1+2j",
                        (int)min_i64(20, find(number + 1, end, GAP) - number), number);
        if (number > gap && number[-1] == '(' && *at == ')' && !is_unit(at[-1]))
            return FAIL(error, ERROR_INPUT,
                        "(%.*s) may be a spreadsheet's negative number; write it with its sign",
                        (int)(at - number), number);
    }
}

static bool pair_up(struct taps *taps, struct error *error)
{
    if (taps->count % 2 != 0)
        return FAIL(error, ERROR_INPUT, "the taps end in a partial sample; check taps=float or taps=complex");
    taps->count /= 2;
    for (int64_t n = 0; n < taps->count; n++) {
        taps->values[n][0] = taps->values[2 * n][0];
        taps->values[n][1] = taps->values[2 * n + 1][0];
    }
    return true;
}

/* Lines of two numbers may be complex taps, numbered taps, or taps with decimal commas. */
static bool settle(const struct scan *scan, enum taps_kind kind, struct error *error)
{
    struct taps *taps = scan->taps;
    bool is_table = scan->rows > 1 && scan->most_cells > 1 && !scan->is_wrapped;
    bool is_paired = kind == TAPS_COMPLEX && !taps->is_complex && scan->most_cells > 1;
    if (scan->has_bare_comma && scan->has_other_gap)
        return FAIL(error, ERROR_INPUT,
                    "its commas may be decimal marks; write 0.5, and separate all taps alike");
    if (is_table && !(is_paired && scan->most_cells == 2 && taps->count == 2 * scan->rows))
        return FAIL(error, ERROR_INPUT,
                    "it has %" PRId64
                    " columns; give one, with decimal points, or say taps=complex for a real "
                    "and an imaginary column",
                    scan->most_cells);
    return !is_paired || pair_up(taps, error);
}

/* A spreadsheet's error is no comment. */
static const char *find_comment(const struct csv_line *line)
{
    const char *mark = find(line->start, line->end, "#%");
    bool is_error = *mark == '#' &&
                    (text_starts_with(mark, "#N/A") || mark[1 + strspn(mark + 1, "ADEFILMNRUV/0")] == '!');
    return is_error ? line->end : mark;
}

/* Words alone. Columns that begin with the imaginary part are not passed over, lest they be swapped. */
static bool is_heading(const char *start, const char *end)
{
    const char *first = start + strspn(start, GAP);
    for (const char *at = first; at < end; at++)
        if (!isalpha((uint8_t)*at) && *at != '_' && !strchr(GAP, *at))
            return false;
    return first < end && strncasecmp(first, "im", 2) != 0 &&
           !read_number(first, end, (float[2]){0}, &(bool){false});
}

bool taps_read_text(struct taps *taps, const char *text, enum taps_kind kind, struct error *error)
{
    struct scan scan = {.taps = taps};
    /* GNU Radio's filter designer saves its settings, and the taps on a line of their own. */
    const char *designed = strstr(text, "\ntaps,");
    designed = text_starts_with(text, "taps,") ? text : designed;
    bool has_lines = !designed && strpbrk(text, "\r\n"), has_heading = false;
    for (struct csv_line line = csv_begin(designed ? strchr(designed, ',') + 1 : text);
         !(designed && scan.rows > 0) && csv_next_line(&line);) {
        const char *end = find_comment(&line), *equals = find(line.start, end, "=");
        const char *start = scan.rows == 0 && equals < end ? equals + 1 : line.start;
        if (has_lines && scan.rows == 0 && !has_heading && is_heading(start, end)) {
            has_heading = true;
        } else if (!read_line(&scan, start, end, error)) {
            if (has_lines)
                error_prefix(error, "line %" PRId64, line.number);
            return false;
        }
    }
    return settle(&scan, kind, error);
}

static bool read_text_file(struct taps *taps, struct signal_reader *reader, enum taps_kind kind,
                           struct error *error)
{
    int64_t size_bytes;
    char *text = allocate(TEXT_BYTES_MAX + 1, 1, error);
    bool ok = text && signal_read_bytes(reader, text, TEXT_BYTES_MAX, &size_bytes, error);
    if (ok) {
        ok = (size_bytes < TEXT_BYTES_MAX ||
              FAIL(error, ERROR_INPUT, "it is over the limit of %s; check that it is the right file",
                   text_bytes(TEXT_BYTES_MAX).text)) &&
             table_check_text(text, (size_t)size_bytes, error) &&
             taps_read_text(taps, text_skip_mark(text), kind, error);
        if (!ok)
            error_prefix(error, "%s", reader->path);
    }
    free(text);
    return ok;
}

static bool read_samples(struct taps *taps, struct signal_reader *reader, enum taps_kind kind, int64_t most,
                         struct error *error)
{
    if (reader->layout.channels > (kind == TAPS_COMPLEX ? 2 : 1))
        return FAIL(error, ERROR_INPUT, "%s has %" PRId64 " channels; give one, or two with taps=complex",
                    reader->path, reader->layout.channels);
    bool is_bare = signal_is_bare(reader);
    taps->is_complex = is_bare && kind != TAPS_UNSAID ? kind == TAPS_COMPLEX : signal_is_complex(reader);
    if (is_bare && reader->file_bytes % (taps->is_complex ? 8 : 4) != 0)
        return FAIL(error, ERROR_INPUT, "the taps end in a partial sample; check taps=float or taps=complex");
    float *values = allocate((size_t)most + 1, sizeof *taps->values, error);
    taps->values = (void *)values;
    if (!values || !signal_give(reader, taps->is_complex ? SIGNAL_COMPLEX : SIGNAL_REAL, error) ||
        !signal_read(reader, values, most + 1, &taps->count, error))
        return false;
    for (int64_t n = taps->count - 1; !taps->is_complex && n >= 0; n--) {
        values[2 * n] = values[n];
        values[2 * n + 1] = 0;
    }
    if (reader->warning[0] && reader->evidence != BY_ENDING) /* taps= outranks an ending */
        text_format(taps->warning, sizeof taps->warning, "%s: %s", reader->path, reader->warning);
    return true;
}

bool taps_read_file(struct taps *taps, const char *path, enum taps_kind kind, int64_t most,
                    struct error *error)
{
    struct signal_reader reader = {.path = path, .channel = SIGNAL_EVERY_CHANNEL};
    bool ok = signal_open(&reader, error) && signal_identify(&reader, error) &&
              (reader.is_text ? read_text_file(taps, &reader, kind, error)
                              : read_samples(taps, &reader, kind, most, error));
    signal_close(&reader);
    return ok;
}
