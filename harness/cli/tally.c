#include "harness/cli/tally.h"

#include <inttypes.h>

#include "harness/base/text.h"
#include "harness/base/values.h"

struct point_text point_describe(const cJSON *record)
{
    struct values_text params = values_describe_json(json_member(record, "params"));
    struct point_text result;
    text_format(result.text, sizeof result.text, "%s %s%s%s", json_text(record, "variant"),
                values_describe_json(json_member(record, "shape")).text, params.text[0] ? " " : "",
                params.text);
    text_flatten(result.text);
    return result;
}

void tally_add(struct tally *tally, const cJSON *record)
{
    enum status status = status_of(record);
    const char *warning = json_text(record, "warning");
    if (warning[0] && !text_equal(tally->warning, warning)) {
        text_copy(tally->warning, sizeof tally->warning, warning);
        text_printf(stderr, "warning: %s: %s\n", json_text(record, "variant"), warning);
    }
    const char *missing = json_text(record, "counters_missing");
    if (missing[0])
        text_printf(stderr, "warning: no counters for %s: %s\n", point_describe(record).text, missing);
    if (tally->counts[status]++ == 0)
        text_format(tally->first_faults[status], sizeof tally->first_faults[status], "%s: %s",
                    point_describe(record).text, json_text(record, "message"));
}

bool tally_verdict(const struct tally *tally, struct error *error)
{
    static const enum status worst_first[] = {STATUS_WRONG, STATUS_CRASHED, STATUS_TIMEOUT,
                                              STATUS_LAUNCH_FAILED, STATUS_BUILD_FAILED};
    for (size_t i = 0; i < COUNT_OF(worst_first); i++) {
        enum status status = worst_first[i];
        if (tally->counts[status])
            return FAIL(error, status == STATUS_WRONG ? ERROR_WRONG : ERROR_SYSTEM,
                        "%" PRId64 " %s; the first is %s", tally->counts[status], status_name(status),
                        tally->first_faults[status]);
    }
    return tally->counts[STATUS_OK] > 0 ||
           FAIL(error, ERROR_INPUT, "nothing could run: %s", tally->first_faults[STATUS_UNSUPPORTED]);
}
