/* Every format against the writer, and the rules of GUPPI RAW and PSRDADA on headers that are spelt out here.
 */
#include <inttypes.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/recording/writer.h"
#include "reference/xengine_samples.h"
#include "tests/unit/recordings.h"
#include "tests/unit/testing.h"

static void select_some(struct random *random, int64_t count, char text[1024], struct selection *selection)
{
    struct error error;
    int64_t chance = random_below(random, 2) ? 1 : 1 + random_below(random, 20),
            kept = random_below(random, count);
    text[0] = '\0';
    for (int64_t i = 0; i < count; i++)
        if (i == kept || chance == 1 || random_below(random, chance))
            text_append(text, 1024, "%s%" PRId64, text[0] ? "," : "", i);
    require(selection_parse(selection, text, count, &error));
}

static void check_round_trip(const struct format *format, struct random *random)
{
    static uint8_t expected[READING_MAX_BYTES];
    struct error error;
    struct simulation simulation = {
        .format = format,
        .shape = {1 + random_below(random, 4),
                  format == &vdif_format ? 1 << random_below(random, 8) : 1 + random_below(random, 150),
                  .bits = 4 << random_below(random, 2)},
        .unit_spectra = format == &vdif_format ? 8 << random_below(random, 3) : 1 + random_below(random, 400),
        .pattern = "full-range"};
    struct xengine_shape *shape = &simulation.shape;
    shape->channels += format == &guppi_format;
    shape->spectra = simulation.unit_spectra * (1 + random_below(random, 3));
    require(writer_check(&simulation, &error));

    /* Two files, given in the wrong order wherever stamps can tell. */
    struct memory_file files[] = {memory_file_open(), memory_file_open()};
    for (int part = 0; part < 2; part++) {
        simulation.first_spectrum = part * shape->spectra;
        require(writer_write(&simulation, files[format == &raw_format ? part : 1 - part].file, &error));
    }
    shape->spectra *= 2;
    xengine_simulate(shape, simulation.pattern, simulation.seed, 0, expected);

    char input_list[1024], channel_list[1024];
    struct selection inputs, channels;
    select_some(random, shape->antennas, input_list, &inputs);
    select_some(random, shape->channels, channel_list, &channels);
    struct read_options options = {.is_unmapped = random_below(random, 2)};
    if (format == &raw_format)
        options = (struct read_options){"raw", .inputs = shape->antennas, .channels = shape->channels,
                                        .bits = shape->bits};
    if (format == &dada_format && shape->bits == 4)
        options.encoding = (struct encoding){CODE_SIGNED, NIBBLE_HIGH};
    const struct reading *reading = read_recording(
        files, 2, (struct reading_request){options, input_list, channel_list, 1 + random_below(random, 700)});
    memory_file_close(&files[0]);
    memory_file_close(&files[1]);
    require(reading->is_read && reading->shape.spectra == shape->spectra &&
            reading->valid[0] == shape->spectra);
    assert_memory_equal(reading->faults.counts, (int64_t[FAULT_KINDS]){0}, sizeof reading->faults.counts);
    for (int64_t channel = 0; channel < channels.count; channel++)
        for (int64_t input = 0, place = selection_at(&channels, channel); input < inputs.count; input++)
            for (int64_t spectrum = 0; spectrum < shape->spectra; spectrum++) {
                struct xengine_sample got =
                    xengine_sample_at(&reading->shape, reading->samples, spectrum, input, channel);
                struct xengine_sample want =
                    xengine_sample_at(shape, expected, spectrum, selection_at(&inputs, input), place);
                if (got.re != want.re || got.im != want.im)
                    fail_msg("%s, draw %" PRIu64 ": spectrum %" PRId64 " differs", format->name,
                             random->index, spectrum);
            }
}

static void written_files_read_back(void **state)
{
    (void)state;
    const struct format *formats[] = {&vdif_format, &guppi_format, &dada_format, &raw_format};
    struct random random = {.key = 4};
    for (int i = 0; i < 80; i++)
        check_round_trip(formats[i % 4], &random);
}

static void put_counting(struct memory_file *file, int first, int count)
{
    for (int i = 0; i < count; i++)
        fputc((first + i) % 251, file->file);
}

static void pad(struct memory_file *file, long start, long multiple)
{
    while ((ftell(file->file) - start) % multiple)
        fputc(0, file->file);
}

/* The cards are separated by "|". */
static void put_cards(struct memory_file *file, const char *cards, long multiple)
{
    long start = ftell(file->file);
    for (int length; *cards; cards += length + (cards[length] != '\0'))
        fprintf(file->file, "%-80.*s", length = (int)strcspn(cards, "|"), cards);
    fprintf(file->file, "%-80s", "END");
    pad(file, start, multiple);
}

static const struct reading *expect_samples(struct memory_file *file, const uint8_t *expected,
                                            size_t size_bytes)
{
    const struct reading *reading = read_recording(file, 1, (struct reading_request){0});
    memory_file_close(file);
    if (!reading->is_read)
        fail_msg("%s", reading->error.message);
    assert_int_equal(reading->shape.spectra * xengine_spectrum_bytes(&reading->shape), size_bytes);
    assert_memory_equal(reading->samples, expected, size_bytes);
    return reading;
}
#define EXPECT_SAMPLES(file, ...) \
    expect_samples(file, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

#define TWO_BY_TWO "NBITS   = '4       '|OBSNCHAN= 2 / a comment|NPOL    = 2|"

static void guppi_has_two_orders(void **state)
{
    (void)state;
    struct memory_file file = memory_file_open();
    put_cards(&file, TWO_BY_TWO "BLOCSIZE= 8|OBSBW   = -2|ENDIAN  = 'x'", 1);
    put_counting(&file, 1, 8);
    assert_true(EXPECT_SAMPLES(&file, 1, 5, 2, 6, 3, 7, 4, 8)->description.channel_hz == -1e6);
    file = memory_file_open();
    put_cards(&file, "PKTFMT  = 'SIMPLE  '|" TWO_BY_TWO "BLOCSIZE= 8", 1);
    put_counting(&file, 1, 8);
    EXPECT_SAMPLES(&file, 1, 3, 2, 4, 5, 7, 6, 8);
}

static void guppi_data_may_be_padded_or_not(void **state)
{
    (void)state;
    for (long multiple = 1; multiple <= 512; multiple *= 512) {
        struct memory_file file = memory_file_open();
        for (int block = 0; block < 2; block++) {
            put_cards(&file, TWO_BY_TWO "BLOCSIZE= 4|DIRECTIO= '1       '", 512);
            put_counting(&file, 1 + 4 * block, 4);
            pad(&file, 0, multiple);
        }
        assert_int_equal(EXPECT_SAMPLES(&file, 1, 3, 2, 4, 5, 7, 6, 8)->faults.counts[FAULT_CUT], 0);
    }
}

/* The block after the first is lost, before any step of PKTIDX has been seen. */
static void guppi_overlap_lost_blocks_and_a_cut_end(void **state)
{
    (void)state;
    struct memory_file file = memory_file_open();
    for (int block = 0; block < 5; block += 1 + (block == 0)) {
        char cards[256];
        text_format(cards, sizeof cards,
                    "NBITS   = 4|OBSNCHAN= 2|NPOL    = 1|BLOCSIZE= 4|OVERLAP = 1|PKTIDX  = %d", 16 * block);
        put_cards(&file, cards, 1);
        put_counting(&file, 10 * block + 1, block < 4 ? 4 : 3);
    }
    const struct reading *reading = EXPECT_SAMPLES(&file, 1, 3, 2, 4, 0, 0, 22, 24, 32, 34);
    assert_int_equal(reading->valid[0], 4);
    assert_int_equal(reading->faults.counts[FAULT_GAP], 1);
    assert_int_equal(reading->faults.counts[FAULT_CUT], 7 * 80 + 3);
}

static void a_later_guppi_scan_is_placed_by_its_start(void **state)
{
    (void)state;
    const int seconds[] = {100, 100, 105, 105}, packets[] = {0, 16, 0, 0};
    struct memory_file file = memory_file_open();
    for (int block = 0; block < 4; block++) {
        char cards[256];
        text_format(cards, sizeof cards,
                    "NBITS   = 4|OBSNCHAN= 2|NPOL    = 1|BLOCSIZE= 4|OVERLAP = 1|TBIN    = 1|STT_IMJD= 60000|"
                    "STT_SMJD= %d|PKTIDX  = %d",
                    seconds[block], packets[block]);
        put_cards(&file, cards, 1);
        put_counting(&file, 10 * block + 1, 4);
    }
    const struct reading *reading =
        EXPECT_SAMPLES(&file, 1, 3, 2, 4, 12, 14, 0, 0, 0, 0, 21, 23, 22, 24, 32, 34);
    assert_int_equal(reading->faults.counts[FAULT_GAP], 2);
    assert_int_equal(reading->faults.counts[FAULT_BACKWARDS], 1);
}

/* Each block is two spectra of two channels. The second is short, the fourth's header is zeros, and junk ends
 * it. */
static void guppi_damage_costs_its_block(void **state)
{
    (void)state;
    struct memory_file file = memory_file_open();
    for (int block = 0; block < 5; block++) {
        char cards[256];
        text_format(cards, sizeof cards,
                    "NBITS   = 4|OBSNCHAN= 2|NPOL    = 1|BLOCSIZE= 4|PIPERBLK= 1|PKTIDX  = %d", block);
        if (block == 3)
            fseek(file.file, 7 * 80, SEEK_CUR);
        else
            put_cards(&file, cards, 1);
        put_counting(&file, 10 * block + 1, block == 1 ? 3 : 4);
    }
    put_counting(&file, 0, 1000);
    const struct reading *reading =
        EXPECT_SAMPLES(&file, 1, 3, 2, 4, 0, 0, 0, 0, 21, 23, 22, 24, 0, 0, 0, 0, 41, 43, 42, 44);
    assert_int_equal(reading->faults.counts[FAULT_DAMAGED], 2 * 7 * 80 + 3 + 4 + 1000);
}

static void bad_guppi_is_refused(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"NBITS   = 2", "2-bit"},         {"PKTFMT  = 'VDIF'", "real-valued"},
                                    {"OBSNCHAN= 1", "real-valued"},   {"NANTS   = 0", "NANTS"},
                                    {"BLOCSIZE= 7", "whole spectra"}, {"BLOCSIZE= 1099511627776", "2 GiB"},
                                    {"BLOCSIZE= -8", "whole number"}, {"BLOCSIZE= 2000000000", "no complete"},
                                    {"OVERLAP = 2", "OVERLAP"},       {"OBSNCHAN= 99999999999", "limits"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char cards[256];
        struct memory_file file = memory_file_open();
        text_format(cards, sizeof cards, "%s|" TWO_BY_TWO "BLOCSIZE= 8", cases[i][0]);
        put_cards(&file, cards, 1);
        put_counting(&file, 1, 8);
        expect_refusal(&file, cases[i][1]);
    }
}

/* Of two equal keys the first counts, so `lines` overrule the rest. */
static struct memory_file dada_file(const char *lines, long header_bytes, int data_bytes)
{
    struct memory_file file = memory_file_open();
    fprintf(file.file,
            "%sNCHAN_PER_STREAM 9\r\n#NBIT 2\r\n  NCHAN\t2 # two\r\nNPOL 2\nNDIM 2#\nNBIT 8\nHDR_SIZE %ld\n",
            lines, header_bytes);
    pad(&file, 0, header_bytes);
    put_counting(&file, 1, data_bytes);
    return file;
}

static void dada_headers_as_they_come(void **state)
{
    (void)state;
    char comment[6000];
    text_format(comment, sizeof comment, "# ======%5000s\nFILE_SIZE 4\nOBS_OFFSET 800\n", "");
    for (int i = 0; i < 2; i++) {
        struct memory_file file = dada_file(i ? comment : "", i ? 8192 : 128, 11);
        assert_int_equal(EXPECT_SAMPLES(&file, 1, 2, 5, 6, 3, 4, 7, 8)->faults.counts[FAULT_CUT], 3);
    }
}

static void dada_antennas_lie_between_channels_and_polarisations(void **state)
{
    (void)state;
    struct memory_file file = dada_file("NANT 2\n", 4096, 16);
    assert_int_equal(EXPECT_SAMPLES(&file, 1, 2, 9, 10, 3, 4, 11, 12, 5, 6, 13, 14, 7, 8, 15, 16)
                         ->description.polarisations,
                     2);
}

static void dada_heaps_of_meerkat(void **state)
{
    (void)state;
    uint8_t expected[512][2][2][2];
    for (int spectrum = 0; spectrum < 512; spectrum++)
        for (int row = 0; row < 4; row++)
            for (int part = 0; part < 2; part++)
                expected[spectrum][row / 2][row % 2][part] =
                    (uint8_t)((1 + spectrum / 256 * 2048 + row * 512 + spectrum % 256 * 2 + part) % 251);
    struct memory_file file = dada_file("INSTRUMENT MKBF\nORDER FT\n", 4096, 4096 + 100);
    expect_samples(&file, &expected[0][0][0][0], sizeof expected);
}

static void bad_dada_is_refused(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"NDIM 4\n", "powers"},     {"NBIT 2\n", "2-bit"},
                                    {"NBIT 4\n", "--encoding"}, {"ORDER TPF\n", "TFP"},
                                    {"NCHAN 0\n", "limits"},    {"NPOL many\n", "NPOL"},
                                    {"NCHAN 64\n", "no whole"}, {"HDR_SIZE 99999999999\n", "HDR_SIZE"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct memory_file file = dada_file(cases[i][0], 4096, 16);
        expect_refusal(&file, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(written_files_read_back),
        cmocka_unit_test(guppi_has_two_orders),
        cmocka_unit_test(guppi_data_may_be_padded_or_not),
        cmocka_unit_test(guppi_overlap_lost_blocks_and_a_cut_end),
        cmocka_unit_test(a_later_guppi_scan_is_placed_by_its_start),
        cmocka_unit_test(guppi_damage_costs_its_block),
        cmocka_unit_test(bad_guppi_is_refused),
        cmocka_unit_test(dada_headers_as_they_come),
        cmocka_unit_test(dada_antennas_lie_between_channels_and_polarisations),
        cmocka_unit_test(dada_heaps_of_meerkat),
        cmocka_unit_test(bad_dada_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
