/* libxengine's public calls for the channeliser. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/device/device.h"
#include "harness/include/xengine.h"
#include "harness/library/calls.h"
#include "harness/library/channeliser.h"
#include "harness/workloads/fengine.h"

struct xengine_channeliser {
    struct channeliser *stream;
    struct fengine_shape shape;
    xengine_receiver *receiver;
    void *context;
    double *visibilities;
    int64_t *clipped;
    struct error failure;
    char warning[256];
};

static bool receive(void *context, const struct integration *integration, struct error *error)
{
    (void)error;
    xengine_channeliser *handle = context;
    const float *gains = channeliser_gains(handle->stream);
    gains_divide_out(&handle->shape, gains, integration->sums, handle->visibilities);
    for (int64_t input = 0; input < handle->shape.antennas; input++)
        handle->clipped[input] = channeliser_clipping(handle->stream)[input].clipped;
    handle->receiver(handle->context,
                     &(xengine_integration){integration->first_spectrum, integration->spectra,
                                            handle->visibilities, integration->sums, integration->valid,
                                            gains, handle->clipped});
    return true;
}

static bool read_option(const char *option, struct values *shape, struct channeliser_settings *settings)
{
    static const char *const dimensions[] = {"taps",       "sample_bits", "complex",    "coding",
                                             "high_first", "bands",       "interleave", "bits"};
    const char *equals = strchr(option, '=');
    char name[VALUE_NAME_BYTES];
    text_copy(name, (size_t)min_i64(equals ? equals - option + 1 : 1, sizeof name), option);
    if (text_equal(name, "db")) {
        settings->db_path = equals + 1;
        return true;
    }
    if (text_equal(name, "integration") && text_to_integer(equals + 1, &settings->integration_spectra))
        return true;
    int64_t number = 0;
    bool is_coding = text_equal(name, "coding");
    if (is_coding && !dimension_read_word(workload_dimension(&fengine_workload, name, &latest), equals + 1,
                                          &number, &latest))
        return false;
    for (size_t i = 0; i < COUNT_OF(dimensions); i++)
        if (text_equal(name, dimensions[i]) && (is_coding || text_to_integer(equals + 1, &number))) {
            values_set(shape, name, number);
            return true;
        }
    return FAIL(&latest, ERROR_INPUT,
                "the option \"%s\" is unknown, or its value is no whole number; give NAME=VALUE", option);
}

static bool start(xengine_channeliser *handle, struct values given, const char *const *options,
                  struct channeliser_settings settings)
{
    struct values shape;
    for (; options && *options; options++)
        if (!read_option(*options, &given, &settings))
            return false;
    if (!workload_complete_shape(&fengine_workload, &given, &shape, &latest))
        return false;
    settings.shape = handle->shape = fengine_shape_of(&shape);
    settings.sink = receive;
    settings.context = handle;
    struct xengine_shape output = fengine_output_shape(&handle->shape);
    return (handle->stream = channeliser_create(&settings, &latest)) &&
           (handle->visibilities =
                allocate((size_t)xengine_output_values(&output), sizeof(double), &latest)) &&
           (handle->clipped = allocate((size_t)output.antennas, sizeof(int64_t), &latest));
}

int xengine_channeliser_create(xengine_channeliser **channeliser, int64_t inputs, int64_t channels,
                               const char *device, const char *const *options, const double *delays,
                               const float *gains, xengine_receiver *receiver, void *context)
{
    if (channeliser)
        *channeliser = NULL;
    if (!channeliser || !receiver)
        return status_of_call(
            FAIL(&latest, ERROR_INPUT, "the handle's address or the receiver is NULL; give both"));
    xengine_channeliser *handle = allocate(1, sizeof *handle, &latest);
    if (!handle)
        return status_of_call(false);
    *handle = (xengine_channeliser){.receiver = receiver, .context = context};
    pthread_mutex_lock(&creation);
    bool ok = start(
        handle,
        (struct values){
            3, {{"antennas", .number = inputs}, {"channels", .number = channels}, {"bits", .number = 8}}},
        options,
        (struct channeliser_settings){
            .device_id = device, .delays = (const struct delay_model *)delays, .gains = gains});
    pthread_mutex_unlock(&creation);
    if (ok)
        *channeliser = handle;
    else
        xengine_channeliser_destroy(handle);
    return status_of_call(ok);
}

void xengine_channeliser_destroy(xengine_channeliser *channeliser)
{
    if (!channeliser)
        return;
    pthread_mutex_lock(&creation);
    channeliser_destroy(channeliser->stream);
    pthread_mutex_unlock(&creation);
    free(channeliser->visibilities);
    free(channeliser->clipped);
    free(channeliser);
}

static bool is_usable(const xengine_channeliser *handle)
{
    if (!handle)
        return FAIL(&latest, ERROR_INPUT, "the handle is NULL; make one with xengine_channeliser_create");
    if (handle->failure.kind != ERROR_NONE)
        latest = handle->failure;
    return handle->failure.kind == ERROR_NONE;
}

/* Work that fails leaves the handle of no more use. */
static int status_of_work(xengine_channeliser *handle, bool ok)
{
    if (!ok)
        handle->failure.kind = ERROR_SYSTEM;
    return status_of_call(is_usable(handle));
}

static bool check_voltages(const struct fengine_shape *shape, const void *voltages, int64_t row_stride_bytes,
                           int64_t count)
{
    if (voltages && device_locate(voltages).kind == PLACE_CARD)
        return FAIL(&latest, ERROR_INPUT, "the voltages are in a card's memory; give host memory");
    double row_bytes = (double)count * (double)fengine_row_sample_bits(shape) / 8;
    return !voltages || fengine_rows(shape) == 1 || (double)row_stride_bytes >= row_bytes ||
           FAIL(&latest, ERROR_INPUT, "rows of %.0f bytes cannot lie %" PRId64 " bytes apart", row_bytes,
                row_stride_bytes);
}

int xengine_channeliser_push(xengine_channeliser *channeliser, const void *voltages, int64_t row_stride_bytes,
                             int64_t count)
{
    if (!is_usable(channeliser) || !channeliser_check_push(channeliser->stream, count, &latest) ||
        !check_voltages(&channeliser->shape, voltages, row_stride_bytes, count))
        return status_of_call(false);
    return status_of_work(channeliser, channeliser_push(channeliser->stream, voltages, row_stride_bytes,
                                                        count, &channeliser->failure));
}

static int flush(xengine_channeliser *handle, bool is_last)
{
    return is_usable(handle)
               ? status_of_work(handle, channeliser_flush(handle->stream, is_last, &handle->failure))
               : status_of_call(false);
}

int xengine_channeliser_flush(xengine_channeliser *channeliser)
{
    return flush(channeliser, false);
}

int xengine_channeliser_finish(xengine_channeliser *channeliser)
{
    return flush(channeliser, true);
}

int xengine_channeliser_allocate(xengine_channeliser *channeliser, int64_t size_bytes, void **memory)
{
    if (!is_usable(channeliser))
        return status_of_call(false);
    if (!memory || size_bytes < 0 || size_bytes > host_memory_bytes())
        return status_of_call(FAIL(&latest, ERROR_INPUT,
                                   "give a place for the address, and a size that the host has, not %" PRId64,
                                   size_bytes));
    *memory = channeliser_allocate(channeliser->stream, size_bytes, &latest);
    return status_of_call(*memory != NULL);
}

const char *xengine_channeliser_describe(const xengine_channeliser *channeliser)
{
    return channeliser ? channeliser_describe(channeliser->stream) : "";
}

const char *xengine_channeliser_warning(xengine_channeliser *channeliser)
{
    return channeliser && gains_warn(&channeliser->shape, channeliser_clipping(channeliser->stream),
                                     channeliser->warning, sizeof channeliser->warning)
               ? channeliser->warning
               : "";
}
