/* Dates, in UTC. */
#pragma once

#include "harness/base/text.h"
#include "harness/recording/reader.h"

enum { DAY_SECONDS = 86400, UNIX_EPOCH_MJD = 40587 };

/* A whole text that date_parse reads, between 1900 and 2200. */
bool calendar_parse(const char *text, struct instant *instant);

/* False if the day is not between 1900 and 2200. */
bool calendar_from_mjd(double day, double seconds, struct instant *instant);

/* The same time with no spectra and a fraction below 1. With a rate of 0 the spectra are dropped. */
struct instant calendar_settle(struct instant instant, double sample_rate_hz);

/* A settled instant, to the microsecond. */
struct short_text calendar_text(struct instant instant);

/* VDIF counts every second from the start of a half-year, leap seconds too. These are its first second on a
 * scale that does likewise, and the Unix time of a second on that scale. */
int64_t calendar_vdif_epoch(int half_years);
int64_t calendar_drop_leaps(int64_t second);
