/* The public calls that move samples and visibilities. They check the caller's memory, and find out what kind
 * it is. */
#include <inttypes.h>

#include "harness/base/text.h"
#include "harness/library/calls.h"
#include "harness/library/handle.h"

/* What a call does with memory. */
enum way {
    BLOCKING,  /* takes any */
    ON_CARD,   /* blocks, and takes what a card can reach */
    ON_STREAM, /* takes the same */
    IN_QUEUE,  /* takes the host's */
};

static bool is_usable(const xengine *engine)
{
    if (!engine)
        return FAIL(&latest, ERROR_INPUT, "the handle is NULL; make one with xengine_create");
    if (engine->failure.kind != ERROR_NONE)
        latest = engine->failure;
    return engine->failure.kind == ERROR_NONE;
}

/* For work that has been checked: if that fails, the sums are lost. */
static bool survives(xengine *engine, bool ok)
{
    if (!ok) {
        latest.kind = ERROR_SYSTEM;
        engine->failure = latest;
    }
    return ok;
}

static bool has_sums_on_card(const xengine *engine)
{
    return device_describe(accumulator_device(engine->accumulator))->backend == BACKEND_CUDA;
}

static bool check_room(const char *name, int64_t size_bytes, int64_t room_bytes)
{
    return size_bytes <= room_bytes ||
           FAIL(&latest, ERROR_INPUT,
                "the %s need %s bytes, and their allocation has room for %s; check the pointer and the count",
                name, text_count(size_bytes).text, text_count(room_bytes).text);
}

/* The handle's own allocations count as pinned on every back end, and CUDA's only on CUDA. Managed memory
 * counts as the kind that the call is meant for. */
static bool locate(const xengine *engine, const char *name, const void *data, int64_t size_bytes,
                   enum way way, struct memory_place *place, bool *is_own)
{
    int64_t own_bytes = accumulator_room(engine->accumulator, data);
    *is_own = own_bytes > 0;
    *place =
        *is_own ? (struct memory_place){.kind = PLACE_PINNED, .room_bytes = own_bytes} : device_locate(data);
    if (place->kind == PLACE_MANAGED)
        place->kind = way == ON_CARD || way == ON_STREAM ? PLACE_CARD : PLACE_PAGEABLE;
    if (place->kind == PLACE_PINNED && !*is_own && place->room_bytes < size_bytes)
        place->kind = PLACE_PAGEABLE; /* only a part was pinned */
    return place->kind == PLACE_PAGEABLE || check_room(name, size_bytes, place->room_bytes);
}

/* A handle that was free to choose, and is on the host, follows the caller's memory to a card. */
static bool follow(xengine *engine, struct memory_place place, enum way way)
{
    char id[32];
    if (!engine->may_move || place.kind == PLACE_PAGEABLE)
        return true;
    if (place.kind == PLACE_PINNED && way != ON_STREAM)
        return !engine->is_unweighed || engine_move(engine, "auto");
    text_format(id, sizeof id, "cuda:%d", place.card);
    return engine_move(engine, id);
}

static bool span_on_card(const xengine *engine, const char *name, int card, enum way way, struct span *span)
{
    const struct choice *choice = &engine->choice;
    bool is_here = has_sums_on_card(engine) && card == choice->device.index;
    span->kind = is_here ? SPAN_DEVICE : SPAN_REMOTE;
    if (way == IN_QUEUE)
        return FAIL(&latest, ERROR_INPUT,
                    "the %s are on cuda:%d, and the queue takes host memory; use xengine_correlate_async",
                    name, card);
    return is_here || (has_sums_on_card(engine) && way != ON_STREAM) ||
           FAIL(&latest, ERROR_INPUT, "the %s are on cuda:%d, out of the reach of %s on %s", name, card,
                choice->point.variant->name, choice->device.id);
}

static bool find_span(xengine *engine, const char *name, const void *data, int64_t size_bytes, enum way way,
                      struct span *span)
{
    struct memory_place place;
    bool is_own;
    *span = (struct span){(void *)data, SPAN_PAGEABLE};
    if (size_bytes == 0)
        return true;
    if (!locate(engine, name, data, size_bytes, way, &place, &is_own) ||
        !(is_own || follow(engine, place, way)))
        return false;
    enum backend backend = engine->choice.device.backend;
    if (place.kind == PLACE_CARD)
        return span_on_card(engine, name, place.card, way, span);
    if (place.kind == PLACE_PINNED && (is_own || backend == BACKEND_CUDA))
        span->kind = SPAN_PINNED;
    if (way == BLOCKING || way == IN_QUEUE || backend == BACKEND_CPU)
        return true;
    if (!has_sums_on_card(engine))
        return FAIL(&latest, ERROR_INPUT,
                    "%s on %s cannot take device memory or a stream; use xengine_push and xengine_read",
                    engine->choice.point.variant->name, engine->choice.device.id);
    span->kind = SPAN_REMOTE;
    return place.kind == PLACE_PINNED ||
           FAIL(&latest, ERROR_INPUT,
                "the %s are neither in CUDA device memory nor pinned; check the pointer", name);
}

/* `before` spectra are in the same sum already. */
static bool find_samples(xengine *engine, const void *samples, int64_t spectra, int64_t before, enum way way,
                         struct span *span)
{
    int64_t size_bytes, most = xengine_spectra_max(&engine->shape);
    if (spectra < 0 || (!samples && spectra > 0))
        return FAIL(&latest, ERROR_INPUT, "the samples are NULL or their count, %" PRId64 ", is negative",
                    spectra);
    if (spectra > most - before ||
        __builtin_mul_overflow(spectra, xengine_spectrum_bytes(&engine->shape), &size_bytes))
        return FAIL(&latest, ERROR_INPUT,
                    "%s more spectra after %s could overflow the sums, which hold %s; read them sooner%s",
                    text_count(spectra).text, text_count(before).text, text_count(most).text,
                    engine->shape.has_narrow_sums ? ", or use sum_bits=64" : "");
    return find_span(engine, "samples", samples, size_bytes, way, span);
}

int64_t xengine_visibility_bytes(const xengine *engine)
{
    return engine ? xengine_output_bytes(&engine->shape) : 0;
}

static bool find_output(xengine *engine, void *visibilities, int64_t size_bytes, enum way way,
                        struct span *span)
{
    if (!visibilities || size_bytes != xengine_visibility_bytes(engine))
        return FAIL(&latest, ERROR_INPUT, "the visibilities need room for exactly %" PRId64 " bytes",
                    xengine_visibility_bytes(engine));
    return find_span(engine, "visibilities", visibilities, size_bytes, way, span);
}

static int push(xengine *engine, const void *samples, int64_t spectra, enum way way, void *stream)
{
    struct span span;
    return status_of_call(
        is_usable(engine) &&
        find_samples(engine, samples, spectra, accumulator_spectra(engine->accumulator), way, &span) &&
        survives(engine, accumulator_add(engine->accumulator, span, spectra,
                                         way == ON_STREAM ? &stream : NULL, &latest)));
}

int xengine_push(xengine *engine, const void *samples, int64_t spectra)
{
    return push(engine, samples, spectra, BLOCKING, NULL);
}

int xengine_push_device(xengine *engine, const void *samples, int64_t spectra)
{
    return push(engine, samples, spectra, ON_CARD, NULL);
}

int xengine_push_async(xengine *engine, const void *samples, int64_t spectra, void *stream)
{
    return push(engine, samples, spectra, ON_STREAM, stream);
}

static int read_sums(xengine *engine, void *visibilities, int64_t size_bytes, int64_t *spectra, enum way way,
                     void *stream)
{
    struct span span;
    if (!is_usable(engine) || !find_output(engine, visibilities, size_bytes, way, &span))
        return status_of_call(false);
    if (spectra)
        *spectra = accumulator_spectra(engine->accumulator);
    return status_of_call(survives(
        engine, accumulator_read(engine->accumulator, span, way == ON_STREAM ? &stream : NULL, &latest)));
}

int xengine_read(xengine *engine, int64_t *visibilities, int64_t count, int64_t *spectra)
{
    if (!is_usable(engine))
        return status_of_call(false);
    int64_t values = xengine_output_values(&engine->shape);
    if (engine->shape.has_narrow_sums)
        return status_of_call(
            FAIL(&latest, ERROR_INPUT, "these visibilities are int32_t; use xengine_read_bytes"));
    if (!visibilities || count != values)
        return status_of_call(
            FAIL(&latest, ERROR_INPUT, "the visibilities need room for exactly %" PRId64 " values", values));
    return xengine_read_bytes(engine, visibilities, xengine_visibility_bytes(engine), spectra);
}

int xengine_read_bytes(xengine *engine, void *visibilities, int64_t size_bytes, int64_t *spectra)
{
    return read_sums(engine, visibilities, size_bytes, spectra, BLOCKING, NULL);
}

int xengine_read_async(xengine *engine, void *visibilities, int64_t size_bytes, int64_t *spectra,
                       void *stream)
{
    return read_sums(engine, visibilities, size_bytes, spectra, ON_STREAM, stream);
}

static bool check_in_place(const xengine *engine, struct span output)
{
    bool is_on_card = has_sums_on_card(engine);
    int alignment = is_on_card ? ACCUMULATOR_ALIGNMENT : engine->shape.has_narrow_sums ? 4 : 8;
    if (is_on_card && output.kind != SPAN_DEVICE)
        return FAIL(&latest, ERROR_INPUT,
                    "the visibilities are not on %s; use xengine_push_async and xengine_read_async",
                    engine->choice.device.id);
    return (uintptr_t)output.data % (unsigned)alignment == 0 ||
           FAIL(&latest, ERROR_INPUT,
                "the visibilities are not aligned to %d bytes; xengine_read_async takes any address",
                alignment);
}

int xengine_correlate_async(xengine *engine, const void *samples, int64_t spectra, void *visibilities,
                            int64_t size_bytes, void *stream)
{
    struct span input, output;
    /* The output comes first: it may move the handle to a card, which changes what the samples may be. */
    return status_of_call(
        is_usable(engine) && find_output(engine, visibilities, size_bytes, ON_STREAM, &output) &&
        find_samples(engine, samples, spectra, 0, ON_STREAM, &input) && check_in_place(engine, output) &&
        survives(engine,
                 accumulator_correlate(engine->accumulator, input, spectra, visibilities, &stream, &latest)));
}

int xengine_allocate(xengine *engine, int64_t size_bytes, void **memory)
{
    if (memory)
        *memory = NULL;
    if (!is_usable(engine))
        return status_of_call(false);
    if (!memory || size_bytes < 0 || size_bytes > host_memory_bytes())
        return status_of_call(
            FAIL(&latest, ERROR_INPUT, "give an address to fill, and a size that the host's memory holds"));
    return status_of_call(follow(engine, (struct memory_place){.kind = PLACE_PINNED}, BLOCKING) &&
                          (*memory = accumulator_allocate(engine->accumulator, size_bytes, &latest)));
}

int xengine_buffer(xengine *engine, void **samples, int64_t *spectra)
{
    if (!is_usable(engine))
        return status_of_call(false);
    if (!samples || !spectra)
        return status_of_call(
            FAIL(&latest, ERROR_INPUT, "there is no place for the buffer or its size; give both"));
    if (!engine->lent)
        engine->lent = accumulator_allocate(
            engine->accumulator, engine->shape.spectra * xengine_spectrum_bytes(&engine->shape), &latest);
    *samples = engine->lent;
    *spectra = engine->shape.spectra;
    return status_of_call(engine->lent != NULL);
}

int xengine_submit(xengine *engine, const void *samples, int64_t spectra, void *visibilities,
                   int64_t size_bytes)
{
    struct span input, output;
    return status_of_call(is_usable(engine) && find_samples(engine, samples, spectra, 0, IN_QUEUE, &input) &&
                          find_output(engine, visibilities, size_bytes, IN_QUEUE, &output) &&
                          (engine->queue || engine_start_queue(engine)) &&
                          queue_submit(engine->queue, input, spectra, output, &latest));
}

int xengine_wait(xengine *engine, void **visibilities)
{
    void *unwanted;
    return status_of_call(
        is_usable(engine) &&
        (queue_length(engine->queue) > 0 ||
         FAIL(&latest, ERROR_INPUT, "the queue is empty; each wait needs an xengine_submit")) &&
        survives(engine, queue_take(engine->queue, visibilities ? visibilities : &unwanted, &latest)));
}

int64_t xengine_ready(xengine *engine)
{
    return engine ? queue_ready(engine->queue) : 0;
}
