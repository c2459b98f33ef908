/* The VDIF reader, on seeded recordings with every kind of fault. */
#include <string.h>

#include "harness/base/random.h"
#include "harness/io/vdif.h"
#include "tests/unit/testing.h"

enum { THREADS = 3, PAYLOAD = 16, FRAME = 32 + PAYLOAD, STEPS = 1500, FRAMES_MAX = 2 * STEPS * THREADS };

struct recording {
    int bits, frame_count;
    uint8_t frames[FRAMES_MAX][FRAME];
    uint8_t expected[STEPS * THREADS * PAYLOAD];
    struct vdif_faults faults;
};

/* A frame of 2 channels with random samples, which become the expected ones if it `counts`. */
static void add_frame(struct recording *recording, struct random *random, int step, int input,
                      bool is_invalid, bool counts)
{
    uint32_t words[8] = {(uint32_t)is_invalid << 31 | (uint32_t)step / 100, (uint32_t)step % 100,
                         1 << 24 | FRAME / 8,
                         1u << 31 | (uint32_t)(recording->bits - 1) << 26 | (uint32_t)(5 + 40 * input) << 16};
    uint8_t *frame = recording->frames[recording->frame_count++];
    memcpy(frame, words, sizeof words);
    int row_bytes = 2 * recording->bits / 4;
    for (int i = 0; i < PAYLOAD; i++) {
        int code = frame[32 + i] = (uint8_t)random_below(random, 256),
            spectrum = (step * PAYLOAD + i) / row_bytes;
        int sample = recording->bits == 8 ? code - 128 : ((code & 15) - 8) * 16 + (((code >> 4) - 8) & 15);
        if (counts)
            recording->expected[(spectrum * THREADS + input) * row_bytes + i % row_bytes] = (uint8_t)sample;
    }
}

static void swap_frames(struct recording *recording, int a, int b)
{
    uint8_t held[FRAME];
    memcpy(held, recording->frames[a], FRAME);
    memmove(recording->frames[a], recording->frames[b], FRAME);
    memcpy(recording->frames[b], held, FRAME);
}

static void record(struct recording *recording, struct random *random)
{
    for (int step = 0; step < STEPS; step++)
        for (int input = 0; input < THREADS; input++) {
            int64_t fate = input == step % THREADS ? 9 : random_below(random, 10);
            if (fate > 0)
                add_frame(recording, random, step, input, fate == 1, fate > 1);
            recording->faults.absent += fate <= 1;
            recording->faults.invalid += fate == 1;
        }
    for (int i = 0; i < recording->frame_count; i++) /* shuffle within runs of 300 frames */
        swap_frames(recording, i, i - (int)random_below(random, i % 300 + 1));
    add_frame(recording, random, STEPS - 1, (STEPS - 1) % THREADS, false, false);
    add_frame(recording, random, 0, 0, false, false);
    add_frame(recording, random, STEPS, 0, false, false);
    recording->faults.repeated = recording->faults.late = 1;
    recording->faults.cut_bytes = FRAME - 3;
}

static void faults_count_as_zero_and_are_reported(void **state)
{
    (void)state;
    static struct recording recording;
    static uint8_t samples[2 * sizeof recording.expected];
    for (uint64_t seed = 0; seed < 6; seed++) {
        struct random random = {.key = seed};
        recording = (struct recording){.bits = seed % 2 ? 8 : 4};
        record(&recording, &random);
        struct error error;
        FILE *file = fmemopen(recording.frames, (size_t)recording.frame_count * FRAME - 3, "r");
        struct vdif_reader *reader = vdif_open(file, &error);
        require(reader);
        struct xengine_shape shape = vdif_shape(reader);
        assert_true(shape.antennas == THREADS && shape.channels == 2 && shape.bits == recording.bits);
        int64_t size_bytes = 0, count;
        do {
            assert_true(
                vdif_read(reader, samples + size_bytes, 1 + random_below(&random, 50), &count, &error));
            size_bytes += count * xengine_spectrum_bytes(&shape);
        } while (count > 0);
        assert_int_equal(size_bytes, sizeof recording.expected);
        assert_memory_equal(samples, recording.expected, sizeof recording.expected);
        struct vdif_faults faults = vdif_faults(reader);
        assert_memory_equal(&faults, &recording.faults, offsetof(struct vdif_faults, looks_signed));
        vdif_close(reader);
        fclose(file);
    }
}

static void damaged_headers_give_errors_not_crashes(void **state)
{
    (void)state;
    static struct recording recording;
    struct random random = {.key = 7};
    int refused = 0;
    for (int trial = 0; trial < 500; trial++) {
        recording.bits = 4;
        recording.frame_count = 0;
        for (int i = 0; i < 12; i++)
            add_frame(&recording, &random, i / THREADS, i % THREADS, false, false);
        recording.frames[random_below(&random, 12)][random_below(&random, 16)] =
            (uint8_t)random_below(&random, 256);
        struct error error = {0};
        FILE *file = fmemopen(recording.frames, 12 * FRAME, "r");
        struct vdif_reader *reader = vdif_open(file, &error);
        assert_true(reader || error.kind == ERROR_INPUT);
        refused += !reader;
        vdif_close(reader);
        fclose(file);
    }
    assert_in_range(refused, 20, 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_count_as_zero_and_are_reported),
        cmocka_unit_test(damaged_headers_give_errors_not_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
