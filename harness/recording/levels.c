#include "harness/recording/levels.h"

#include <math.h>

enum { SAMPLED_BYTES = 1 << 16 };
static const double HARMLESS_COHERENCE = 0.0025, STANDARD_ERRORS = 5;

void levels_sample(struct levels *levels, const uint8_t *codes, int64_t count)
{
    for (int64_t i = 0; i < count && levels->count < SAMPLED_BYTES; i++, levels->count++) {
        int value = codes[i] - 128;
        levels->extremes += value < -64 || value >= 64;
        levels->sum += value;
        levels->squares += value * value;
    }
}

bool levels_look_signed(const struct levels *levels)
{
    return levels->extremes > levels->count * 3 / 4;
}

double levels_false_coherence(const struct levels *levels)
{
    double count = (double)max_i64(levels->count, 1), mean = (double)levels->sum / count;
    double power = (double)levels->squares / count;
    bool is_half_low = fabs(mean + 0.5) < 0.25 && -mean > STANDARD_ERRORS * sqrt(power / count);
    return is_half_low && mean * mean > HARMLESS_COHERENCE * power ? mean * mean / power : 0;
}
