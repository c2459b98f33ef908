#include "harness/measure/host_probes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"

typedef uint64_t cache_line __attribute__((vector_size(64)));
enum { LINES_AHEAD = 128, PIECE_LINES = 1 << 15 };

/* Wide loads and prefetching, as a tuned kernel would have: a plain loop reads a third less. */
#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static uint64_t
read_lines(const cache_line *lines, int64_t first, int64_t end)
{
    cache_line sums = {0};
    for (int64_t i = first; i < end; i++) {
        __builtin_prefetch(lines + min_i64(i + LINES_AHEAD, end - 1), 0, 2);
        sums += lines[i];
    }
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

uint64_t host_read(const void *data, int64_t size_bytes)
{
    int64_t count = size_bytes / (int64_t)sizeof(cache_line);
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic)
    for (int64_t first = 0; first < count; first += PIECE_LINES)
        sum += read_lines(data, first, min_i64(first + PIECE_LINES, count));
    return sum;
}

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static void
update_lines(cache_line *lines, int64_t first, int64_t end)
{
    for (int64_t i = first; i < end; i++) {
        __builtin_prefetch(lines + min_i64(i + LINES_AHEAD, end - 1), 0, 2);
        lines[i] += 1;
    }
}

static void update(cache_line *lines, int64_t count)
{
#pragma omp parallel for schedule(dynamic)
    for (int64_t first = 0; first < count; first += PIECE_LINES)
        update_lines(lines, first, min_i64(first + PIECE_LINES, count));
}

/* A few cores wait for each line that they read, but not for one that they write back. So an update in place
 * can move twice the bytes that a read does. */
bool host_memory_rate(int64_t size_bytes, double limit_ms, double *gbs, struct error *error)
{
    int64_t count = size_bytes / (int64_t)sizeof(cache_line);
    size_t whole_bytes = (size_t)count * sizeof(cache_line);
    cache_line *lines = aligned_alloc(sizeof *lines, whole_bytes);
    if (!lines)
        return FAIL_MEMORY(error);
    memset(lines, 0x35, whole_bytes);
    double least_ms = INFINITY, start_ms = clock_now_ms(), now_ms = start_ms;
    for (int round = 0; round < 2 || now_ms < start_ms + limit_ms; round++) {
        lines[0][0] = host_read(lines, size_bytes);
        double read_ms = clock_now_ms() - now_ms;
        update(lines, count);
        double both_ms = clock_now_ms() - now_ms;
        least_ms = fmin(least_ms, fmin(read_ms, (both_ms - read_ms) / 2));
        now_ms += both_ms;
    }
    free(lines);
    *gbs = (double)whole_bytes / least_ms * 1e-6;
    return true;
}

enum { ROUNDS = 1 << 16, PIECES_A_THREAD = 8 };

/* A function that keeps `chains` vectors in registers, enough to fill every pipeline, and returns its count
 * of operations. The build fuses each product with its sum. */
#define DEFINE_MULTIPLY(name, attributes, real, vector_bytes, chains)                                        \
    attributes static double name(void)                                                                      \
    {                                                                                                        \
        typedef real vector __attribute__((vector_size(vector_bytes)));                                      \
        volatile vector sink = {0};                                                                          \
        vector values[chains], half = sink + (real)0.5;                                                      \
        _Pragma("GCC unroll 24") for (int i = 0; i < (chains); i++) values[i] = sink;                        \
        for (int round = 0; round < ROUNDS; round++) {                                                       \
            _Pragma("GCC unroll 24") for (int i = 0; i < (chains); i++) values[i] = values[i] * half + half; \
        }                                                                                                    \
        _Pragma("GCC unroll 24") for (int i = 0; i < (chains); i++) sink = values[i];                        \
        return 2.0 * ROUNDS * (chains) * (vector_bytes) / sizeof(real);                                      \
    }

#ifdef __x86_64__
DEFINE_MULTIPLY(floats_512, __attribute__((target("avx512f"))), float, 64, 16)
DEFINE_MULTIPLY(doubles_512, __attribute__((target("avx512f"))), double, 64, 16)
DEFINE_MULTIPLY(floats_256, __attribute__((target("fma"))), float, 32, 14)
DEFINE_MULTIPLY(doubles_256, __attribute__((target("fma"))), double, 32, 14)
enum { NARROW_CHAINS = 14 };
#else
enum { NARROW_CHAINS = 24 };
#endif
DEFINE_MULTIPLY(floats_128, , float, 16, NARROW_CHAINS)
DEFINE_MULTIPLY(doubles_128, , double, 16, NARROW_CHAINS)

static double multiply(bool is_double)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return is_double ? doubles_512() : floats_512();
    if (__builtin_cpu_supports("fma"))
        return is_double ? doubles_256() : floats_256();
#endif
    return is_double ? doubles_128() : floats_128();
}

double host_multiply(int threads, bool is_double)
{
    double operations = 0;
#pragma omp parallel for reduction(+ : operations) schedule(dynamic) num_threads(threads)
    for (int piece = 0; piece < PIECES_A_THREAD * threads; piece++)
        operations += multiply(is_double);
    return operations;
}
