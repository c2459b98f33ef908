#include "harness/recording/selection.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool read_number(const char **at, int64_t *number)
{
    char *end;
    *at += strspn(*at, " ");
    if (**at < '0' || **at > '9')
        return false;
    *number = strtoll(*at, &end, 10);
    *at = end + strspn(end, " ");
    return true;
}

bool selection_parse(struct selection *selection, const char *text, int64_t available, struct error *error)
{
    *selection = text ? (struct selection){0} : (struct selection){available, 1, {{0, available}}};
    int64_t end = 0;
    for (const char *at = text; at; at = *at ? at + 1 : NULL) {
        int64_t first = 0;
        bool ok = read_number(&at, &first);
        int64_t last = first;
        if (ok && *at == '-') {
            at++;
            ok = read_number(&at, &last);
        }
        if (!ok || (*at && *at != ',') || first < end || last < first)
            return FAIL(error, ERROR_INPUT, "\"%s\" is no ascending list; give one like 0,2,8-15", text);
        if (last >= available)
            return FAIL(error, ERROR_INPUT, "there is no number %" PRId64 "; the recording has 0 to %" PRId64,
                        last, available - 1);
        if (selection->range_count == 0 || first > end) {
            if (selection->range_count == SELECTION_RANGES_MAX)
                return FAIL(error, ERROR_INPUT, "there are over %d ranges; give fewer", SELECTION_RANGES_MAX);
            selection->ranges[selection->range_count++].first = first;
        }
        selection->ranges[selection->range_count - 1].count += last + 1 - first;
        selection->count += last + 1 - first;
        end = last + 1;
    }
    return true;
}

struct selection selection_part(const struct selection *selection, int64_t first, int64_t count)
{
    struct selection part = {.count = count};
    for (int i = 0; i < selection->range_count; i++) {
        struct range range = selection->ranges[i];
        int64_t start = max_i64(first, 0), end = min_i64(first + count, range.count);
        if (start < end)
            part.ranges[part.range_count++] = (struct range){range.first + start, end - start};
        first -= range.count;
    }
    return part;
}

int64_t selection_at(const struct selection *selection, int64_t place)
{
    const struct range *range = selection->ranges;
    for (; place >= range->count; range++)
        place -= range->count;
    return range->first + place;
}
