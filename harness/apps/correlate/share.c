#include "harness/apps/correlate/share.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/catalog/point.h"
#include "harness/workloads/xengine.h"

enum { TAG_HEAD = 400, TAG_VALUES, TAG_GAINS, TAG_REPORT };
enum { STRIPE_BYTES = 32 << 20, MESSAGE_VALUES = 1 << 19, NO_MORE = -1 };

/* It goes before each integration, so that ranks that saw different files are found out. */
struct head {
    int64_t first_spectrum, spectra, antennas, channels;
};

struct share share_of(const struct xengine_shape *whole, int64_t bins, int rank, int rank_count)
{
    int64_t bands = whole->channels / bins, first = bands * rank / rank_count;
    if (bands >= rank_count)
        return (struct share){first * bins, (bands * (rank + 1) / rank_count - first) * bins, {0, 0, 1}};
    int64_t spectra =
        min_i64(STRIPE_BYTES / xengine_spectrum_bytes(whole), whole->spectra / (8 * rank_count));
    return (struct share){0, whole->channels, {max_i64(spectra, 1), rank, rank_count}};
}

bool share_pick_device(const char *variant, char *device_id, size_t size)
{
    static const enum backend backends[] = {BACKEND_CUDA, BACKEND_OPENCL};
    struct device_info devices[DEVICES_MAX];
    struct error ignored;
    const struct variant *named = variant ? variant_find(&xengine_workload, variant, &ignored) : NULL;
    for (size_t i = 0; ranks_self().local_count > 1 && i < COUNT_OF(backends); i++) {
        int count = !named || named->backends & backends[i] ? device_list(backends[i], devices, &ignored) : 0;
        int gpus = 0;
        for (int k = 0; k < count; k++)
            if (devices[k].is_gpu)
                devices[gpus++] = devices[k];
        if (gpus > 0) {
            text_copy(device_id, size, devices[ranks_self().local_rank % gpus].id);
            return gpus > 1;
        }
    }
    return false;
}

int share_threads(void)
{
    int64_t fair = max_i64(1, sysconf(_SC_NPROCESSORS_ONLN) / ranks_self().local_count);
    return getenv("OMP_NUM_THREADS") ? omp_get_max_threads() : (int)min_i64(omp_get_max_threads(), fair);
}

static bool send_values(const int64_t *values, int64_t count, struct error *error)
{
    for (int64_t at = 0; at < count; at += MESSAGE_VALUES)
        if (!ranks_send(0, TAG_VALUES, values + at,
                        (size_t)min_i64(count - at, MESSAGE_VALUES) * sizeof *values, error))
            return false;
    return true;
}

/* Adds rank 0's own values, or those that another sends. */
static bool add_values(struct gather *gather, int rank, const int64_t *own, int64_t *sums, int64_t count,
                       struct error *error)
{
    for (int64_t at = 0; at < count; at += MESSAGE_VALUES) {
        int64_t length = min_i64(count - at, MESSAGE_VALUES);
        const int64_t *values = rank == 0 ? own + at : gather->arrival;
        if (rank > 0 &&
            !ranks_receive_into(rank, TAG_VALUES, gather->arrival, (size_t)length * sizeof *values, error))
            return false;
        for (int64_t i = 0; i < length; i++)
            sums[at + i] += values[i];
    }
    return true;
}

/* A rank has a gain of 0 where it has seen no signal yet. */
static bool merge_gains(struct gather *gather, int rank, struct share share, struct error *error)
{
    struct message message = {.size_bytes =
                                  (size_t)(gather->whole.antennas * share.channels) * sizeof(float)};
    if (rank > 0 && !ranks_receive(rank, TAG_GAINS, &message, error))
        return false;
    const float *gains = rank > 0 ? (const float *)message.data : gather->own_gains;
    for (int64_t at = 0;
         at < min_i64((int64_t)(message.size_bytes / sizeof(float)), gather->whole.antennas * share.channels);
         at++)
        if (gains[at] != 0)
            gather->gains[at / share.channels * gather->whole.channels + share.first_channel +
                          at % share.channels] = gains[at];
    free(message.data);
    return true;
}

static bool expect_head(int rank, const struct head *expected, struct error *error)
{
    struct head head;
    return ranks_receive_into(rank, TAG_HEAD, &head, sizeof head, error) &&
           (memcmp(&head, expected, sizeof head) == 0 ||
            FAIL(error, ERROR_INPUT,
                 "rank %d read another recording; give every rank the same files and options", rank));
}

static bool prepare(struct gather *gather, struct error *error)
{
    size_t values = (size_t)xengine_output_values(&gather->whole),
           baselines = (size_t)xengine_baselines(&gather->whole);
    if (gather->sums) {
        memset(gather->sums, 0, (values + baselines) * sizeof(int64_t));
        return true;
    }
    gather->sums = allocate(values + baselines + MESSAGE_VALUES, sizeof(int64_t), error);
    if (!gather->sums)
        return false;
    gather->valid = gather->sums + values;
    gather->arrival = gather->valid + baselines;
    return true;
}

/* The counts of valid spectra come from the ranks that have the first channel. */
static bool take(void *context, const struct integration *own, struct error *error)
{
    struct gather *gather = context;
    struct ranks ranks = ranks_self();
    struct head head = {own->first_spectrum, own->spectra, gather->whole.antennas, gather->whole.channels};
    int64_t baselines = xengine_baselines(&gather->whole);
    if (ranks.rank > 0) {
        struct share share = share_of(&gather->whole, gather->bins, ranks.rank, ranks.count);
        return ranks_send(0, TAG_HEAD, &head, sizeof head, error) &&
               send_values(own->sums, 2 * share.channels * baselines, error) &&
               (share.first_channel > 0 || send_values(own->valid, baselines, error)) &&
               (!gather->own_gains ||
                ranks_send(0, TAG_GAINS, gather->own_gains,
                           (size_t)(gather->whole.antennas * share.channels) * sizeof(float), error));
    }
    if (!prepare(gather, error))
        return false;
    for (int rank = 0; rank < ranks.count; rank++) {
        struct share share = share_of(&gather->whole, gather->bins, rank, ranks.count);
        if ((rank > 0 && !expect_head(rank, &head, error)) ||
            !add_values(gather, rank, own->sums, gather->sums + 2 * share.first_channel * baselines,
                        2 * share.channels * baselines, error) ||
            (share.first_channel == 0 &&
             !add_values(gather, rank, own->valid, gather->valid, baselines, error)) ||
            (gather->own_gains && !merge_gains(gather, rank, share, error)))
            return false;
    }
    struct integration whole = {own->first_spectrum, own->spectra, gather->sums, gather->valid};
    return gather->next.take(gather->next.context, &whole, error);
}

struct sink gather_sink(struct gather *gather)
{
    return ranks_self().count > 1 ? (struct sink){gather, take} : gather->next;
}

bool gather_finish(const cJSON *report, cJSON *reports, struct error *error)
{
    const struct head last = {.first_spectrum = NO_MORE};
    if (ranks_self().rank > 0) {
        char *text = cJSON_PrintUnformatted(report);
        bool ok = (text || FAIL_MEMORY(error)) && ranks_send(0, TAG_HEAD, &last, sizeof last, error) &&
                  ranks_send(0, TAG_REPORT, text, strlen(text), error);
        free(text);
        return ok;
    }
    cJSON_AddItemToArray(reports, cJSON_Duplicate(report, true));
    for (int rank = 1; rank < ranks_self().count; rank++) {
        struct message message;
        if (!expect_head(rank, &last, error) || !ranks_receive(rank, TAG_REPORT, &message, error))
            return false;
        cJSON_AddItemToArray(reports, cJSON_Parse(message.data));
        free(message.data);
    }
    return true;
}
