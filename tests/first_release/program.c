/* A program written for the first release, whose header is beside it, with the habits that that library
 * allowed. Usage: program DEVICE. It prints nothing unless a sum is wrong or a call fails. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "xengine.h"

enum { INPUTS_MAX = 3, CHANNELS = 64, SPECTRA = 1000, VALUES_MAX = CHANNELS * INPUTS_MAX * (INPUTS_MAX + 1) };
static uint8_t samples[SPECTRA * INPUTS_MAX * CHANNELS];

#define CHECK(condition) check(condition, #condition)
static void check(int holds, const char *text)
{
    if (!holds) {
        fprintf(stderr, "false: %s (%s)\n", text, xengine_error());
        exit(1);
    }
}

static int64_t part(int nibble)
{
    return ((nibble & 15) ^ 8) - 8;
}

static void check_sums(xengine *engine, int64_t inputs)
{
    int64_t sums[VALUES_MAX], *sum = sums, spectra = 0;
    CHECK(xengine_read(engine, sums, CHANNELS * inputs * (inputs + 1), &spectra) == XENGINE_OK);
    CHECK(spectra == SPECTRA);
    for (int channel = 0; channel < CHANNELS; channel++)
        for (int i = 0; i < inputs; i++)
            for (int j = i; j < inputs; j++, sum += 2) {
                for (int t = 0; t < SPECTRA; t++) {
                    int a = samples[(t * inputs + i) * CHANNELS + channel],
                        b = samples[(t * inputs + j) * CHANNELS + channel];
                    sum[0] -= part(a >> 4) * part(b >> 4) + part(a) * part(b);
                    sum[1] -= part(a) * part(b >> 4) - part(a >> 4) * part(b);
                }
                CHECK(sum[0] == 0 && sum[1] == 0);
            }
}

static void correlate(int64_t inputs, const char *device, const char *option)
{
    int64_t spectrum_bytes = inputs * CHANNELS, room;
    xengine *engine;
    void *lent;
    CHECK(xengine_create(&engine, inputs, CHANNELS, 4, device, (const char *[]){option, NULL}) == XENGINE_OK);
    CHECK(strstr(xengine_describe(engine), " on ") != NULL);
    for (int t = 0; t < SPECTRA; t++)
        CHECK(xengine_push(engine, samples + t * spectrum_bytes, 1) == XENGINE_OK);
    CHECK(xengine_push(engine, samples, -1) == XENGINE_BAD_ARGUMENT);
    CHECK(xengine_read(engine, &room, 1, NULL) == XENGINE_BAD_ARGUMENT);
    check_sums(engine, inputs);

    /* It borrows the buffer once, keeps it, and pushes it in two parts. */
    CHECK(xengine_buffer(engine, &lent, &room) == XENGINE_OK);
    CHECK(room == (option ? SPECTRA : (8 << 20) / spectrum_bytes / 128 * 128));
    for (int round = 0; round < 2; round++) {
        memcpy(lent, samples, (size_t)(SPECTRA * spectrum_bytes));
        CHECK(xengine_push(engine, lent, 300) == XENGINE_OK);
        CHECK(xengine_push(engine, (char *)lent + 300 * spectrum_bytes, SPECTRA - 300) == XENGINE_OK);
        check_sums(engine, inputs);
    }
    xengine_destroy(engine);
}

static void filter(const char *device)
{
    const float in[4] = {2, 4, 6, 8};
    float out[4];
    int64_t written;
    xengine_block *block;
    CHECK(xengine_block_create(&block, "fir_filter", (const char *[]){"type=float", "values=0.5,0.5", NULL},
                               device) == XENGINE_OK);
    CHECK(xengine_block_process(block, (const void *[]){in}, 4, (void *[]){out}, 4, &written) == XENGINE_OK);
    CHECK(written == 4 && out[0] == 1 && out[3] == 7);
    xengine_block_destroy(block);
}

int main(int count, char **words)
{
    CHECK(count == 2);
    for (size_t i = 0; i < sizeof samples; i++)
        samples[i] = (uint8_t)(i * i * 2654435761u >> 24);
    correlate(3, words[1], NULL);
    correlate(3, words[1], "spectra=1000");
    correlate(2, "auto", NULL);
    filter(words[1]);
    return 0;
}
