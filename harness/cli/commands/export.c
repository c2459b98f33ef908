#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/exchange/writers.h"
#include "harness/store/transfer.h"

static bool write_lines(struct store *store, const struct filter *filter, FILE *stream, struct error *error)
{
    return filter_narrows_series(filter) || filter->pattern
               ? measurements_visit(store, filter, (record_visitor *[]){record_print, NULL}, stream, error)
               : store_export(store, stream, error);
}

/* A format either streams every measurement, or is one document of each point's latest. */
static const struct {
    const char *name;
    bool (*stream)(struct store *store, const struct filter *filter, FILE *stream, struct error *error);
    bool (*write)(const cJSON *records, FILE *stream, struct error *error);
} FORMATS[] = {{"jsonl", .stream = write_lines},
               {"csv", .stream = write_csv},
               {"t4", .write = write_t4},
               {"kernel-tuner", .write = write_kernel_tuner_cache}};

static bool export_log(const struct invocation *invocation, struct error *error)
{
    const char *format = option_text(invocation, "format");
    size_t f = 0;
    while (format && f < COUNT_OF(FORMATS) && !text_equal(FORMATS[f].name, format))
        f++;
    if (f == COUNT_OF(FORMATS))
        return FAIL(error, ERROR_INPUT, "unknown format \"%s\"; use jsonl, csv, t4 or kernel-tuner", format);
    struct filter filter;
    struct store *store = flags_filter(invocation, &filter, error)
                              ? store_open(option_text(invocation, "db"), STORE_READ, error)
                              : NULL;
    cJSON *records = store && FORMATS[f].write ? measurements_latest(store, &filter, error) : NULL;
    bool ok = FORMATS[f].write ? records && FORMATS[f].write(records, stdout, error)
                               : store && FORMATS[f].stream(store, &filter, stdout, error);
    cJSON_Delete(records);
    store_close(store);
    return ok;
}

const struct command export_command = {
    .name = "export",
    .summary = "Print the log as JSON lines, or its measurements as CSV, T4 or a Kernel Tuner cache",
    .options = (const struct option[]){{"format", "NAME", "jsonl (the default), csv, t4 or kernel-tuner", 0},
                                       OPTIONS_OF_SELECTIONS,
                                       OPTION_JSON,
                                       {0}},
    .takes_shape = true,
    .run = export_log,
};
