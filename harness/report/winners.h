/* The best point of each variant, device, shape and pattern, for people and for compilers. */
#pragma once

#include "harness/search/objective.h"
#include "harness/store/store.h"

/* Copies, of kind "best", of the winners among records that are ordered by group. Without an objective, a
 * group goes by the one that it was imported with, or else by time. */
cJSON *winners_find(const cJSON *records, const struct objective *wanted);

/* Marks as "stale" each whose variant has other sources now. */
bool winners_mark_stale(struct store *store, cJSON *winners, struct error *error);

/* Drops those on other kinds of input, if any is on the usual one. */
void winners_prefer_usual_pattern(cJSON *winners);

bool winners_print_table(const cJSON *winners, FILE *stream, struct error *error);

/* -D flags for one winner, quoted for a shell where they need it. */
bool winners_print_flags(const cJSON *winners, FILE *stream, struct error *error);

/* A C header for one variant and shape. With several devices, a macro TARGET_<name> chooses. */
bool winners_print_header(const cJSON *winners, FILE *stream, struct error *error);
