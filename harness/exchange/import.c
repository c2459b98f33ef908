/* Other tuners' files become temporary files of JSON lines, so that all files go in as one transaction. */
#include "harness/exchange/import.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/exchange/device_names.h"
#include "harness/exchange/recorded.h"

struct stand_in {
    FILE *file;
    char path[32];
};

static bool fail_to_write(struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "cannot write a temporary file: %s; free some space in /tmp",
                strerror(errno));
}

static bool open_stand_in(struct stand_in *stand_in, struct error *error)
{
    stand_in->file = tmpfile();
    if (!stand_in->file)
        return fail_to_write(error);
    text_format(stand_in->path, sizeof stand_in->path, "/proc/self/fd/%d", fileno(stand_in->file));
    return true;
}

struct conversion {
    struct device_namer *namer;
    const char *path;
    FILE *lines;
    struct device_label device; /* chosen at the first record that lacks one */
};

static bool write_line(cJSON *record, void *context, struct error *error)
{
    struct conversion *conversion = context;
    if (text_starts_with(json_text(record, "device"), UNNAMED_DEVICE) && !json_member(record, "uid")) {
        if (!conversion->device.text[0] &&
            !device_name_choose(conversion->namer, conversion->path, record, &conversion->device, error))
            return false;
        cJSON_ReplaceItemInObjectCaseSensitive(record, "device", cJSON_CreateString(conversion->device.text));
    }
    return json_print_line(conversion->lines, record, error);
}

/* A pipe can be read only once, so it is copied before it is recognised. */
static bool copy_pipe(const char *path, struct stand_in *copy, struct error *error)
{
    char piece[1 << 16];
    FILE *pipe = file_open(path, error);
    bool ok = pipe && open_stand_in(copy, error);
    for (size_t count; ok && (count = fread(piece, 1, sizeof piece, pipe)) > 0;)
        fwrite(piece, 1, count, copy->file);
    ok = ok && (!ferror(pipe) || FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", path, strerror(errno))) &&
         ((fflush(copy->file) == 0 && !ferror(copy->file)) || fail_to_write(error));
    file_close(pipe);
    return ok;
}

static bool prepare(struct device_namer *namer, const char *path, struct stand_in *stand_in,
                    struct error *error)
{
    struct stat status;
    struct stand_in copy = {0};
    bool is_pipe = text_equal(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
    bool ok = !is_pipe || copy_pipe(path, &copy, error);
    if (ok && !recorded_recognise(is_pipe ? copy.path : path)) {
        *stand_in = copy;
        return true;
    }
    ok = ok && open_stand_in(stand_in, error) &&
         recorded_read(is_pipe ? copy.path : path, path, write_line,
                       &(struct conversion){namer, path, stand_in->file, {""}}, error);
    file_close(copy.file);
    return ok;
}

static void name_original(struct error *error, const struct stand_in *stand_in, const char *original)
{
    size_t length = strlen(stand_in->path);
    if (stand_in->file && text_starts_with(error->message, stand_in->path) &&
        strchr(": ", error->message[length]))
        FAIL(error, error->kind, "%s%s", original, error->message + length);
}

bool import_files(struct store *store, const char *const *paths, int path_count, struct import_counts *counts,
                  struct error *error)
{
    struct stand_in *stand_ins = allocate((size_t)path_count, sizeof *stand_ins, error);
    const char **readable = allocate((size_t)path_count, sizeof *readable, error);
    struct device_namer namer = {store, paths, path_count, NULL};
    bool ok = stand_ins && readable;
    for (int i = 0; ok && i < path_count; i++) {
        ok = prepare(&namer, paths[i], &stand_ins[i], error);
        readable[i] = stand_ins[i].file ? stand_ins[i].path : paths[i];
    }
    ok = ok && store_import(store, readable, path_count, counts, error);
    for (int i = 0; stand_ins && i < path_count; i++) {
        if (!ok)
            name_original(error, &stand_ins[i], paths[i]);
        file_close(stand_ins[i].file);
    }
    cJSON_Delete(namer.given);
    free(readable);
    free(stand_ins);
    return ok;
}
