#include "reference/dsp_block.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "reference/dsp_taps.h"

enum { FRAME_MAX = 1 << 24, SOURCE_BYTES_MAX = 1 << 24 };
static const double INDEX_MAX = 9e15; /* a double holds every whole number up to here */

struct reading {
    struct block *block;
    struct words words;
    int detail; /* from the table of kinds */
    const char *directory;
    char path[PATH_MAX];
};

static const char *read_path(struct reading *reading)
{
    const char *path = words_text(&reading->words, "file");
    if (!path || !reading->directory || path[0] == '/')
        return path;
    text_format(reading->path, sizeof reading->path, "%s/%s", reading->directory, path);
    return reading->path;
}

static float read_float(struct reading *reading, const char *key, double fallback)
{
    return (float)words_number(&reading->words, key, fallback, -FLT_MAX, FLT_MAX);
}

static bool read_is_float(struct reading *reading)
{
    int type = words_choice(&reading->words, "type", -1, ONE_OF("complex", "float"));
    reading->block->is_type_open = type < 0;
    return type == 1;
}

static void set_operation(struct block *block, int operation)
{
#define TYPES_OF(name, a, b, result, ...) {TYPE_##a, TYPE_##b, TYPE_##result},
    static const struct {
        enum sample_type a, b, result;
    } types[] = {OPERATIONS(TYPES_OF)};
    enum sample_type a = types[operation].a, b = types[operation].b, result = types[operation].result;
    block->operation = operation;
    block->input_count = a == TYPE_NONE ? 0 : a == b ? 2 : 1;
    block->input_type = a;
    block->output_count = result == TYPE_SPLIT ? 2 : 1;
    block->output_type = result == TYPE_SPLIT ? TYPE_FLOAT : result;
}

static void read_plain(struct reading *reading)
{
    set_operation(reading->block, reading->detail);
}

/* The float form of an operation follows its complex one. */
static void read_typed(struct reading *reading)
{
    set_operation(reading->block, reading->detail + read_is_float(reading));
}

static void read_constant(struct reading *reading)
{
    read_typed(reading);
    cf *k = &reading->block->constants.k;
    k->x = read_float(reading, "re", NAN);
    k->y = read_float(reading, "im", 0);
    reading->block->is_type_open &= k->y == 0;
    if (reading->block->input_type == TYPE_FLOAT && k->y != 0)
        words_refuse(&reading->words, "a float has no imaginary part; leave im out or use type=complex");
}

static void read_logarithm(struct reading *reading)
{
    read_plain(reading);
    reading->block->constants.k.x = read_float(reading, "n", 1);
    reading->block->constants.k.y = read_float(reading, "k", 0);
}

static void read_gain(struct reading *reading)
{
    read_plain(reading);
    reading->block->constants.k.x = read_float(reading, "gain", 1);
}

static void read_source(struct reading *reading)
{
    struct words *words = &reading->words;
    struct block *block = reading->block;
    read_typed(reading);
    bool is_sine =
        words_choice(words, "waveform", 0, ONE_OF("cos", "sin")) && block->output_type == TYPE_FLOAT;
    double sample_rate = words_positive(words, "samp_rate");
    double frequency = words_number(words, "freq", NAN, -DBL_MAX, DBL_MAX);
    uint64_t step = (uint64_t)ldexpl(fmodl(fabs(frequency), sample_rate) / sample_rate, 64);
    block->constants.phase_step = frequency < 0 ? -step : step;
    block->constants.k.x = read_float(reading, "amplitude", 1);
    block->length = words_integer(words, "n", ENDLESS, 0, INDEX_MAX);
    uint64_t start = (uint64_t)words_integer(words, "start", 0, 0, INDEX_MAX);
    block->waveform_phase = -((uint64_t)is_sine << 62);
    block->constants.first_phase = start * block->constants.phase_step + block->waveform_phase;
}

static void read_fft(struct reading *reading)
{
    struct block *block = reading->block;
    block->is_reverse = reading->detail;
    block->frame = words_integer(&reading->words, "size", NAN, 2, FRAME_MAX);
    block->window = taps_read_window(&reading->words, NO_WINDOW);
    block->is_shifted = words_choice(&reading->words, "shift", 0, ONE_OF("0", "1", "false", "true")) % 2;
}

static void read_costas(struct reading *reading)
{
    reading->block->order = 2 + 2 * words_choice(&reading->words, "order", 0, ONE_OF("2", "4"));
    reading->block->loop_bandwidth = words_number(&reading->words, "loop_bw", NAN, 0, 100);
    reading->block->frame = words_integer(&reading->words, "streams", 1, 1, FRAME_MAX);
}

static void read_design(struct reading *reading)
{
    struct block *block = reading->block;
    taps_design(block, &reading->words, reading->detail);
    block->input_count = 0;
    block->output_type = TYPE_FLOAT;
    block->length = block->tap_count;
}

static void read_filter(struct reading *reading)
{
    struct words *words = &reading->words;
    struct block *block = reading->block;
    block->input_type = read_is_float(reading) ? TYPE_FLOAT : TYPE_COMPLEX;
    enum taps_kind kind = words_choice(words, "taps", TAPS_UNSAID, ONE_OF("float", "complex"));
    block->decimation = words_integer(words, "decimation", 1, 1, TAPS_MAX);
    const char *path = read_path(reading), *values = words_text(words, "values");
    int design =
        words_choice(words, "design", -1, ONE_OF("low_pass", "high_pass", "band_pass", "band_reject", "rrc"));
    if ((path != NULL) + (values != NULL) + (design >= 0) != 1)
        words_refuse(words, "give the taps in one way: a second input, file=, values= or design=");
    else if (design >= 0 && kind == TAPS_COMPLEX)
        words_refuse(words, "designed taps are real; use taps=float");
    else if (design >= 0)
        taps_design(block, words, design);
    else
        taps_take(block, words, kind, path, values);
    block->output_type = block->has_complex_taps ? TYPE_COMPLEX : block->input_type;
}

static void read_kernel(struct reading *reading)
{
    struct words *words = &reading->words;
    struct block *block = reading->block;
    const char *path = read_path(reading), *entry = words_text(words, "name");
    int type = words_choice(words, "type", -1, ONE_OF("float", "complex", "int"));
    block->is_type_open = type < 0;
    block->input_type = type < 0 ? TYPE_COMPLEX : TYPE_FLOAT + type;
    block->output_type = block->input_type;
    block->input_count = (int)words_integer(words, "inputs", 1, 1, 2);
    if (!path || !entry)
        words_refuse(words, "%s is missing; give file=KERNEL.cl and name=FUNCTION", path ? "name" : "file");
    if (!path || !entry || words->failure.kind != ERROR_NONE)
        return;
    size_t size_bytes;
    block->source = file_read(path, SOURCE_BYTES_MAX, &size_bytes, &words->failure);
    if (!(block->entry = strdup(entry)))
        FAIL_MEMORY(&words->failure);
}

static const struct kind {
    const char *name;
    void (*read)(struct reading *reading);
    int detail;
    enum family family;
    bool uses_trigonometry;
} KINDS[] = {
    {"copy", read_typed, OPERATION_copy_complex, FAMILY_ELEMENTWISE, false},
    {"signal_source", read_source, OPERATION_source_complex, FAMILY_ELEMENTWISE, true},
    {"multiply", read_typed, OPERATION_multiply_complex, FAMILY_ELEMENTWISE, false},
    {"add", read_typed, OPERATION_add_complex, FAMILY_ELEMENTWISE, false},
    {"subtract", read_typed, OPERATION_subtract_complex, FAMILY_ELEMENTWISE, false},
    {"multiply_const", read_constant, OPERATION_multiply_const_complex, FAMILY_ELEMENTWISE, false},
    {"add_const", read_constant, OPERATION_add_const_complex, FAMILY_ELEMENTWISE, false},
    {"conjugate", read_plain, OPERATION_conjugate, FAMILY_ELEMENTWISE, false},
    {"multiply_conjugate", read_plain, OPERATION_multiply_conjugate, FAMILY_ELEMENTWISE, false},
    {"complex_to_arg", read_plain, OPERATION_to_arg, FAMILY_ELEMENTWISE, true},
    {"complex_to_mag", read_plain, OPERATION_to_mag, FAMILY_ELEMENTWISE, false},
    {"complex_to_mag_phase", read_plain, OPERATION_to_mag_phase, FAMILY_ELEMENTWISE, true},
    {"complex_to_real", read_plain, OPERATION_to_real, FAMILY_ELEMENTWISE, false},
    {"mag_phase_to_complex", read_plain, OPERATION_from_mag_phase, FAMILY_ELEMENTWISE, true},
    {"log10", read_logarithm, OPERATION_logarithm, FAMILY_ELEMENTWISE, false},
    {"snr_helper", read_logarithm, OPERATION_snr, FAMILY_ELEMENTWISE, false},
    {"quadrature_demod", read_gain, OPERATION_demodulate, FAMILY_ELEMENTWISE, true},
    {"binary_slicer", read_plain, OPERATION_slice, FAMILY_ELEMENTWISE, false},
    {"fft_forward", read_fft, false, FAMILY_FFT, false},
    {"fft_reverse", read_fft, true, FAMILY_FFT, false},
    {"costas", read_costas, 0, FAMILY_COSTAS, true},
    {"fir_filter", read_filter, 0, FAMILY_FIR, false},
    {"fft_filter", read_filter, 0, FAMILY_FFT_FILTER, false},
    {"firdes_low_pass", read_design, LOW_PASS, FAMILY_TAPS, false},
    {"firdes_high_pass", read_design, HIGH_PASS, FAMILY_TAPS, false},
    {"firdes_band_pass", read_design, BAND_PASS, FAMILY_TAPS, false},
    {"firdes_band_reject", read_design, BAND_REJECT, FAMILY_TAPS, false},
    {"firdes_rrc", read_design, ROOT_RAISED_COSINE, FAMILY_TAPS, false},
    {"kernel", read_kernel, 0, FAMILY_KERNEL, false},
};

static const struct kind *find_kind(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (text_equal(KINDS[i].name, name))
            return &KINDS[i];
    return NULL;
}

const char *block_kind_name(size_t index)
{
    return index < COUNT_OF(KINDS) ? KINDS[index].name : NULL;
}

bool block_is_filter(const char *name)
{
    const struct kind *kind = find_kind(name);
    return kind && kind->read == read_filter;
}

struct block *block_create(const char *name, const char *const *words, int word_count, const char *directory,
                           struct error *error)
{
    const struct kind *kind = find_kind(name);
    if (!kind) {
        FAIL(error, ERROR_INPUT, "unknown block \"%s\"; use one of", name);
        for (size_t i = 0; i < COUNT_OF(KINDS); i++)
            text_append(error->message, sizeof error->message, "%s %s", i ? "," : "", KINDS[i].name);
        return NULL;
    }
    if (word_count > WORDS_MAX) {
        FAIL(error, ERROR_INPUT, "%s: there are over %d parameters; give each once", name, WORDS_MAX);
        return NULL;
    }
    struct block *block = allocate(1, sizeof *block, error);
    if (!block)
        return NULL;
    *block = (struct block){.name = kind->name,
                            .family = kind->family,
                            .input_count = 1,
                            .output_count = 1,
                            .input_type = TYPE_COMPLEX,
                            .output_type = TYPE_COMPLEX,
                            .uses_trigonometry = kind->uses_trigonometry,
                            .length = ENDLESS,
                            .frame = 1,
                            .decimation = 1};
    struct reading reading = {.block = block,
                              .words = {.count = word_count, .items = words},
                              .detail = kind->detail,
                              .directory = directory};
    kind->read(&reading);
    if (words_finish(&reading.words, error))
        return block;
    error_prefix(error, "%s", name);
    block_destroy(block);
    return NULL;
}

void block_destroy(struct block *block)
{
    if (!block)
        return;
    free(block->taps);
    free(block->source);
    free(block->entry);
    free(block);
}

void block_take_floats(struct block *block)
{
    if (!block->is_type_open || block->family == FAMILY_KERNEL)
        return;
    block->is_type_open = false;
    if (block->family == FAMILY_ELEMENTWISE) {
        set_operation(block, (int)block->operation + 1);
    } else {
        block->input_type = TYPE_FLOAT;
        block->output_type = block->has_complex_taps ? TYPE_COMPLEX : TYPE_FLOAT;
    }
}

int64_t sample_bytes(enum sample_type type)
{
    return type == TYPE_COMPLEX ? 8 : type == TYPE_BYTE ? 1 : 4;
}

const char *sample_type_name(enum sample_type type)
{
    return (const char *const[]){"none", "float", "complex", "int", "byte"}[type];
}
