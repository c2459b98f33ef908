/* A paired comparison times a few points in alternation, one run each in every round, so that drift touches
 * all alike. Each side is verified before and after. */
#pragma once

#include "harness/measure/protocol.h"
#include "harness/store/ratio.h"

enum { SIDES_MAX = 3 };

struct paired {
    int side_count;
    struct request sides[SIDES_MAX];
    bool is_resident;
    double threshold;      /* of the verdicts, as a fraction; it ends early once they are plain */
    double sample_seconds; /* the limit, which gives way until there are enough rounds for an interval */

    int round_count; /* the outcome */
    double ms[SIDES_MAX][PAIRS_MAX];
};

cJSON *paired_to_json(const struct paired *paired);
bool paired_from_json(struct paired *paired, const cJSON *object, struct spec_list *specs,
                      struct error *error);

/* Verifies and times the sides, which are built and allocated. The result is a record with "times_ms". */
cJSON *paired_measure(struct paired *paired, struct measurement sides[], struct error *error);
void paired_read_times(struct paired *paired, const cJSON *record);

/* Puts the side's variant and parameters before the error, and returns false. */
bool paired_blame(const struct request *side, struct error *error);
