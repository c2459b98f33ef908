#include "harness/run/pool.h"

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

static bool introduce(const struct pool_rank *own, int variant_count, struct error *error)
{
    cJSON *object = cJSON_CreateObject(), *devices = cJSON_AddArrayToObject(object, "devices");
    cJSON_AddStringToObject(object, "host", own->host);
    for (int v = 0; v < variant_count; v++)
        cJSON_AddItemToArray(devices, device_info_to_json(&own->devices[v]));
    return send_json(0, TAG_DEVICES, object, error);
}

static bool is_same_device(const struct pool_rank *a, const struct pool_rank *b)
{
    const struct device_info *first = a->devices, *second = b->devices;
    return text_equal(a->host, b->host) &&
           (first->bus_id[0] ? text_equal(first->bus_id, second->bus_id) : text_equal(first->id, second->id));
}

static bool meet(struct pool *pool, int rank, int variant_count, struct error *error)
{
    struct pool_rank *met = &pool->ranks[rank];
    cJSON *object = receive_json(rank, TAG_DEVICES, error);
    if (!object)
        return false;
    text_copy(met->host, sizeof met->host, json_text(object, "host"));
    for (int v = 0; v < variant_count; v++)
        device_info_from_json(&met->devices[v], cJSON_GetArrayItem(json_member(object, "devices"), v));
    cJSON_Delete(object);
    for (struct pool_rank *other = pool->ranks; other < met; other++)
        if (is_same_device(other, met))
            other->shares_device = met->shares_device = true;
    return true;
}

bool pool_start(struct pool *pool, const struct variant_list *variants, const char *device_id,
                int compiler_count, struct error *error)
{
    if (!ranks_start(error))
        return false;
    struct ranks self = ranks_self();
    pool->rank_count = self.rank == 0 ? self.count : 1;
    pool->compiler_count = self.rank > 0 ? 0 : (int)min_i64(compiler_count, WORKERS_MAX - 1);
    pool->ranks = allocate((size_t)pool->rank_count, sizeof *pool->ranks, error);
    pool->workers = allocate((size_t)pool->compiler_count + 1, sizeof *pool->workers, error);
    bool ok = pool->ranks && pool->workers;
    if (ok)
        gethostname(pool->ranks->host, sizeof pool->ranks->host - 1);
    for (int v = 0; ok && v < variants->count; v++)
        ok = find_own_device(device_id, variants->items[v]->backends, &pool->ranks->devices[v], error);
    for (int rank = 1; ok && rank < pool->rank_count; rank++)
        ok = meet(pool, rank, variants->count, error);
    return ok && (self.rank == 0 || introduce(pool->ranks, variants->count, error));
}

bool pool_serve(struct pool *pool, struct error *error)
{
    for (;;) {
        cJSON *request = receive_json(0, TAG_REQUEST, error), *record = NULL;
        bool is_last = cJSON_IsNull(request);
        bool ok = request && (is_last || worker_submit(pool->workers, request, pool->timeout_seconds, error));
        cJSON_Delete(request);
        if (!ok || is_last)
            return ok;
        while (ok && !record) {
            workers_wait(pool->workers, 1, INFINITY);
            ok = worker_collect(pool->workers, &record, error);
        }
        if (!ok || !send_json(0, TAG_RESULT, record, error))
            return false;
    }
}

bool pool_submit(struct pool *pool, int rank, const struct request *request, struct error *error)
{
    cJSON *object = request_to_json(request);
    pool->ranks[rank].is_busy = true;
    if (rank > 0)
        return send_json(rank, TAG_REQUEST, object, error);
    bool ok = worker_submit(pool->workers, object, pool->timeout_seconds, error);
    cJSON_Delete(object);
    return ok;
}

bool pool_collect(struct pool *pool, int rank, cJSON **record, struct error *error)
{
    *record = NULL;
    if (rank == 0 && !worker_collect(pool->workers, record, error))
        return false;
    if (rank > 0 && ranks_has_message(rank, TAG_RESULT)) {
        *record = receive_json(rank, TAG_RESULT, error);
        if (!*record)
            return false;
    }
    if (!*record)
        return true;
    pool->ranks[rank].is_busy = false;
    if (pool->rank_count > 1) {
        cJSON_AddNumberToObject(*record, "rank", rank);
        cJSON_AddStringToObject(*record, "host", pool->ranks[rank].host);
    }
    if (pool->ranks[rank].shares_device)
        cJSON_AddTrueToObject(*record, "shared_device");
    return true;
}

void pool_wait(const struct pool *pool)
{
    enum { MESSAGE_POLL_MS = 2 };
    workers_wait(pool->workers, pool->compiler_count + 1, pool->rank_count > 1 ? MESSAGE_POLL_MS : INFINITY);
}

void pool_stop(struct pool *pool)
{
    struct error ignored; /* a failure on any rank ends them all */
    for (int rank = 1; pool->ranks && rank < pool->rank_count; rank++)
        send_json(rank, TAG_REQUEST, cJSON_CreateNull(), &ignored);
    for (int i = pool->compiler_count; pool->workers && i >= 0; i--)
        worker_stop(&pool->workers[i]);
    free(pool->workers);
    free(pool->ranks);
    *pool = (struct pool){0};
}
