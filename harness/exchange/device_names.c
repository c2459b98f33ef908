#include "harness/exchange/device_names.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/exchange/recorded.h"
#include "harness/store/latest.h"

static const char *last_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* "... of results", "... of a100/results", "... of a100/results (2)", and so on. */
static struct device_label candidate(const char *path, const cJSON *first, int number)
{
    struct device_label name;
    struct path whole;
    const char *stem = json_text(first, "device") + strlen(UNNAMED_DEVICE);
    struct path folder =
        number > 0 && realpath(path, whole.text) ? path_folder(whole.text) : (struct path){""};
    if (text_ends_with(folder.text, "/"))
        folder.text[strlen(folder.text) - 1] = '\0';
    text_format(name.text, sizeof name.text, UNNAMED_DEVICE "%.60s%s%.100s", last_name(folder.text),
                folder.text[0] ? "/" : "", stem);
    if (number > 1 || (number == 1 && !folder.text[0]))
        text_append(name.text, sizeof name.text, " (%d)", number + !folder.text[0]);
    return name;
}

static bool has_namesake(const struct device_namer *namer, const char *path)
{
    for (int i = 0; i < namer->path_count; i++)
        if (text_equal(last_name(namer->paths[i]), last_name(path)) && !file_is_same(namer->paths[i], path))
            return true;
    return false;
}

bool device_name_choose(struct device_namer *namer, const char *path, const cJSON *first,
                        struct device_label *name, struct error *error)
{
    if (!measurement_device_like(namer->store, first, UNNAMED_DEVICE, name, error))
        return false;
    for (int number = has_namesake(namer, path); !name->text[0]; number++) {
        struct device_label tried = candidate(path, first, number);
        const char *holder = json_text(namer->given, tried.text);
        bool is_logged;
        if (!measurements_have_device(namer->store, tried.text, &is_logged, error))
            return false;
        if (holder[0] ? file_is_same(holder, path) : !is_logged)
            *name = tried;
    }
    namer->given = namer->given ? namer->given : cJSON_CreateObject();
    json_set(namer->given, name->text, cJSON_CreateString(path));
    return namer->given || FAIL_MEMORY(error);
}
