#include "harness/run/crew.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/ranks.h"
#include "harness/base/text.h"

enum { TAG_DEVICES = 500, TAG_REQUEST, TAG_RESULT };

/* Takes the item. */
static bool send_json(int rank, int tag, cJSON *item, struct error *error)
{
    char *text = cJSON_PrintUnformatted(item);
    bool ok = text ? ranks_send(rank, tag, text, strlen(text), error) : FAIL_MEMORY(error);
    free(text);
    cJSON_Delete(item);
    return ok;
}

static cJSON *receive_json(int rank, int tag, struct error *error)
{
    struct message message;
    if (!ranks_receive(rank, tag, &message, error))
        return NULL;
    cJSON *item = cJSON_Parse(message.data);
    free(message.data);
    if (!item)
        FAIL(error, ERROR_SYSTEM,
             "rank %d sent what this program cannot read; start the same one on all ranks", rank);
    return item;
}

static bool find_own_device(const char *id, unsigned backends, struct device_info *info, struct error *error)
{
    if (!device_find(id, backends, info, error))
        return false;
    if (!text_equal(id, "auto") || ranks_self().local_rank == 0)
        return true;
    struct device_info devices[DEVICES_MAX];
    int count = device_list(info->backend, devices, error), kept = 0;
    for (int i = 0; i < count; i++)
        if (devices[i].is_gpu == info->is_gpu)
            devices[kept++] = devices[i];
    if (kept > 0)
        *info = devices[ranks_self().local_rank % kept];
    return true;
}

static bool introduce(const struct lane *lane, int variant_count, struct error *error)
{
    cJSON *object = cJSON_CreateObject(), *devices = cJSON_AddArrayToObject(object, "devices");
    cJSON_AddStringToObject(object, "host", lane->host);
    for (int v = 0; v < variant_count; v++)
        cJSON_AddItemToArray(devices, device_info_to_json(&lane->devices[v]));
    return send_json(0, TAG_DEVICES, object, error);
}

static bool is_same_device(const struct lane *a, const struct lane *b)
{
    const struct device_info *first = a->devices, *second = b->devices;
    return text_equal(a->host, b->host) &&
           (first->bus_id[0] ? text_equal(first->bus_id, second->bus_id) : text_equal(first->id, second->id));
}

static bool meet(struct crew *crew, int rank, int variant_count, struct error *error)
{
    struct lane *lane = &crew->lanes[rank];
    cJSON *object = receive_json(rank, TAG_DEVICES, error);
    if (!object)
        return false;
    text_copy(lane->host, sizeof lane->host, json_text(object, "host"));
    for (int v = 0; v < variant_count; v++)
        device_info_from_json(&lane->devices[v], cJSON_GetArrayItem(json_member(object, "devices"), v));
    cJSON_Delete(object);
    for (struct lane *other = crew->lanes; other < lane; other++)
        if (is_same_device(other, lane))
            other->shares_device = lane->shares_device = true;
    return true;
}

bool crew_gather(struct crew *crew, const struct variant_list *variants, const char *device_id,
                 int compiler_count, struct error *error)
{
    if (!ranks_start(error))
        return false;
    struct ranks self = ranks_self();
    crew->lane_count = self.rank == 0 ? self.count : 1;
    crew->compiler_count = self.rank > 0 ? 0 : (int)min_i64(compiler_count, WORKERS_MAX - 1);
    crew->lanes = allocate((size_t)crew->lane_count, sizeof *crew->lanes, error);
    crew->workers = allocate((size_t)crew->compiler_count + 1, sizeof *crew->workers, error);
    bool ok = crew->lanes && crew->workers;
    if (ok)
        gethostname(crew->lanes->host, sizeof crew->lanes->host - 1);
    for (int v = 0; ok && v < variants->count; v++)
        ok = find_own_device(device_id, variants->items[v]->backends, &crew->lanes->devices[v], error);
    for (int rank = 1; ok && rank < crew->lane_count; rank++)
        ok = meet(crew, rank, variants->count, error);
    return ok && (self.rank == 0 || introduce(crew->lanes, variants->count, error));
}

bool crew_serve(struct crew *crew, struct error *error)
{
    for (;;) {
        cJSON *request = receive_json(0, TAG_REQUEST, error), *record = NULL;
        bool is_last = cJSON_IsNull(request);
        bool ok = request && (is_last || worker_submit(crew->workers, request, crew->timeout_seconds, error));
        cJSON_Delete(request);
        if (!ok || is_last)
            return ok;
        while (ok && !record) {
            workers_wait(crew->workers, 1, INFINITY);
            ok = worker_collect(crew->workers, &record, error);
        }
        if (!ok || !send_json(0, TAG_RESULT, record, error))
            return false;
    }
}

bool crew_submit(struct crew *crew, int lane, const struct request *request, struct error *error)
{
    cJSON *object = request_to_json(request);
    crew->lanes[lane].is_busy = true;
    if (lane > 0)
        return send_json(lane, TAG_REQUEST, object, error);
    bool ok = worker_submit(crew->workers, object, crew->timeout_seconds, error);
    cJSON_Delete(object);
    return ok;
}

bool crew_collect(struct crew *crew, int lane, cJSON **record, struct error *error)
{
    *record = NULL;
    if (lane == 0 && !worker_collect(crew->workers, record, error))
        return false;
    if (lane > 0 && ranks_has_message(lane, TAG_RESULT)) {
        *record = receive_json(lane, TAG_RESULT, error);
        if (!*record)
            return false;
    }
    if (!*record)
        return true;
    crew->lanes[lane].is_busy = false;
    if (crew->lane_count > 1) {
        cJSON_AddNumberToObject(*record, "rank", lane);
        cJSON_AddStringToObject(*record, "host", crew->lanes[lane].host);
    }
    if (crew->lanes[lane].shares_device)
        cJSON_AddTrueToObject(*record, "shared_device");
    return true;
}

void crew_wait(const struct crew *crew)
{
    enum { MESSAGE_POLL_MS = 2 };
    workers_wait(crew->workers, crew->compiler_count + 1, crew->lane_count > 1 ? MESSAGE_POLL_MS : INFINITY);
}

void crew_disband(struct crew *crew)
{
    struct error ignored; /* a failure on any rank ends them all */
    for (int rank = 1; crew->lanes && rank < crew->lane_count; rank++)
        send_json(rank, TAG_REQUEST, cJSON_CreateNull(), &ignored);
    for (int i = crew->compiler_count; crew->workers && i >= 0; i--)
        worker_stop(&crew->workers[i]);
    free(crew->workers);
    free(crew->lanes);
    *crew = (struct crew){0};
}
