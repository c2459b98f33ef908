/* The VDIF reader, on frames that are put together here word by word. */
#include "harness/base/random.h"
#include "harness/recording/vdif_frame.h"
#include "tests/unit/recordings.h"
#include "tests/unit/testing.h"

enum { INVALID = 1 << 0, LEGACY = 1 << 1, REAL = 1 << 2, EIGHT_BITS = 1 << 3, TWO_CHANNELS = 1 << 4 };

/* Eight bytes of `code`: at 4 bits, 8 spectra of one channel. */
static void put_frame(struct memory_file *file, uint32_t second, uint32_t frame, uint32_t thread, int code,
                      int kind)
{
    uint32_t header_words = kind & LEGACY ? 4 : 8;
    uint32_t words[8] = {(kind & INVALID ? 1u << 31 : 0) | (kind & LEGACY ? 1u << 30 : 0) | second, frame,
                         (kind & TWO_CHANNELS ? 1u << 24 : 0) | (header_words / 2 + 1),
                         (kind & REAL ? 0 : 1u << 31) | (kind & EIGHT_BITS ? 7u : 3u) << 26 | thread << 16};
    fwrite(words, 4, header_words, file->file);
    for (int i = 0; i < 8; i++)
        fputc(code, file->file);
}

static const struct reading *read_and_close(struct memory_file *files, int count, struct read_options options)
{
    const struct reading *reading =
        read_recording(files, count, (struct reading_request){.options = options, .batch_spectra = 37});
    for (int i = 0; i < count; i++)
        memory_file_close(&files[i]);
    if (!reading->is_read)
        fail_msg("%s", reading->error.message);
    return reading;
}

static void codes_follow_the_rule_or_the_switches(void **state)
{
    (void)state;
    const struct {
        int kind, code;
        struct encoding encoding;
        int expected;
    } cases[] = {{0, 0xCB, {0}, 0x34},
                 {LEGACY, 0x00, {0}, 0x88},
                 {0, 0xCB, {.real_nibble = NIBBLE_HIGH}, 0x43},
                 {0, 0x43, {.code = CODE_SIGNED}, 0x34},
                 {EIGHT_BITS, 0x83, {0}, 0x03},
                 {EIGHT_BITS, 0xFE, {0}, 0x7E},
                 {EIGHT_BITS, 0xFE, {.code = CODE_SIGNED}, 0xFE}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct memory_file file = memory_file_open();
        put_frame(&file, 1, 0, 0, cases[i].code, cases[i].kind);
        const struct reading *reading =
            read_and_close(&file, 1, (struct read_options){.encoding = cases[i].encoding});
        assert_int_equal(reading->samples[7], cases[i].expected);
        assert_int_equal(levels_look_signed(&reading->faults.levels), cases[i].expected == 0x7E);
    }
}

enum { STEPS = 8000, THREADS = 3, FRAMES_A_SECOND = 3500 };
static const uint32_t THREAD_IDS[THREADS] = {2, 66, 1023};

/* Drops, spoils, repeats and delays frames at random, often or (for odd seeds) rarely. The first step and the
 * last of each second and of the recording stay whole, so that their lengths can be seen. */
static void write_damaged(struct memory_file *file, uint64_t seed, int codes[STEPS][THREADS],
                          int64_t counts[])
{
    struct random random = {.key = seed};
    int order[STEPS * THREADS];
    int64_t rarity = seed % 2 ? 6000 : 5;
    for (int i = 0; i < STEPS * THREADS; i++) {
        int other = random_below(&random, rarity) < 5 ? i - (int)random_below(&random, i % 600 + 1) : i;
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
    for (int i = 0; i < STEPS * THREADS; i++) {
        uint32_t step = (uint32_t)order[i] / THREADS, input = (uint32_t)order[i] % THREADS;
        int64_t fate = step == 0 || (step + 1) % FRAMES_A_SECOND == 0 || step == STEPS - 1
                           ? 9
                           : random_below(&random, rarity);
        int code = codes[step][input] = fate < 2 ? -1 : (int)random_below(&random, 256);
        if (fate == 1)
            put_frame(file, 999, 7, 5, 0xFF, INVALID | REAL | EIGHT_BITS);
        for (int copy = 0; code >= 0 && copy <= (fate == 2); copy++)
            put_frame(file, 50 + step / FRAMES_A_SECOND, step % FRAMES_A_SECOND, THREAD_IDS[input],
                      code ^ copy, 0);
        counts[FAULT_INVALID] += fate == 1;
        counts[FAULT_REPEATED] += fate == 2;
    }
}

static void damage_is_zero_and_counted(void **state)
{
    (void)state;
    static int codes[STEPS][THREADS];
    for (uint64_t seed = 0; seed < 8; seed++) {
        int64_t counts[FAULT_KINDS] = {0}, valid[THREADS * THREADS] = {0};
        struct memory_file file = memory_file_open();
        write_damaged(&file, seed, codes, counts);
        fwrite("cut short", 1, (size_t)(counts[FAULT_CUT] = 9), file.file);
        const struct reading *reading =
            read_and_close(&file, 1, (struct read_options){.is_unmapped = seed / 4});
        assert_int_equal(reading->shape.spectra, 8 * STEPS);
        for (int step = 0; step < STEPS; step++) {
            int absent = 0;
            for (int i = 0, baseline = 0; i < THREADS; i++) {
                int code = codes[step][i], expected = code < 0 ? 0 : ((code << 4 | code >> 4) & 0xFF) ^ 0x88;
                for (int spectrum = 8 * step; spectrum < 8 * step + 8; spectrum++)
                    assert_int_equal(reading->samples[spectrum * THREADS + i], expected);
                for (int j = i; j < THREADS; j++)
                    valid[baseline++] += code >= 0 && codes[step][j] >= 0 ? 8 : 0;
                absent += code < 0;
            }
            counts[absent == THREADS ? FAULT_GAP : FAULT_ABSENT] += absent == THREADS ? 8 : absent;
        }
        assert_memory_equal(reading->valid, valid, 6 * sizeof valid[0]);
        assert_memory_equal(reading->faults.counts, counts, sizeof counts);
    }
}

static void frames_after_the_window_are_lost(void **state)
{
    (void)state;
    struct memory_file file = memory_file_open();
    for (uint32_t step = 0; step < VDIF_WINDOW_STEPS + 5; step++)
        put_frame(&file, 1, step + 1, 0, 0x99, 0);
    put_frame(&file, 1, 0, 0, 0x99, 0);
    put_frame(&file, 1, VDIF_WINDOW_STEPS + 5, 1, 0x99, 0);
    const struct reading *reading = read_and_close(&file, 1, (struct read_options){0});
    assert_int_equal(reading->shape.antennas, 1);
    assert_int_equal(reading->faults.counts[FAULT_LATE], 2);
}

/* No header gives the rate, and the second file never sees a second end. */
static void a_stack_pairs_frames_by_their_stamps(void **state)
{
    (void)state;
    struct memory_file files[] = {memory_file_open(), memory_file_open()};
    for (uint32_t step = 2; step < 8; step++)
        put_frame(&files[1], step / 4, step % 4, 0, 0x80 + (int)step, 0);
    put_frame(&files[0], 1, 1, 0, 0x89, 0);
    const struct reading *reading = read_and_close(files, 2, (struct read_options){.is_stacked = true});
    assert_int_equal(reading->shape.spectra, 48);
    assert_memory_equal(reading->samples + 2 * 24, "\x10\xD0", 2);
    assert_memory_equal(reading->valid, ((int64_t[]){8, 8, 48}), 3 * sizeof(int64_t));
}

static void a_stated_rate_shows_a_lost_end_of_a_second(void **state)
{
    (void)state;
    struct memory_file file = memory_file_open();
    put_frame(&file, 1, 0, 0, 0x99, 0);
    put_frame(&file, 2, 0, 0, 0x99, 0);
    assert_int_equal(
        read_and_close(&file, 1, (struct read_options){.sample_rate_hz = 80})->faults.counts[FAULT_GAP], 72);
}

static void a_frame_of_another_shape_is_damage(void **state)
{
    (void)state;
    const int kinds[] = {REAL, EIGHT_BITS, TWO_CHANNELS};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (uint32_t odd = 0; odd < 3; odd++) {
            struct memory_file file = memory_file_open();
            for (uint32_t frame = 0; frame < 6; frame++)
                put_frame(&file, 1, frame, 0, 0x99, frame == odd ? kinds[i] : 0);
            const struct reading *reading = read_and_close(&file, 1, (struct read_options){0});
            assert_int_equal(reading->valid[0], 40);
            assert_int_equal(reading->faults.counts[FAULT_DAMAGED], 40);
        }
    struct memory_file file = memory_file_open();
    put_frame(&file, 1, 0, 0, 0, INVALID);
    put_frame(&file, 1, 1, 0, 0, INVALID);
    expect_refusal(&file, "no whole, valid");
}

static void frames_that_are_all_far_apart_are_kept(void **state)
{
    (void)state;
    struct memory_file file = memory_file_open();
    for (uint32_t second = 0; second < 500; second += 100)
        put_frame(&file, second, 0, 0, 0x99, 0);
    assert_int_equal(read_and_close(&file, 1, (struct read_options){0})->valid[0], 40);
}

static void frames_are_found_after_megabytes_of_nothing(void **state)
{
    (void)state;
    enum { IDLE_FRAMES = 150000 };
    for (int is_zeros = 0; is_zeros < 2; is_zeros++) {
        struct memory_file file = memory_file_open();
        for (uint32_t frame = 0; frame < IDLE_FRAMES && !is_zeros; frame++)
            put_frame(&file, 1, frame, 0, 0, INVALID);
        fseek(file.file, 40 * IDLE_FRAMES, SEEK_SET);
        for (uint32_t frame = 0; frame < 4; frame++)
            put_frame(&file, 2, frame, 0, 0x99, 0);
        const struct reading *reading = read_and_close(&file, 1, (struct read_options){0});
        assert_int_equal(reading->valid[0], 32);
        assert_int_equal(reading->faults.counts[is_zeros ? FAULT_DAMAGED : FAULT_INVALID],
                         is_zeros ? 40 * IDLE_FRAMES : IDLE_FRAMES);
    }
}

/* Weak noise has bytes of few values, which easily look like lengths and stamps that agree. */
static void headerless_noise_is_not_taken_for_frames(void **state)
{
    (void)state;
    struct random random = {.key = 1};
    for (int i = 0; i < 24; i++) {
        struct memory_file file = memory_file_open();
        for (int64_t n = 20000 + random_below(&random, 100000); n > 0; n--)
            fputc((int)(128 * (i % 2) + random_below(&random, 3 + i * i / 4) -
                        random_below(&random, 3 + i * i / 4)),
                  file.file);
        expect_refusal(&file, "not VDIF");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_follow_the_rule_or_the_switches),
        cmocka_unit_test(damage_is_zero_and_counted),
        cmocka_unit_test(frames_after_the_window_are_lost),
        cmocka_unit_test(a_stack_pairs_frames_by_their_stamps),
        cmocka_unit_test(a_stated_rate_shows_a_lost_end_of_a_second),
        cmocka_unit_test(a_frame_of_another_shape_is_damage),
        cmocka_unit_test(frames_that_are_all_far_apart_are_kept),
        cmocka_unit_test(frames_are_found_after_megabytes_of_nothing),
        cmocka_unit_test(headerless_noise_is_not_taken_for_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
