#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/base/clock.h"
#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/measure/ceilings.h"
#include "harness/measure/duel.h"
#include "harness/measure/verify.h"

enum { FEWEST_ROUNDS = 8, FIRST_LOOK = 32, WINDOW_BYTES = 32 << 20, POSTS_MAX = 2 * DEVICES_MAX + 1 };

/* An open device. Its latest problem is kept, as a sweep's variants tend to lead at the same shape. */
struct post {
    struct device *device;
    struct host_memory window;
    struct runner *evictor;
    struct fixture *fixture;
};

struct side {
    struct verifier verifier;
    struct fixture *own_fixture;
    struct run_mode mode;
};

struct server {
    struct post posts[POSTS_MAX];
    struct duel duel;
    struct side sides[DUEL_SIDES_MAX];
};

/* The process ends if what follows takes longer. 0 lifts the limit. */
static void limit_time(double seconds)
{
    alarm((unsigned)fmin(ceil(seconds), 1e9));
}

static struct post *find_post(struct server *server, const struct request *request, struct error *error)
{
    struct post *post = server->posts;
    while (post->device && !text_equal(device_describe(post->device)->id, request->device_id))
        post++;
    struct device_info info;
    if (post->device)
        return post;
    post->device = device_find(request->device_id, 0, &info, error) ? device_create(&info, error) : NULL;
    return post->device && device_allocate_host(post->device, WINDOW_BYTES, true, &post->window, error)
               ? post
               : NULL;
}

static struct fixture *find_fixture(struct post *post, struct side *side, bool is_first,
                                    const struct point *point, struct error *error)
{
    if (post->fixture && fixture_matches(post->fixture, point))
        return post->fixture;
    if (!is_first) {
        side->own_fixture = fixture_create(post->device, point, error);
        return side->own_fixture;
    }
    fixture_destroy(post->fixture);
    post->fixture = fixture_create(post->device, point, error);
    return post->fixture;
}

/* As in a measurement, a host variant is resident already and starts with a cold cache. */
static bool choose_mode(struct post *post, const struct plan *plan, bool is_resident, struct run_mode *mode,
                        struct error *error)
{
    bool is_host = plan->device.backend == BACKEND_CPU;
    if (is_resident && !is_host && plan->is_streamed)
        return FAIL(error, ERROR_INPUT,
                    "it overlaps copies with kernels, so has no resident time; leave out --resident");
    if (!is_host && !is_resident)
        return true;
    if (!post->evictor)
        post->evictor = ceilings_create_evictor(post->device, error);
    *mode = (struct run_mode){.is_resident = !is_host, .evictor = post->evictor};
    return post->evictor != NULL;
}

static bool set_up(struct server *server, int index, struct error *error)
{
    const struct request *request = &server->duel.sides[index];
    struct side *side = &server->sides[index];
    struct verifier *verifier = &side->verifier;
    limit_time(fmax(server->duel.timeout_seconds, 120));
    struct post *post = find_post(server, request, error);
    struct plan *plan = post ? plan_for_point(&request->point, device_describe(post->device), error) : NULL;
    if (plan && plan->is_declined) {
        FAIL(error, ERROR_INPUT, "it cannot run this: %s", plan->failure.message);
        plan_destroy(plan);
        return false;
    }
    verifier->runner = plan ? runner_create(post->device, plan, error) : NULL;
    if (!verifier->runner ||
        !choose_mode(post, verifier->runner->plan, server->duel.is_resident, &side->mode, error))
        return false;
    limit_time(0);
    verifier->window = &post->window;
    verifier->fixture = find_fixture(post, side, index == 0, &request->point, error);
    if (verifier->fixture && runner_allocate(verifier->runner, NULL, error))
        verifier->ports = fixture_lend(verifier->fixture, verifier->runner, error);
    return verifier->ports != NULL;
}

static bool run_once(struct server *server, int index, struct run_mode mode, double *ms, struct error *error)
{
    struct run_times times;
    limit_time(server->duel.timeout_seconds);
    bool ok = runner_run(server->sides[index].verifier.runner, mode, &times, error);
    limit_time(0);
    *ms = ok ? times.total_ms : NAN;
    return ok && (*ms > 0 || FAIL(error, ERROR_SYSTEM, "the device's timer gave %g ms", *ms));
}

static bool verify(struct server *server, int index, struct error *error)
{
    struct side *side = &server->sides[index];
    struct verifier *verifier = &side->verifier;
    double ms;
    if (!verify_prepare(verifier, error) || !run_once(server, index, (struct run_mode){0}, &ms, error) ||
        !verify_memory(verifier, error) || !verify_answer(verifier, error))
        return false;
    return !side->mode.is_resident ||
           (verify_prepare_resident(verifier, error) && run_once(server, index, side->mode, &ms, error) &&
            verify_fetch_resident(verifier, error) && verify_answer(verifier, error));
}

static bool for_each_side(struct server *server, bool (*act)(struct server *, int, struct error *),
                          struct error *error)
{
    for (int i = 0; i < server->duel.side_count; i++)
        if (!act(server, i, error)) {
            const struct point *point = &server->duel.sides[i].point;
            error_prefix(error, "%s%s%s", point->variant->name, point->params.count ? " " : "",
                         values_describe(&point->params).text);
            return false;
        }
    return true;
}

/* True if each ratio to the first side is precise; or, after a tenth of the time, if the interval leaves no
 * doubt on which side of the threshold it is. It looks only when the rounds have doubled, as each look is a
 * chance to err. */
static bool is_settled(const struct duel *duel, double spent_ms)
{
    int count = duel->round_count;
    if (count < FIRST_LOOK || (count & (count - 1)) != 0)
        return false;
    double above = 1 + duel->threshold, below = 1 / above;
    for (int i = 1; i < duel->side_count; i++) {
        struct ratio ratio = ratio_of_pairs(duel->ms[0], duel->ms[i], count);
        bool is_precise = ratio.high / ratio.low <= 1 + duel->threshold / 2;
        bool is_plain =
            ratio.low > above || ratio.high < below || (ratio.low >= below && ratio.high <= above);
        if (!is_precise && !(is_plain && spent_ms >= duel->sample_seconds * 100))
            return false;
    }
    return true;
}

static bool needs_round(const struct duel *duel, double spent_ms)
{
    return duel->round_count < FEWEST_ROUNDS ||
           (duel->round_count < PAIRS_MAX && spent_ms < duel->sample_seconds * 1e3 &&
            !is_settled(duel, spent_ms));
}

/* Each round starts at a random side, so that none keeps meeting the same moment of a periodic disturbance.
 */
static bool alternate(struct server *server, struct error *error)
{
    struct duel *duel = &server->duel;
    struct random random = {.key = duel->sides[0].point.seed};
    double start_ms = clock_now_ms();
    for (duel->round_count = 0; needs_round(duel, clock_now_ms() - start_ms); duel->round_count++) {
        int first = (int)random_below(&random, duel->side_count);
        for (int turn = 0; turn < duel->side_count; turn++) {
            int i = (first + turn) % duel->side_count;
            if (!run_once(server, i, server->sides[i].mode, &duel->ms[i][duel->round_count], error))
                return false;
        }
    }
    return true;
}

static bool read_duel(struct duel *duel, const char *line, struct error *error)
{
    cJSON *question = cJSON_Parse(line), *sides = json_member(question, "sides");
    duel->side_count = cJSON_GetArraySize(sides);
    duel->is_resident = cJSON_IsTrue(json_member(question, "is_resident"));
    duel->threshold = json_number(question, "threshold");
    duel->sample_seconds = json_number(question, "sample_seconds");
    duel->timeout_seconds = json_number(question, "timeout_seconds");
    bool ok = (duel->side_count >= 2 && duel->side_count <= DUEL_SIDES_MAX) ||
              FAIL(error, ERROR_INPUT, "that is not a duel");
    for (int i = 0; ok && i < duel->side_count; i++)
        ok = request_from_json(&duel->sides[i], cJSON_GetArrayItem(sides, i), error);
    cJSON_Delete(question);
    return ok;
}

/* After a failure nothing in this process is trusted, so it serves no more. */
static bool hold_duel(struct server *server, const char *line)
{
    struct error error = {0};
    struct duel *duel = &server->duel;
    bool ok = read_duel(duel, line, &error) && for_each_side(server, set_up, &error) &&
              for_each_side(server, verify, &error) && alternate(server, &error) &&
              for_each_side(server, verify, &error);
    cJSON *answer = cJSON_CreateObject(), *times = cJSON_AddArrayToObject(answer, "times_ms");
    for (int i = 0; ok && i < duel->side_count; i++)
        cJSON_AddItemToArray(times, cJSON_CreateDoubleArray(duel->ms[i], duel->round_count));
    cJSON_AddStringToObject(answer, "error", error.message);
    cJSON_AddNumberToObject(answer, "kind", error.kind);
    char *text = cJSON_PrintUnformatted(answer);
    ok = text && dprintf(DUEL_SOCKET, "%s\n", text) > 0 && ok;
    free(text);
    cJSON_Delete(answer);
    limit_time(60);
    for (int i = 0; i < DUEL_SIDES_MAX; i++) {
        runner_destroy(server->sides[i].verifier.runner);
        fixture_destroy(server->sides[i].own_fixture);
        server->sides[i] = (struct side){0};
    }
    limit_time(0);
    return ok;
}

bool duel_serve(struct error *error)
{
    int type;
    FILE *questions = getsockopt(DUEL_SOCKET, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0
                          ? fdopen(DUEL_SOCKET, "r")
                          : NULL;
    if (!questions)
        return FAIL(error, ERROR_INPUT,
                    "the duel command is for the harness's own use; see `harness diff --help`");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    prctl(PR_SET_NAME, "harness");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct server *server = allocate(1, sizeof *server, error);
    bool ok = server != NULL;
    char *line = NULL;
    size_t capacity = 0;
    while (ok && getline(&line, &capacity, questions) > 0 && hold_duel(server, line))
        continue;
    limit_time(60);
    for (int i = 0; ok && i < POSTS_MAX && server->posts[i].device; i++) {
        struct post *post = &server->posts[i];
        fixture_destroy(post->fixture);
        runner_destroy(post->evictor);
        device_free_host(post->device, &post->window);
        device_destroy(post->device);
    }
    free(server);
    free(line);
    fclose(questions);
    return ok;
}
