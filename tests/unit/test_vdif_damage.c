/* Seeded streams of VDIF with every kind of damage: exactly the damaged frames are lost, and every byte is
 * counted. */
#include <inttypes.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/recording/vdif_frame.h"
#include "tests/unit/recordings.h"
#include "tests/unit/testing.h"

enum {
    SEEDS = 120,
    THREADS_MAX = 3,
    STEPS_MAX = 2600,
    PAYLOAD_MAX_BYTES = 256,
    SECOND_FRAMES = 125,
    QUIET_FRAMES = 8
};

enum damage {
    FILL,
    ZEROS, /* from the middle of one frame to the middle of the next */
    SHORT,
    JUNK_HEADER,
    JUNK_BETWEEN, /* it costs no frame */
    OTHER_SHAPE,
    LATE_STAMP,
    EARLY_STAMP,
    WILD_NUMBER,
    WILD_THREAD,
    DAMAGE_KINDS,
    ZEROS_END,
    SOUND
};

struct trial {
    struct random random;
    FILE *file;
    int64_t threads, steps, prefix_bytes, rate_hz;
    struct vdif_header model;
    int64_t kept_frames, stray_frames;
    uint8_t expected[READING_MAX_BYTES];
};

static void fill_randomly(struct random *random, uint8_t *bytes, int64_t size_bytes)
{
    for (int64_t i = 0; i < size_bytes; i++)
        bytes[i] = (uint8_t)random_below(random, 256);
}

static void put_junk(struct trial *trial, int64_t size_bytes)
{
    while (size_bytes-- > 0)
        fputc((int)random_below(&trial->random, 256), trial->file);
}

static void put_frame(struct trial *trial, int64_t step, int64_t thread, enum damage damage)
{
    struct random *random = &trial->random;
    struct vdif_header header = trial->model;
    uint8_t bytes[8 + VDIF_HEADER_BYTES + PAYLOAD_MAX_BYTES], *head = bytes + trial->prefix_bytes,
                                                              *payload = head + header.header_bytes;
    int64_t size_bytes = payload + header.payload_bytes - bytes;
    header.thread = (int)(damage == WILD_THREAD ? 5 * THREADS_MAX + trial->stray_frames % 1000 : 5 * thread);
    header.second += step / SECOND_FRAMES + (damage == LATE_STAMP) * (60 + random_below(random, 1 << 24)) -
                     (damage == EARLY_STAMP) * (60 + random_below(random, 1 << 19));
    header.frame = step % SECOND_FRAMES + (damage == WILD_NUMBER) * (1000 + random_below(random, 1 << 23));
    header.channels <<= damage == OTHER_SHAPE;
    fill_randomly(random, bytes, size_bytes);
    if (damage != JUNK_HEADER)
        vdif_compose(&header, trial->rate_hz, head);
    for (int64_t i = 0; damage == FILL && i < size_bytes; i++)
        bytes[i] = (uint8_t)(0x11223344 >> i % 4 * 8);
    if (damage == ZEROS || damage == ZEROS_END)
        memset(damage == ZEROS ? bytes + size_bytes - 24 : bytes, 0,
               damage == ZEROS ? 24 : (size_t)size_bytes - 8);
    fwrite(
        bytes, 1,
        (size_t)(damage == SHORT ? size_bytes - 1 - random_below(random, header.payload_bytes) : size_bytes),
        trial->file);
    if (damage == JUNK_BETWEEN)
        put_junk(trial, 1 + random_below(random, 3 * size_bytes));
    bool is_kept = damage == SOUND || damage == JUNK_BETWEEN;
    trial->kept_frames += is_kept;
    trial->stray_frames += damage >= LATE_STAMP && damage <= WILD_THREAD;
    for (int64_t i = 0; i < header.payload_bytes; i++) /* one channel of 8 bits */
        trial->expected[((step * header.payload_bytes + i) / 2 * trial->threads + thread) * 2 + i % 2] =
            is_kept ? payload[i] ^ 0x80 : 0;
}

/* The first and the last frames stay sound, and so does the end of the first second if no rate is stated. */
static void write_trial(struct trial *trial, uint64_t seed)
{
    struct random *random = &trial->random;
    int64_t rarity = seed % 3 ? 6 : 400, frames = trial->steps * trial->threads;
    enum damage damage = SOUND;
    put_junk(trial, seed % 2 ? random_below(random, 3000) : 0);
    for (int64_t n = 0; n < frames; n++) {
        int64_t step = n / trial->threads;
        bool is_quiet = n < QUIET_FRAMES || n >= frames - 2 ||
                        (!trial->rate_hz && step >= SECOND_FRAMES - 2 && step < SECOND_FRAMES);
        if (damage != SOUND)
            damage = damage == ZEROS ? ZEROS_END : SOUND;
        else if (!is_quiet && random_below(random, rarity) == 0)
            damage = (enum damage)random_below(random, DAMAGE_KINDS);
        put_frame(trial, step, n % trial->threads, damage);
    }
    put_junk(trial, seed / 2 % 2 ? random_below(random, 3000) : 0);
}

static void only_what_is_damaged_is_lost(void **state)
{
    (void)state;
    static struct trial trial;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct memory_file file = memory_file_open();
        struct random *random = &trial.random;
        *random = (struct random){.key = seed};
        trial.file = file.file;
        trial.threads = 1 + random_below(random, THREADS_MAX);
        trial.steps = 20 + random_below(random, seed % 5 ? 300 : STEPS_MAX);
        trial.prefix_bytes = seed % 7 == 0 ? 8 : 0;
        trial.model =
            (struct vdif_header){.header_bytes = seed % 11 ? VDIF_HEADER_BYTES : VDIF_SHORT_HEADER_BYTES,
                                 .payload_bytes = 64 * (1 + random_below(random, PAYLOAD_MAX_BYTES / 64)),
                                 .epoch = 40,
                                 .second = 1 << 20,
                                 .bits = 8,
                                 .is_complex = true,
                                 .channels = 1};
        trial.rate_hz =
            seed % 11 && random_below(random, 2) ? SECOND_FRAMES * trial.model.payload_bytes / 2 : 0;
        trial.kept_frames = trial.stray_frames = 0;
        write_trial(&trial, seed);
        int64_t file_bytes = ftell(file.file),
                sample_bytes = trial.steps * trial.threads * trial.model.payload_bytes;
        const struct reading *reading =
            read_recording(&file, 1, (struct reading_request){.options.is_unmapped = seed / 4 % 2});
        memory_file_close(&file);
        const int64_t *counts = reading->faults.counts;
        int64_t stride = trial.prefix_bytes + trial.model.header_bytes + trial.model.payload_bytes;
        if (!reading->is_read ||
            reading->shape.spectra * xengine_spectrum_bytes(&reading->shape) != sample_bytes ||
            memcmp(reading->samples, trial.expected, (size_t)sample_bytes) != 0)
            fail_msg("seed %" PRIu64 ": %s", seed,
                     reading->is_read ? "the samples differ" : reading->error.message);
        assert_int_equal(counts[FAULT_STRAY] + counts[FAULT_LATE], trial.stray_frames);
        assert_int_equal((trial.kept_frames + trial.stray_frames + counts[FAULT_INVALID]) * stride +
                             counts[FAULT_DAMAGED] + counts[FAULT_CUT],
                         file_bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_what_is_damaged_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
