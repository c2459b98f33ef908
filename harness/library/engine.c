#include "harness/library/engine.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/library/calls.h"
#include "harness/library/handle.h"
#include "harness/workloads/xengine.h"

enum { HOST_BLOCK_BYTES = 2 << 20, DEVICE_BLOCK_BYTES = 8 << 20, BLOCK_MAX_BYTES = 512 << 20 };
enum { INPUT_TO_OUTPUT = 16, SPECTRA_MULTIPLE = 128 };

/* The queue's threads. With two on a card, the link idles whenever both finish together. On the host, few
 * cores share an integration, so that starting and joining them is a small part of it. */
enum { CARD_THREADS = 3, HOST_THREAD_CORES = 4 };

bool engine_check(int status, struct error *error)
{
    if (status != XENGINE_OK)
        *error = latest;
    return status == XENGINE_OK;
}

const char *xengine_describe(const xengine *engine)
{
    return engine ? engine->description : "";
}

int64_t engine_block_spectra(const struct xengine_shape *shape, bool is_on_host)
{
    int64_t output_bytes = xengine_output_values(shape) * (int64_t)sizeof(int64_t);
    int64_t block_bytes = max_i64(is_on_host ? HOST_BLOCK_BYTES : DEVICE_BLOCK_BYTES,
                                  INPUT_TO_OUTPUT * min_i64(output_bytes, BLOCK_MAX_BYTES / INPUT_TO_OUTPUT));
    int64_t spectra = max_i64(1, block_bytes / xengine_spectrum_bytes(shape));
    return spectra < SPECTRA_MULTIPLE ? spectra : spectra / SPECTRA_MULTIPLE * SPECTRA_MULTIPLE;
}

static void take_choice(xengine *engine, const struct choice *choice)
{
    engine->choice = *choice;
    engine->shape = xengine_shape_of(&choice->point.shape);
    text_format(engine->description, sizeof engine->description, "%s%s%s on %s, %s",
                choice->point.variant->name, choice->point.params.count ? " " : "",
                values_describe(&choice->point.params).text, choice->device.id, choice->device.name);
}

static bool start(xengine *engine, const struct choice *choice, struct error *error)
{
    take_choice(engine, choice);
    engine->accumulator = accumulator_create(choice, engine->is_cut, error);
    return engine->accumulator != NULL;
}

xengine *engine_create_chosen(const struct choice *choice, struct error *error)
{
    xengine *engine = allocate(1, sizeof *engine, error);
    if (!engine)
        return NULL;
    engine->is_cut = true;
    pthread_mutex_lock(&creation);
    bool ok = start(engine, choice, error);
    pthread_mutex_unlock(&creation);
    ok = ok && engine_check(xengine_buffer(engine, &(void *){NULL}, &(int64_t){0}), error);
    if (!ok)
        xengine_destroy(engine);
    return ok ? engine : NULL;
}

static bool keep_text(char **kept, const char *text)
{
    free(*kept);
    *kept = strdup(text);
    return *kept || FAIL_MEMORY(&latest);
}

static bool read_option(xengine *engine, const char *option, struct values *shape)
{
    char name[VALUE_NAME_BYTES];
    const char *equals = strchr(option, '=');
    int64_t number;
    if (!equals)
        return FAIL(&latest, ERROR_INPUT, "the option \"%s\" has no value; give NAME=VALUE", option);
    text_copy(name, (size_t)min_i64(equals - option + 1, sizeof name), option);
    if (text_equal(name, "variant") || text_equal(name, "db"))
        return keep_text(text_equal(name, "db") ? &engine->db_path : &engine->variant, equals + 1);
    const struct dimension *dimension = workload_dimension(&xengine_workload, name, &(struct error){0});
    bool is_word = dimension && dimension->words;
    if (is_word && !dimension_read_word(dimension, equals + 1, &number, &latest))
        return false;
    if (!is_word && (!text_to_integer(equals + 1, &number) || engine->request.params.count == VALUES_MAX))
        return FAIL(&latest, ERROR_INPUT, "the option \"%s\" is unknown, or its value is no whole number",
                    option);
    bool is_size = text_equal(name, "spectra") || (dimension && dimension->is_distinct);
    values_set(is_size ? shape : &engine->request.params, name, number);
    return true;
}

static bool read_request(xengine *engine, struct values given, const char *const *options)
{
    struct choice_request *request = &engine->request;
    struct footprint footprint;
    for (; options && *options; options++)
        if (!read_option(engine, *options, &given))
            return false;
    engine->is_cut = values_find(&given, "spectra");
    if (!engine->is_cut)
        values_set(&given, "spectra", 1);
    if (!workload_complete_shape(&xengine_workload, &given, &request->shape, &latest) ||
        !xengine_workload.measure(&request->shape, &footprint, &latest))
        return false;
    struct xengine_shape shape = xengine_shape_of(&request->shape);
    if (!engine->is_cut)
        values_set(&request->shape, "spectra",
                   min_i64(engine_block_spectra(&shape, false), xengine_spectra_max(&shape)));
    request->workload = &xengine_workload;
    request->variant = engine->variant;
    request->db_path = engine->db_path;
    request->is_resident = true;
    return true;
}

static bool choose_on(struct choice_request request, const char *device_id, struct choice *choice)
{
    request.device_id = device_id;
    return choose_point(&request, choice, &latest);
}

static bool choose_and_start(xengine *engine, const char *device_id)
{
    struct choice choice;
    bool is_open = choice_is_automatic(device_id) && choice_is_automatic(engine->variant);
    engine->is_unweighed = is_open && engine->request.params.count == 0 &&
                           values_get(&engine->request.shape, "antennas") <= ENGINE_HOST_INPUTS_MAX;
    if (!choose_on(engine->request, engine->is_unweighed ? "cpu" : device_id, &choice))
        return false;
    engine->may_move = is_open && choice.device.backend == BACKEND_CPU;
    return start(engine, &choice, &latest);
}

int xengine_create(xengine **engine, int64_t inputs, int64_t channels, int bits, const char *device,
                   const char *const *options)
{
    if (!engine)
        return status_of_call(
            FAIL(&latest, ERROR_INPUT, "there is no place for the handle; give its address"));
    struct values shape = {3,
                           {{"antennas", inputs, NULL}, {"channels", channels, NULL}, {"bits", bits, NULL}}};
    *engine = allocate(1, sizeof **engine, &latest);
    pthread_mutex_lock(&creation);
    bool ok = *engine && read_request(*engine, shape, options) && choose_and_start(*engine, device);
    pthread_mutex_unlock(&creation);
    if (!ok) {
        xengine_destroy(*engine);
        *engine = NULL;
    }
    return status_of_call(ok);
}

void xengine_destroy(xengine *engine)
{
    if (!engine)
        return;
    queue_destroy(engine->queue);
    pthread_mutex_lock(&creation);
    accumulator_destroy(engine->accumulator);
    pthread_mutex_unlock(&creation);
    free(engine->variant);
    free(engine->db_path);
    free(engine);
}

bool engine_move(xengine *engine, const char *device_id)
{
    struct choice choice;
    struct accumulator *host = engine->accumulator, *card = NULL;
    pthread_mutex_lock(&creation);
    bool ok = choose_on(engine->request, device_id, &choice) &&
              (choice.device.backend == BACKEND_CPU ||
               (card = accumulator_create(&choice, engine->is_cut, &latest)));
    pthread_mutex_unlock(&creation);
    engine->is_unweighed = false;
    if (!card)
        return ok;
    take_choice(engine, &choice);
    engine->accumulator = card;
    engine->may_move = false;
    engine->lent = NULL;
    if (accumulator_take_over(card, host, &latest))
        return true;
    engine->failure = latest;
    return false;
}

/* The queue shares out whole integrations, which costs less than sharing each one. So "hybrid" becomes the
 * best variant on its card, and "cpu" with the parameters that it has of that. */
static bool part_hybrid(const xengine *engine, struct queue_part *card, struct queue_part *host)
{
    struct choice_request request = engine->request;
    request.variant = NULL;
    request.params.count = 0;
    pthread_mutex_lock(&creation);
    bool ok = choose_on(request, engine->choice.device.id, &card->choice) &&
              choose_on(request, "cpu", &host->choice);
    pthread_mutex_unlock(&creation);
    struct values *params = &host->choice.point.params;
    for (int i = 0; ok && i < engine->request.params.count; i++) {
        const struct value *given = &engine->request.params.items[i];
        if (values_find(params, given->name))
            values_set(params, given->name, given->number);
    }
    values_set(params, "threads", 0);
    int64_t given_cores = values_get(&engine->choice.point.params, "threads");
    host->cores = (int)max_i64(1, (given_cores ? given_cores : card->cores) - CARD_THREADS -
                                      1); /* one is the caller's */
    host->thread_count = (int)divide_up(host->cores, HOST_THREAD_CORES);
    card->cores = CARD_THREADS;
    return ok;
}

bool engine_start_queue(xengine *engine)
{
    bool is_hybrid = text_equal(engine->choice.point.variant->name, "hybrid");
    struct queue_part parts[2] = {{engine->choice,
                                   engine->choice.device.backend == BACKEND_CPU ? 1 : CARD_THREADS,
                                   omp_get_max_threads()}};
    if (is_hybrid && !part_hybrid(engine, &parts[0], &parts[1]))
        return false;
    engine->queue = queue_create(parts, 1 + is_hybrid, engine->is_cut, &latest);
    return engine->queue != NULL;
}
