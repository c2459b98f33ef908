#include "harness/base/digest.h"

#include <openssl/sha.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "harness/base/random.h"
#include "harness/base/text.h"

struct digest digest_of(const void *data, size_t size_bytes)
{
    unsigned char hash[SHA256_DIGEST_LENGTH];
    SHA256(data, size_bytes, hash);
    struct digest digest;
    for (size_t i = 0; i < sizeof digest.text / 2; i++)
        text_format(digest.text + 2 * i, 3, "%02x", hash[i]);
    return digest;
}

struct digest digest_unique(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t entropy[6] = {now.tv_sec, now.tv_nsec, getpid()};
    entropy[3] = getrandom(&entropy[4], 2 * sizeof entropy[0], 0); /* time and pid serve if this fails */
    return digest_of(entropy, sizeof entropy);
}

uint64_t digest_checksum(const void *data, size_t size_bytes)
{
    const unsigned char *bytes = data;
    size_t word_count = size_bytes / sizeof(uint64_t);
    uint64_t tail = 0;
    memcpy(&tail, bytes + word_count * sizeof tail, size_bytes % sizeof tail);
    uint64_t sum = random_at(tail, word_count);
#pragma omp parallel for reduction(+ : sum) if (size_bytes > (32 << 20))
    for (size_t i = 0; i < word_count; i++) {
        uint64_t word;
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        sum += random_at(word, i);
    }
    return sum;
}
