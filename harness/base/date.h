/* Dates and times of day as text, in the form of ISO 8601. */
#pragma once

#include "harness/base/text.h"

struct date {
    int64_t second;       /* Unix time; without a zone, the text is taken as UTC */
    const char *fraction; /* in the text: the point and its digits */
    int fraction_length;
    bool has_zone, is_past_month; /* February 30 is read as a day of March */
};

/* Reads 2024-06-27T17:32:26.5+01:00, and returns what follows it, or NULL. The fraction and the zone are
 * optional, and "-" or " " may stand for the T. */
const char *date_parse(const char *text, struct date *date);

/* 2024-06-27T16:32:26, in UTC. */
struct short_text date_text(int64_t second);
