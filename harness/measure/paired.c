#include "harness/measure/paired.h"

#include "harness/base/clock.h"
#include "harness/base/random.h"
#include "harness/store/status.h"

enum { FEWEST_ROUNDS = 8, FIRST_LOOK = 32 };

cJSON *paired_to_json(const struct paired *paired)
{
    cJSON *object = cJSON_CreateObject(), *sides = cJSON_AddArrayToObject(object, "sides");
    for (int i = 0; i < paired->side_count; i++)
        cJSON_AddItemToArray(sides, request_to_json(&paired->sides[i]));
    cJSON_AddBoolToObject(object, "is_resident", paired->is_resident);
    cJSON_AddNumberToObject(object, "threshold", paired->threshold);
    cJSON_AddNumberToObject(object, "sample_seconds", paired->sample_seconds);
    return object;
}

bool paired_from_json(struct paired *paired, const cJSON *object, struct spec_list *specs,
                      struct error *error)
{
    const cJSON *sides = json_member(object, "sides");
    paired->side_count = (int)min_i64(cJSON_GetArraySize(sides), SIDES_MAX);
    paired->is_resident = cJSON_IsTrue(json_member(object, "is_resident"));
    paired->threshold = json_number(object, "threshold");
    paired->sample_seconds = json_number(object, "sample_seconds");
    for (int i = 0; i < paired->side_count; i++)
        if (!request_from_json(&paired->sides[i], cJSON_GetArrayItem(sides, i), specs, error))
            return false;
    return true;
}

bool paired_blame(const struct request *side, struct error *error)
{
    cJSON *point = cJSON_CreateObject();
    point_to_json(&side->point, point);
    error_prefix(error, "%s%s%s", side->point.variant->name, side->point.params.count ? " " : "",
                 values_describe_json(json_member(point, "params")).text);
    cJSON_Delete(point);
    return false;
}

static bool verify_all(const struct paired *paired, struct measurement sides[], struct error *error)
{
    for (int i = 0; i < paired->side_count; i++)
        if (!sides[i].protocol->verify(&sides[i], paired->is_resident, error))
            return paired_blame(sides[i].request, error);
    return true;
}

/* True if each ratio to the first side is precise; or, after a tenth of the time, if the interval leaves no
 * doubt on which side of the threshold it is. It looks only when the rounds have doubled, as each look is a
 * chance to err. */
static bool is_settled(const struct paired *paired, double spent_ms)
{
    int count = paired->round_count;
    if (count < FIRST_LOOK || (count & (count - 1)) != 0)
        return false;
    double above = 1 + paired->threshold, below = 1 / above;
    for (int i = 1; i < paired->side_count; i++) {
        struct ratio ratio = ratio_of_pairs(paired->ms[0], paired->ms[i], count);
        bool is_precise = ratio.high / ratio.low <= 1 + paired->threshold / 2;
        bool is_plain =
            ratio.low > above || ratio.high < below || (ratio.low >= below && ratio.high <= above);
        if (!is_precise && !(is_plain && spent_ms >= paired->sample_seconds * 100))
            return false;
    }
    return true;
}

static bool needs_round(const struct paired *paired, double spent_ms)
{
    return paired->round_count < FEWEST_ROUNDS ||
           (paired->round_count < PAIRS_MAX && spent_ms < paired->sample_seconds * 1e3 &&
            !is_settled(paired, spent_ms));
}

/* Each round starts at a random side, so that none keeps meeting the same moment of a periodic disturbance.
 */
static bool alternate(struct paired *paired, struct measurement sides[], struct error *error)
{
    struct random random = {.key = paired->sides[0].point.seed};
    double start_ms = clock_now_ms();
    for (paired->round_count = 0; needs_round(paired, clock_now_ms() - start_ms); paired->round_count++) {
        int first = (int)random_below(&random, paired->side_count);
        for (int turn = 0; turn < paired->side_count; turn++) {
            int i = (first + turn) % paired->side_count;
            struct run_times times;
            sides[i].listener("sample");
            if (!runner_run(sides[i].verifier.runner, sides[i].mode, &times, error))
                return false;
            if (!(times.total_ms > 0))
                return FAIL(error, ERROR_SYSTEM, "the device's timer gave %g ms", times.total_ms);
            paired->ms[i][paired->round_count] = times.total_ms;
        }
    }
    return true;
}

/* One of them may be named a winner, so they are checked on many launches, as far as time allows. */
static bool verify_again(const struct paired *paired, struct measurement sides[], struct error *error)
{
    double deadline_ms = clock_now_ms() + paired->sample_seconds * 1e3 / 4;
    bool ok;
    do
        ok = verify_all(paired, sides, error);
    while (ok && sides->checked_launches < WINNER_LAUNCHES && clock_now_ms() < deadline_ms);
    return ok;
}

cJSON *paired_measure(struct paired *paired, struct measurement sides[], struct error *error)
{
    if (!verify_all(paired, sides, error) || !alternate(paired, sides, error) ||
        !verify_again(paired, sides, error))
        return NULL;
    cJSON *record = status_record(STATUS_OK, NULL), *times = cJSON_AddArrayToObject(record, "times_ms");
    for (int i = 0; i < paired->side_count; i++)
        cJSON_AddItemToArray(times, cJSON_CreateDoubleArray(paired->ms[i], paired->round_count));
    return record;
}

void paired_read_times(struct paired *paired, const cJSON *record)
{
    for (int side = 0; side < paired->side_count; side++) {
        const cJSON *list = cJSON_GetArrayItem(json_member(record, "times_ms"), side), *time;
        paired->round_count = 0;
        cJSON_ArrayForEach (time, list)
            if (paired->round_count < PAIRS_MAX)
                paired->ms[side][paired->round_count++] = time->valuedouble;
    }
}
