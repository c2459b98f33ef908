#include "harness/apps/correlate/uvh5.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/apps/correlate/hdf5_file.h"
#include "harness/base/embedded.h"
#include "harness/recording/calendar.h"

enum { SLAB_ELEMENTS = 1 << 18, SLAB_ROWS = 1 << 13, PRODUCTS_MAX = 4 };
static const double UNIX_EPOCH_JD = 2440587.5;

/* The polarisations of the two antennas in each product: xx, yy, xy and yx. */
static const int FIRST_OF[PRODUCTS_MAX] = {0, 1, 0, 1}, SECOND_OF[PRODUCTS_MAX] = {0, 1, 1, 0};

/* Rows, one for each pair of antennas, collect in a slab before they are written. */
struct slab {
    int64_t rows, capacity;
    int32_t first_antenna[SLAB_ROWS], second_antenna[SLAB_ROWS];
    double uvw_m[3 * SLAB_ROWS], time_jd[SLAB_ROWS], duration_s[SLAB_ROWS], *values;
    int64_t valid[PRODUCTS_MAX * SLAB_ROWS];
    float *fractions;
    bool *flags;
};

struct uvh5 {
    struct observation *observation;
    struct hdf5_file *file;
    int64_t products, integrations;
    double time_jd;
    struct slab slab;
};

static void put_integer(struct hdf5_file *file, const char *name, int64_t value)
{
    hdf5_put(file, name, HDF5_INT64, HDF5_SCALAR, &value);
}

static void put_text(struct hdf5_file *file, const char *name, const char *text)
{
    hdf5_put_texts(file, name, HDF5_SCALAR, strlen(text), text);
}

static bool put_telescope(struct hdf5_file *file, const struct array *array, struct error *error)
{
    int64_t count = (int64_t)array->count;
    char *names = allocate(array->count, ARRAY_NAME_BYTES, error);
    int64_t *numbers = allocate(array->count, sizeof *numbers, error);
    double *positions_m = allocate(array->count, 3 * sizeof *positions_m, error);
    bool ok = names && numbers && positions_m;
    for (int64_t i = 0; ok && i < count; i++) {
        text_copy(names + i * ARRAY_NAME_BYTES, ARRAY_NAME_BYTES, array->antennas[i].name);
        numbers[i] = array->antennas[i].number;
        earth_from_local(array->site, array->antennas[i].offset_m, positions_m + 3 * i);
    }
    if (ok) {
        put_text(file, "Header/telescope_name", array->telescope);
        put_text(file, "Header/instrument", array->telescope);
        put_text(file, "Header/telescope_frame", "itrs");
        hdf5_put(file, "Header/latitude", HDF5_DOUBLE, HDF5_SCALAR, &array->site.latitude_deg);
        hdf5_put(file, "Header/longitude", HDF5_DOUBLE, HDF5_SCALAR, &array->site.longitude_deg);
        hdf5_put(file, "Header/altitude", HDF5_DOUBLE, HDF5_SCALAR, &array->site.altitude_m);
        put_integer(file, "Header/Nants_telescope", count);
        hdf5_put_texts(file, "Header/antenna_names", HDF5_SHAPE(count), ARRAY_NAME_BYTES, names);
        hdf5_put(file, "Header/antenna_numbers", HDF5_INT64, HDF5_SHAPE(count), numbers);
        hdf5_put(file, "Header/antenna_positions", HDF5_DOUBLE, HDF5_SHAPE(count, 3), positions_m);
    }
    free(names);
    free(numbers);
    free(positions_m);
    return ok;
}

static bool put_band(struct hdf5_file *file, const struct observation *observation, struct error *error)
{
    int64_t channels = observation_channels(observation);
    double *values = allocate((size_t)channels, sizeof *values, error);
    if (!values)
        return false;
    put_integer(file, "Header/Nfreqs", channels);
    put_integer(file, "Header/Nspws", 1);
    hdf5_put(file, "Header/flex_spw", HDF5_BOOL, HDF5_SCALAR, &(bool){false});
    hdf5_put(file, "Header/spw_array", HDF5_INT64, HDF5_SHAPE(1), values);
    hdf5_put(file, "Header/flex_spw_id_array", HDF5_INT64, HDF5_SHAPE(channels), values);
    for (int64_t i = 0; i < channels; i++)
        values[i] = observation_frequency_hz(observation, i);
    hdf5_put(file, "Header/freq_array", HDF5_DOUBLE, HDF5_SHAPE(channels), values);
    for (int64_t i = 0; i < channels; i++)
        values[i] = observation_width_hz(observation);
    hdf5_put(file, "Header/channel_width", HDF5_DOUBLE, HDF5_SHAPE(channels), values);
    free(values);
    return true;
}

/* pyuvdata pairs uvw = position(ant2) - position(ant1) with conj(ant1) ant2, of voltages whose phase advances
 * with time. That is the conjugate of our sums, unless the voltages are conjugated themselves, as a lower
 * sideband's are. */
static bool conjugates(const struct observation *observation)
{
    return (observation->description.channel_hz > 0) != observation->is_conjugated;
}

static void put_convention(struct hdf5_file *file, const struct observation *observation)
{
    const char *product = conjugates(observation) ? "conj(ant1) * ant2" : "ant1 * conj(ant2)";
    const char *sideband = observation->description.channel_hz > 0 ? "upper" : "lower";
    char history[sizeof observation->assumed + 512];
    text_format(history, sizeof history,
                "Correlated by harness%s%.12s. Visibilities are %s over spectra of %s of the recorded "
                "voltages (%s sideband%s), "
                "which goes with uvw = ant2 - ant1, and nsamples is the valid fraction.",
                build_git_commit[0] ? " " : "", build_git_commit, observation->is_averaged ? "means" : "sums",
                product, sideband, observation->is_conjugated ? ", --conjugate" : "");
    if (observation->description.feeds != FEEDS_CIRCULAR)
        text_append(history, sizeof history, " The x feeds are taken to point %s (--x-feed).",
                    observation->is_x_north ? "north" : "east");
    if (observation->assumed[0])
        text_append(history, sizeof history, " Assumed: %s.", observation->assumed);
    put_text(file, "Header/history", history);
    put_text(file, "Header/extra_keywords/PRODUCT", product);
    put_text(file, "Header/extra_keywords/SIDEBAND", sideband);
}

static void put_rest(const struct uvh5 *uvh5)
{
    const struct observation *observation = uvh5->observation;
    const struct description *description = &observation->description;
    struct hdf5_file *file = uvh5->file;
    int64_t codes[PRODUCTS_MAX];
    for (int k = 0; k < PRODUCTS_MAX; k++)
        codes[k] = (description->feeds == FEEDS_CIRCULAR ? -1 : -5) - observation->first_polarisation - k;
    put_integer(file, "Header/Npols", uvh5->products);
    hdf5_put(file, "Header/polarization_array", HDF5_INT64, HDF5_SHAPE(uvh5->products), codes);
    put_integer(file, "Header/Nants_data", observation->antennas);
    put_integer(file, "Header/Nbls", observation->antennas * (observation->antennas + 1) / 2);
    put_text(file, "Header/version", "1.0");
    put_text(file, "Header/phase_type", "drift");
    put_text(file, "Header/object_name", description->source[0] ? description->source : "zenith");
    put_text(file, "Header/vis_units", "uncalib");
    if (description->feeds != FEEDS_CIRCULAR)
        put_text(file, "Header/x_orientation", observation->is_x_north ? "north" : "east");
    put_convention(file, observation);
}

static bool make_slab(struct slab *slab, int64_t row_elements, struct error *error)
{
    slab->capacity = min_i64(SLAB_ROWS, divide_up(SLAB_ELEMENTS, row_elements));
    size_t elements = (size_t)(slab->capacity * row_elements);
    slab->values = allocate(elements, 2 * sizeof(double), error);
    slab->fractions = allocate(elements, sizeof(float), error);
    slab->flags = allocate(elements, sizeof(bool), error);
    return slab->values && slab->fractions && slab->flags;
}

struct uvh5 *uvh5_create(const char *path, struct observation *observation, struct error *error)
{
    struct uvh5 *uvh5 = allocate(1, sizeof *uvh5, error);
    if (!uvh5)
        return NULL;
    uvh5->observation = observation;
    uvh5->products = observation->polarisations * observation->polarisations;
    uvh5->file = hdf5_create(path, error);
    if (!uvh5->file || !make_slab(&uvh5->slab, observation_channels(observation) * uvh5->products, error) ||
        !put_telescope(uvh5->file, &observation->array, error) || !put_band(uvh5->file, observation, error)) {
        uvh5_close(uvh5);
        return NULL;
    }
    put_rest(uvh5);
    return uvh5;
}

static void write_slab(struct uvh5 *uvh5)
{
    struct hdf5_file *file = uvh5->file;
    struct slab *slab = &uvh5->slab;
    if (slab->rows == 0)
        return;
    const int64_t *rows = HDF5_SHAPE(slab->rows);
    const int64_t *elements = HDF5_SHAPE(slab->rows, observation_channels(uvh5->observation), uvh5->products);
    hdf5_append(file, "Header/ant_1_array", HDF5_INT32, rows, slab->first_antenna);
    hdf5_append(file, "Header/ant_2_array", HDF5_INT32, rows, slab->second_antenna);
    hdf5_append(file, "Header/uvw_array", HDF5_DOUBLE, HDF5_SHAPE(slab->rows, 3), slab->uvw_m);
    hdf5_append(file, "Header/time_array", HDF5_DOUBLE, rows, slab->time_jd);
    hdf5_append(file, "Header/integration_time", HDF5_DOUBLE, rows, slab->duration_s);
    hdf5_append(file, "Data/visdata", HDF5_COMPLEX, elements, slab->values);
    hdf5_append(file, "Data/flags", HDF5_BOOL, elements, slab->flags);
    hdf5_append(file, "Data/nsamples", HDF5_FLOAT, elements, slab->fractions);
    hdf5_append(file, "Data/valid_spectra", HDF5_INT64, HDF5_SHAPE(slab->rows, uvh5->products), slab->valid);
    slab->rows = 0;
}

/* Only an antenna's own yx lies below our triangle; it is the conjugate of its xy. */
static void fill_product(struct uvh5 *uvh5, const struct integration *integration, const double *values,
                         int64_t product, int64_t i, int64_t j)
{
    struct slab *slab = &uvh5->slab;
    const struct xengine_shape shape = {.antennas = uvh5->observation->inputs.count};
    int64_t channels = observation_channels(uvh5->observation),
            baseline = observation_baseline(uvh5->observation, i, j);
    bool is_negated = (i > j) != conjugates(uvh5->observation);
    int64_t valid = slab->valid[slab->rows * uvh5->products + product] = integration->valid[baseline];
    float fraction = (float)((double)valid / (double)integration->spectra);
    for (int64_t channel = 0; channel < channels; channel++) {
        int64_t from = 2 * (channel * xengine_baselines(&shape) + baseline),
                at = (slab->rows * channels + channel) * uvh5->products + product;
        double im = values ? values[from + 1] : (double)integration->sums[from + 1];
        slab->values[2 * at] = values ? values[from] : (double)integration->sums[from];
        slab->values[2 * at + 1] = is_negated ? 0 - im : im;
        slab->fractions[at] = fraction;
        slab->flags[at] = valid == 0;
    }
}

static void add_row(struct uvh5 *uvh5, const struct integration *integration, const double *values,
                    int64_t first, int64_t second)
{
    const struct observation *observation = uvh5->observation;
    struct slab *slab = &uvh5->slab;
    int64_t row = slab->rows, each = observation->polarisations;
    const struct antenna *from = observation_antenna(observation, first),
                         *to = observation_antenna(observation, second);
    slab->first_antenna[row] = (int32_t)from->number;
    slab->second_antenna[row] = (int32_t)to->number;
    for (int axis = 0; axis < 3; axis++)
        slab->uvw_m[3 * row + axis] = to->offset_m[axis] - from->offset_m[axis];
    slab->time_jd[row] = uvh5->time_jd;
    slab->duration_s[row] = (double)(integration->spectra * observation_frame_samples(observation)) /
                            observation->description.sample_rate_hz;
    for (int64_t product = 0; product < min_i64(uvh5->products, PRODUCTS_MAX); product++)
        fill_product(uvh5, integration, values, product, first * each + FIRST_OF[product],
                     second * each + SECOND_OF[product]);
    if (++slab->rows == slab->capacity)
        write_slab(uvh5);
}

bool uvh5_add(struct uvh5 *uvh5, const struct integration *integration, const double *values)
{
    const struct description *description = &uvh5->observation->description;
    const struct instant *start = &description->start;
    long double middle =
        (long double)start->spectra + (long double)observation_middle(uvh5->observation, integration) *
                                          observation_frame_samples(uvh5->observation);
    long double second = (long double)start->second + start->fraction + middle / description->sample_rate_hz;
    double time_jd = (double)(UNIX_EPOCH_JD + second / DAY_SECONDS);
    uvh5->observation->has_moved_times |= time_jd <= uvh5->time_jd;
    uvh5->time_jd = fmax(time_jd, nextafter(uvh5->time_jd, INFINITY));
    for (int64_t first = 0; first < uvh5->observation->antennas; first++)
        for (int64_t other = first; other < uvh5->observation->antennas; other++)
            add_row(uvh5, integration, values, first, other);
    uvh5->integrations++;
    return hdf5_is_sound(uvh5->file);
}

static void write_rest(struct uvh5 *uvh5)
{
    int64_t antennas = uvh5->observation->antennas;
    write_slab(uvh5);
    hdf5_update(uvh5->file, "Header/Ntimes", uvh5->integrations);
    hdf5_update(uvh5->file, "Header/Nblts", uvh5->integrations * antennas * (antennas + 1) / 2);
}

bool uvh5_flush(struct uvh5 *uvh5)
{
    write_rest(uvh5);
    hdf5_flush(uvh5->file);
    return hdf5_is_sound(uvh5->file);
}

bool uvh5_close(struct uvh5 *uvh5)
{
    if (!uvh5)
        return true;
    struct slab *slab = &uvh5->slab;
    struct hdf5_file *file = uvh5->file;
    if (file)
        write_rest(uvh5);
    free(slab->values);
    free(slab->fractions);
    free(slab->flags);
    free(uvh5);
    return hdf5_close(file);
}
