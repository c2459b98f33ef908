#include "harness/measure/profile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/leftovers.h"
#include "harness/device/profiler.h"
#include "harness/store/status.h"

bool profile_is_due(const struct request *request, const cJSON *record)
{
    return request->method.profiles && request->sample_seconds > 0 && status_of(record) == STATUS_OK &&
           !json_member(record, "stopped_early");
}

static cJSON *run_profiled(struct request request, const char *folder, struct error *error)
{
    struct path self, file = path_join(folder, "request.json");
    request.sample_seconds = 0;
    request.checked_launches = 0;
    request.is_under_profiler = true;
    cJSON *object = request_to_json(&request);
    char *text = cJSON_PrintUnformatted(object);
    bool ok = (text || FAIL_MEMORY(error)) && file_write(file.text, text, strlen(text), error) &&
              (realpath("/proc/self/exe", self.text) ||
               FAIL(error, ERROR_SYSTEM, "cannot find this program's file: %s", strerror(errno)));
    free(text);
    cJSON_Delete(object);
    return ok ? profiler_run((char *[]){self.text, "worker", file.text, NULL},
                             request.method.cache == CACHE_WARM, error)
              : NULL;
}

bool profile_add(cJSON *record, const struct request *request, struct error *error)
{
    char folder[PATH_MAX];
    if (!leftover_make_folder(folder, error))
        return false;
    cJSON *counters = run_profiled(*request, folder, error);
    leftover_remove(folder);
    if (counters)
        json_set(record, "counters", counters);
    else
        cJSON_AddStringToObject(record, "counters_missing", error->message);
    return counters || error->kind != ERROR_INPUT;
}
