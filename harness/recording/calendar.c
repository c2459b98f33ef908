#include "harness/recording/calendar.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "harness/base/date.h"

static const int64_t FIRST_SECOND = -2208988800, END_SECOND = 7258118400; /* 1900 and 2200 */

/* The half-years since 2000 that began after a leap second. */
static const int AFTER_LEAPS[] = {12, 18, 25, 31, 34};

bool calendar_parse(const char *text, struct instant *instant)
{
    struct date date;
    const char *end = date_parse(text, &date);
    if (!end || *end || date.is_past_month || date.second < FIRST_SECOND || date.second >= END_SECOND)
        return false;
    *instant = (struct instant){date.second, date.fraction_length ? strtod(date.fraction, NULL) : 0, 0};
    return true;
}

bool calendar_from_mjd(double day, double seconds, struct instant *instant)
{
    if (day < 15020 || day > 124593 || fabs(seconds) > 1e9)
        return false;
    struct instant rough = {((int64_t)day - UNIX_EPOCH_MJD) * DAY_SECONDS,
                            (day - floor(day)) * DAY_SECONDS + seconds, 0};
    *instant = calendar_settle(rough, 0);
    return true;
}

struct instant calendar_settle(struct instant instant, double sample_rate_hz)
{
    long double seconds = instant.fraction;
    if (sample_rate_hz > 0)
        seconds += fmaxl(-1e10, fminl((long double)instant.spectra / sample_rate_hz, 1e10));
    return (struct instant){instant.second + (int64_t)floorl(seconds), (double)(seconds - floorl(seconds)),
                            0};
}

struct short_text calendar_text(struct instant instant)
{
    int64_t microseconds = llround(instant.fraction * 1e6);
    struct short_text result = date_text(instant.second + microseconds / 1000000);
    text_append(result.text, sizeof result.text, ".%06dZ", (int)(microseconds % 1000000));
    return result;
}

int64_t calendar_vdif_epoch(int half_years)
{
    struct tm fields = {.tm_year = 100 + half_years / 2, .tm_mon = half_years % 2 * 6, .tm_mday = 1};
    int64_t second = timegm(&fields);
    for (size_t i = 0; i < COUNT_OF(AFTER_LEAPS); i++)
        second += half_years >= AFTER_LEAPS[i];
    return second;
}

int64_t calendar_drop_leaps(int64_t second)
{
    int64_t leaps = 0;
    for (size_t i = 0; i < COUNT_OF(AFTER_LEAPS); i++)
        leaps += second >= calendar_vdif_epoch(AFTER_LEAPS[i]);
    return second - leaps;
}
