/* The channeliser's stream on the host. However the voltages are cut, shared or delivered, the sums are the
 * same; and the spectra that count are those whose windows are whole. tests/python/test_channeliser.py has
 * the values. $CHANNELISER_TRIALS asks for that many trials, of which the first is long. */
#include "tests/unit/testing.h"

#include <math.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/library/channeliser.h"

enum { INPUTS = 3, BASELINES = 6, STREAMS_MAX = 6, PACKET = 40 };

struct trial {
    struct channeliser_settings settings;
    struct delay_model delays[STREAMS_MAX];
    int64_t sources[STREAMS_MAX];
    int64_t rows, samples, row_bytes, packets, spectra;
    uint8_t *voltages;
    bool *is_lost; /* [row][packet] */
    struct random random;
};

/* Of each integration, added over ranks. */
struct totals {
    const struct trial *trial;
    int64_t values, *sums; /* [integration][values], whose last ones are the valid spectra */
    int64_t clipped;
};

static int64_t integration_spectra(const struct trial *trial)
{
    return trial->settings.integration_spectra ? trial->settings.integration_spectra : trial->spectra;
}

static int64_t integrations(const struct trial *trial)
{
    return divide_up(trial->spectra, integration_spectra(trial));
}

static bool add_integration(void *context, const struct integration *integration, struct error *error)
{
    (void)error;
    struct totals *totals = context;
    int64_t length = integration_spectra(totals->trial);
    require(integration->first_spectrum % length == 0 &&
            integration->first_spectrum < totals->trial->spectra);
    if (totals->trial->settings.stripes.count < 2)
        assert_int_equal(integration->spectra,
                         min_i64(length, totals->trial->spectra - integration->first_spectrum));
    int64_t *sums = totals->sums + integration->first_spectrum / length * totals->values,
            count = totals->values - BASELINES;
    for (int64_t n = 0; n < totals->values; n++)
        sums[n] += n < count ? integration->sums[n] : integration->valid[n - count];
    return true;
}

static int64_t pick(struct trial *trial, int count, const int64_t *choices)
{
    return choices[random_below(&trial->random, count)];
}

static void pose(struct trial *trial, uint64_t seed, bool is_long)
{
    *trial = (struct trial){.random = {.key = seed}};
    struct random *random = &trial->random;
    struct fengine_shape shape = {
        .antennas = INPUTS, .coding = CODING_CENTRED, .bands = 1 + random_below(random, 2)};
    shape.channels = pick(trial, 4, (int64_t[]){1, 5, 16, 64});
    shape.taps = pick(trial, 3, (int64_t[]){1, 4, 7});
    shape.bits = (int)pick(trial, 2, (int64_t[]){4, 8});
    shape.sample_bits = (int)pick(trial, 5, (int64_t[]){1, 2, 4, 8, 16});
    shape.is_complex = random_below(random, 2);
    shape.interleave = pick(trial, 3, (int64_t[]){1, 1, 4});
    if (is_long) /* past the ends of the rings */
        shape = (struct fengine_shape){
            INPUTS, 1, 64, 2, .bits = 8, .sample_bits = 16, .is_complex = true, .interleave = 4};
    int64_t size = fengine_frame_samples(&shape), streams = fengine_streams(&shape),
            spacing = 1 + random_below(random, 2);
    bool has_delays = random_below(random, 2);
    for (int64_t n = 0; n < streams; n++) {
        trial->sources[n] = spacing * (seed % 3 ? n : streams - 1 - n);
        if (has_delays)
            trial->delays[n] =
                (struct delay_model){(double)random_below(random, 4000) / 7 - 200,
                                     (double)(random_below(random, 3) - 1) * 9e-4, 0.1 / (double)size, 0.3};
    }
    trial->settings = (struct channeliser_settings){.shape = shape,
                                                    .device_id = "cpu",
                                                    .db_path = "/nonexistent/log.db",
                                                    .sources = trial->sources,
                                                    .delays = trial->delays,
                                                    .sink = add_integration};
    trial->settings.integration_spectra = is_long ? 5000 : pick(trial, 4, (int64_t[]){0, 7, 64, 333});
    trial->rows = divide_up(spacing * streams, shape.interleave);
    trial->samples = (is_long ? 30000 : 300 + random_below(random, 700)) * size + random_below(random, size);
    trial->spectra = trial->samples / size - shape.taps + 1;
    trial->row_bytes = divide_up(trial->samples * fengine_row_sample_bits(&shape), 8);
    trial->packets = divide_up(trial->samples, PACKET);
    trial->voltages = malloc((size_t)(trial->rows * trial->row_bytes));
    trial->is_lost = calloc((size_t)(trial->rows * trial->packets), 1);
    require(trial->voltages && trial->is_lost);
    for (int64_t n = 0; n < trial->rows * trial->row_bytes; n++)
        trial->voltages[n] = (uint8_t)random_at(seed, (uint64_t)n);
}

/* A few packets, the first half of the last row, and a stretch of every row. */
static void lose_packets(struct trial *trial)
{
    for (int64_t n = 0; n < trial->rows * trial->packets; n++) {
        int64_t packet = n % trial->packets;
        trial->is_lost[n] = random_below(&trial->random, trial->packets) < 2 ||
                            (n / trial->packets == trial->rows - 1 && packet < trial->packets / 2) ||
                            packet * 8 / trial->packets == 5;
    }
}

static bool is_valid(const struct trial *trial, int64_t input, int64_t spectrum)
{
    const struct fengine_shape *shape = &trial->settings.shape;
    int64_t size = fengine_frame_samples(shape), segment_start = spectrum - spectrum % SEGMENT_SPECTRA;
    double middle = ((double)segment_start + 15.5 + (double)shape->taps / 2) * (double)size - 0.5;
    for (int64_t n = input * shape->bands; n < (input + 1) * shape->bands; n++) {
        int64_t first =
            spectrum * size + llrint(trial->delays[n].delay + trial->delays[n].delay_rate * middle);
        int64_t last = first + shape->taps * size - 1;
        if (first < 0 || last >= trial->samples)
            return false;
        for (int64_t packet = first / PACKET; packet <= last / PACKET; packet++)
            if (trial->is_lost[trial->sources[n] / shape->interleave * trial->packets + packet])
                return false;
    }
    return true;
}

static void check_valid(const struct totals *totals)
{
    const struct trial *trial = totals->trial;
    for (int64_t n = 0, length = integration_spectra(trial); n < integrations(trial); n++) {
        const int64_t *valid = totals->sums + (n + 1) * totals->values - BASELINES;
        for (int64_t i = 0; i < INPUTS; i++)
            for (int64_t j = i; j < INPUTS; j++) {
                int64_t expected = 0;
                for (int64_t s = n * length; s < min_i64((n + 1) * length, trial->spectra); s++)
                    expected += is_valid(trial, i, s) && is_valid(trial, j, s);
                assert_int_equal(*valid++, expected);
            }
    }
}

enum delivery { ONE_PUSH, PUSHES, PACKETS };

static void check_call(bool ok, const struct error *error)
{
    if (!ok)
        fail_msg("%s", error->message);
}

static const uint8_t *voltages_at(const struct trial *trial, int64_t row, int64_t sample)
{
    return trial->voltages + row * trial->row_bytes +
           sample * fengine_row_sample_bits(&trial->settings.shape) / 8;
}

/* The latest first, and nothing where all are lost. */
static void put_packets(const struct trial *trial, struct channeliser *channeliser, int64_t first,
                        int64_t end)
{
    struct voltages *pieces = calloc((size_t)(trial->rows * ((end - first) / PACKET + 2)), sizeof *pieces);
    require(pieces);
    size_t count = 0;
    for (int64_t packet = (end - 1) / PACKET; packet >= first / PACKET; packet--)
        for (int64_t row = 0, at = max_i64(first, packet * PACKET); row < trial->rows; row++)
            if (!trial->is_lost[row * trial->packets + packet])
                pieces[count++] = (struct voltages){row, at, min_i64(end, (packet + 1) * PACKET) - at,
                                                    voltages_at(trial, row, at)};
    struct error error;
    check_call(count == 0 || channeliser_put(channeliser, first, end, pieces, count, &error), &error);
    free(pieces);
}

static void deliver(struct trial *trial, struct channeliser *channeliser, enum delivery delivery)
{
    struct error error;
    int64_t longest =
        min_i64(channeliser_room(channeliser), trial->samples / (1 + random_below(&trial->random, 40)));
    for (int64_t at = 0, end; at < trial->samples; at = end) {
        end = delivery == ONE_PUSH ? INT64_MAX
                                   : at + 8 * (1 + random_below(&trial->random, max_i64(1, longest / 8)));
        end = min_i64(end, trial->samples);
        if (delivery == PACKETS) {
            put_packets(trial, channeliser, at, end);
            end = max_i64(end, channeliser_wanted(channeliser));
        } else {
            check_call(
                channeliser_push(channeliser, voltages_at(trial, 0, at), trial->row_bytes, end - at, &error),
                &error);
        }
    }
    check_call(channeliser_put(channeliser, trial->samples, trial->samples, NULL, 0, &error) &&
                   channeliser_flush(channeliser, true, &error),
               &error);
}

static struct totals run(struct trial *trial, enum delivery delivery, int ranks)
{
    struct xengine_shape output = fengine_output_shape(&trial->settings.shape);
    struct totals totals = {.trial = trial, .values = xengine_output_values(&output) + BASELINES};
    require(totals.sums = calloc((size_t)(integrations(trial) * totals.values), sizeof *totals.sums));
    trial->settings.context = &totals;
    int64_t stripe_spectra = 1 + random_below(&trial->random, trial->spectra / 2);
    for (int rank = 0; rank < ranks; rank++) {
        struct error error;
        trial->settings.stripes = (struct stripes){stripe_spectra, rank, ranks};
        struct channeliser *channeliser = channeliser_create(&trial->settings, &error);
        check_call(channeliser, &error);
        deliver(trial, channeliser, delivery);
        for (int input = 0; input < INPUTS; input++)
            totals.clipped += channeliser_clipping(channeliser)[input].clipped;
        channeliser_destroy(channeliser);
    }
    trial->settings.context = NULL;
    return totals;
}

static void check_same(const struct totals *expected, struct totals got)
{
    assert_memory_equal(got.sums, expected->sums,
                        (size_t)(integrations(got.trial) * got.values) * sizeof *got.sums);
    assert_int_equal(got.clipped, expected->clipped);
    free(got.sums);
}

static void results_do_not_depend_on_cuts_or_ranks(void **state)
{
    (void)state;
    const char *given = getenv("CHANNELISER_TRIALS");
    for (uint64_t seed = !given, end = given ? strtoull(given, NULL, 10) : 9; seed < end; seed++) {
        struct trial trial;
        pose(&trial, seed, seed == 0);
        struct totals whole = run(&trial, ONE_PUSH, 1);
        check_valid(&whole);
        check_same(&whole, run(&trial, seed % 2 ? PACKETS : PUSHES, 1));
        lose_packets(&trial);
        struct totals damaged = run(&trial, PACKETS, 1);
        check_valid(&damaged);
        check_same(&damaged, run(&trial, PACKETS, 3));
        free(whole.sums);
        free(damaged.sums);
        free(trial.voltages);
        free(trial.is_lost);
    }
}

static bool note_start(void *context, const struct integration *integration, struct error *error)
{
    (void)error;
    int64_t *starts = context;
    require(starts[0] < 3);
    starts[++starts[0]] = integration->first_spectrum;
    return true;
}

static void a_gap_of_years_costs_nothing(void **state)
{
    (void)state;
    const int64_t late = 1ll << 50;
    int64_t starts[4] = {0};
    struct error error;
    struct channeliser_settings settings = {
        .shape = {2, 1, 4, 1, .bits = 8, .sample_bits = 8, .interleave = 1},
        .device_id = "cpu",
        .db_path = "/nonexistent/log.db",
        .integration_spectra = 2,
        .sink = note_start,
        .context = starts};
    struct channeliser *channeliser = channeliser_create(&settings, &error);
    check_call(channeliser, &error);
    const int8_t frame[8] = {1, -2, 3, 5, -7, 11, 13, -17};
    for (int64_t at = 0; at <= late; at += late)
        check_call(channeliser_put(channeliser, at, at + 8, &(struct voltages){0, at, 8, frame}, 1, &error),
                   &error);
    check_call(channeliser_flush(channeliser, true, &error), &error);
    assert_memory_equal(starts, ((int64_t[]){2, 0, late / 8, 0}), sizeof starts);
    assert_true(channeliser_gains(channeliser)[0] > 0 && channeliser_gains(channeliser)[4] == 0);
    channeliser_destroy(channeliser);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_do_not_depend_on_cuts_or_ranks),
                                       cmocka_unit_test(a_gap_of_years_costs_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
