#include "harness/signal/sigmf.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/json.h"

#define REFUSE(file, item, error, ...) \
    (FAIL(error, ERROR_INPUT, __VA_ARGS__), json_file_blame(file, item, error))

static struct path with_ending(const char *path, const char *ending)
{
    struct path other;
    const char *own = file_ending(path);
    text_format(other.text, sizeof other.text, "%.*s%s", (int)(own - path), path,
                text_is_among(own, ending) ? own : ending);
    return other;
}

struct path sigmf_meta_path(const char *path)
{
    return with_ending(path, "sigmf-meta");
}

/* A member that is missing or null leaves the value as it is. */
static bool read_count(const struct json_file *file, const cJSON *object, const char *key, int64_t least,
                       int64_t most, int64_t *value, struct error *error)
{
    const cJSON *item = json_member(object, key);
    return !item || cJSON_IsNull(item) ||
           (json_to_integer(item, value) && *value >= least && *value <= most) ||
           REFUSE(file, item, error, "%s must be a whole number from %" PRId64 " to %" PRId64, key, least,
                  most);
}

/* Recordings that other programs made may have bytes before and after the samples. */
static bool read_extent(const struct json_file *file, const char *data_path, struct signal_layout *layout,
                        struct error *error)
{
    const cJSON *global = json_member(file->root, "global"), *captures = json_member(file->root, "captures"),
                *capture;
    int64_t trailing_bytes = 0;
    if (captures && !cJSON_IsArray(captures))
        return REFUSE(file, captures, error, "captures must be a list");
    cJSON_ArrayForEach (capture, captures) {
        int64_t header_bytes = 0;
        if (!read_count(file, capture, "core:header_bytes", 0, JSON_MAX_INTEGER, &header_bytes, error))
            return false;
        if (header_bytes > 0 && capture != captures->child)
            return REFUSE(
                file, capture, error,
                "a header lies between two captures; save the samples alone, in a .sigmf-data file");
        layout->start_bytes += header_bytes;
    }
    if (!read_count(file, global, "core:trailing_bytes", 0, JSON_MAX_INTEGER, &trailing_bytes, error))
        return false;
    struct stat status;
    if (layout->start_bytes + trailing_bytes == 0 || stat(data_path, &status) != 0)
        return true;
    layout->data_bytes = status.st_size - layout->start_bytes - trailing_bytes;
    return layout->data_bytes >= 0 ||
           REFUSE(file, global, error,
                  "%s is shorter than core:header_bytes and core:trailing_bytes; check them", data_path);
}

static bool read_global(const struct json_file *file, struct signal_layout *layout, struct error *error)
{
    const cJSON *global = json_member(file->root, "global"), *type = json_member(global, "core:datatype");
    if (!cJSON_IsString(type))
        return REFUSE(file, global ? global : file->root, error,
                      "\"global\" has no core:datatype; give one such as \"cf32_le\" or \"cu8\"");
    if (!signal_format_parse(type->valuestring, &layout->format))
        return REFUSE(file, type, error,
                      "unknown core:datatype \"%s\"; give one such as \"cf32_le\" or \"cu8\"",
                      type->valuestring);
    return read_count(file, global, "core:num_channels", 1, SIGNAL_CHANNELS_MAX, &layout->channels, error);
}

bool sigmf_read(const char *path, struct path *data_path, struct signal_layout *layout, struct error *error)
{
    struct path meta_path = sigmf_meta_path(path);
    struct json_file file;
    *layout = (struct signal_layout){.channels = 1, .data_bytes = SIGNAL_TO_END};
    bool ok = json_file_load(&file, meta_path.text, error) && read_global(&file, layout, error);
    if (ok) {
        const char *dataset = json_text(json_member(file.root, "global"), "core:dataset");
        *data_path = dataset[0] && text_equal(path, meta_path.text)
                         ? path_join(path_folder(path).text, dataset)
                         : with_ending(path, "sigmf-data");
        ok = read_extent(&file, data_path->text, layout, error);
    }
    json_file_destroy(&file);
    return ok;
}
