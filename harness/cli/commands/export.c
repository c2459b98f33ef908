#include "harness/base/text.h"
#include "harness/cli/selecting.h"
#include "harness/exchange/writers.h"
#include "harness/store/transfer.h"

static bool write_lines(const cJSON *records, FILE *stream, struct error *error)
{
    const cJSON *record;
    cJSON_ArrayForEach (record, records)
        if (!json_print_line(stream, record, error))
            return false;
    return true;
}

static const struct {
    const char *name;
    cJSON *(*select)(const struct selection *selection, struct error *error);
    bool (*write)(const cJSON *records, FILE *stream, struct error *error);
} FORMATS[] = {{"jsonl", selection_all, write_lines},
               {"csv", selection_all, write_csv},
               {"t4", selection_latest, write_t4},
               {"kernel-tuner", selection_latest, write_kernel_tuner_cache}};

static bool export_whole_log(const char *db_path, struct error *error)
{
    struct store *store = store_open(db_path, STORE_READ, error);
    bool ok = store && store_export(store, stdout, error);
    store_close(store);
    return ok;
}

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
    if (f == 0 && !selection_is_partial(&selection))
        return export_whole_log(selection.db_path, error);
    cJSON *records = FORMATS[f].select(&selection, error);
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
