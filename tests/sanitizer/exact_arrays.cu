/* A CUDA program that gives libxengine arrays with no byte to spare, and compares its sums with the host's.
 * Usage: exact_arrays INPUTS CHANNELS SPECTRA BITS [OPTION]... */
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "xengine.h"

static void check(int status)
{
    if (status != XENGINE_OK) {
        fprintf(stderr, "%s\n", xengine_error());
        exit(1);
    }
}

int main(int, char **words)
{
    int inputs = atoi(words[1]), channels = atoi(words[2]), spectra = atoi(words[3]), bits = atoi(words[4]);
    xengine *card, *host;
    check(xengine_create(&card, inputs, channels, bits, "cuda:0", words + 5));
    check(xengine_create(&host, inputs, channels, bits, "cpu", words + 5));
    int64_t size_bytes = xengine_visibility_bytes(card);
    std::vector<char> samples((size_t)inputs * channels * spectra * bits / 4), expected(size_bytes),
        got(size_bytes);
    for (char &byte : samples)
        byte = (char)rand();

    void *d_samples, *d_sums;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMalloc(&d_samples, samples.size());
    cudaMalloc(&d_sums, size_bytes);
    cudaMemcpyAsync(d_samples, samples.data(), samples.size(), cudaMemcpyDefault, stream);
    for (int pushes = 1; pushes <= 2; pushes++) {
        for (int n = 0; n < pushes; n++)
            check(xengine_push(host, samples.data(), spectra));
        check(xengine_read_bytes(host, expected.data(), size_bytes, NULL));
        if (pushes == 1) {
            check(xengine_correlate_async(card, d_samples, spectra, d_sums, size_bytes, stream));
        } else {
            check(xengine_push_async(card, d_samples, spectra, stream));
            check(xengine_push(card, samples.data(), spectra));
            check(xengine_read_async(card, d_sums, size_bytes, NULL, stream));
        }
        cudaMemcpyAsync(got.data(), d_sums, size_bytes, cudaMemcpyDefault, stream);
        if (cudaStreamSynchronize(stream) != cudaSuccess || got != expected)
            return fprintf(stderr, "wrong sums from %s\n", xengine_describe(card)), 1;
    }
    xengine_destroy(card);
    xengine_destroy(host);
}
