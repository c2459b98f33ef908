#include "harness/base/text.h"
#include "harness/cli/selecting.h"
#include "harness/exchange/writers.h"
#include "harness/store/transfer.h"

static bool write_lines(const struct selection *selection, FILE *stream, struct error *error)
{
    if (selection_is_partial(selection))
        return selection_visit(selection, (record_visitor *[]){record_print, NULL}, stream, error);
    struct store *store = store_open(selection->db_path, STORE_READ, error);
    bool ok = store && store_export(store, stream, error);
    store_close(store);
    return ok;
}

/* A format either streams every measurement, or is one document of each point's latest. */
static const struct {
    const char *name;
    bool (*stream)(const struct selection *selection, FILE *stream, struct error *error);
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
    struct selection selection;
    struct device_info device;
    if (!selection_from_options(invocation, &selection, &device, error))
        return false;
    if (FORMATS[f].stream)
        return FORMATS[f].stream(&selection, stdout, error);
    cJSON *records = selection_latest(&selection, error);
    bool ok = records && FORMATS[f].write(records, stdout, error);
    cJSON_Delete(records);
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
