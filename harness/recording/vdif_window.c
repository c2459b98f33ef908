#include "harness/recording/vdif_window.h"

#include <stdlib.h>

#include "harness/base/clock.h"

enum { NEAR_STEPS = 64, NEAR_SECONDS = 2, STEP_FRAMES_MAX = 4096, STRAY_THREAD_RARITY = 16 };

static struct time_step *find_step(struct window *window, int64_t time, bool is_live)
{
    size_t low = 0, high = window->step_count;
    if (high > 0 && window_step(window, high - 1)->time <= time)
        low = high - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int64_t found = window_step(window, middle)->time;
        if (found == time)
            return window_step(window, middle);
        if (found < time)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t place = window->step_count++; place > low; place--) {
        *window_step(window, place) = *window_step(window, place - 1);
        window_step(window, place)->overtaken++;
    }
    *window_step(window, low) = (struct time_step){.time = time,
                                                   .frames = NO_FRAME,
                                                   .came_late = low + 1 < window->step_count,
                                                   .arrival_ms = is_live ? clock_now_ms() : 0};
    return window_step(window, low);
}

static bool has_frame(struct window *window, const struct time_step *step, int source)
{
    if (step->thread_bits >> source % 64 & 1)
        for (int at = step->frames; at != NO_FRAME; at = window->frames[at].next) {
            if (window->frames[at].source == source)
                return true;
            window->has_stations |= window->frames[at].source % VDIF_THREADS == source % VDIF_THREADS;
        }
    return false;
}

static bool is_near(const struct window *window, int64_t time, int64_t other_time)
{
    int64_t early = min_i64(time, other_time), late = max_i64(time, other_time);
    int64_t seconds = time_second(late) - time_second(early);
    return seconds <= NEAR_SECONDS &&
           seconds * window->second_frames + time_frame(late) - time_frame(early) <= NEAR_STEPS;
}

bool window_add(struct window *window, int64_t time, struct frame frame, bool *is_repeated,
                struct error *error)
{
    struct time_step *step = find_step(window, time, frame.chunk->stream->is_live);
    if ((*is_repeated = has_frame(window, step, frame.source)))
        return true;
    if (step->frame_count == STEP_FRAMES_MAX)
        return FAIL(error, ERROR_INPUT, "it has over %d threads of different stations; split it by station",
                    STEP_FRAMES_MAX);
    int at = window->spare;
    if (at != NO_FRAME)
        window->spare = window->frames[at].next;
    else if (grow(&window->frames, window->frame_count, sizeof *window->frames, error))
        at = (int)window->frame_count++;
    else
        return false;
    window->frames[at] = (struct frame){chunk_hold(frame.chunk), frame.payload, frame.source, NO_FRAME};
    *(step->frames == NO_FRAME ? &step->frames : &window->frames[step->last].next) = at;
    step->last = at;
    step->frame_count++;
    step->thread_bits |= 1ull << frame.source % 64;

    int64_t *recent = window->recent_times;
    if (recent[0])
        window->near_surplus += is_near(window, time, recent[0]) || is_near(window, time, recent[1]) ? 1 : -1;
    recent[1] = recent[0];
    recent[0] = time;
    return true;
}

bool window_is_stray(struct window *window, size_t place)
{
    const struct time_step *step = window_step(window, place);
    int64_t before = place > 0 ? window_step(window, place - 1)->time : window->left_time;
    int64_t after = place + 1 < window->step_count ? window_step(window, place + 1)->time : 0;
    if ((!before && !after) || window->near_surplus < 0 || is_near(window, before, step->time) ||
        (step->frame_count > 1 && !step->overtaken && !step->came_late))
        return false;
    bool is_past_its_second = window->left_time && time_second(after) > time_second(step->time) &&
                              time_frame(step->time) >= window->second_frames + NEAR_STEPS;
    return is_past_its_second || !is_near(window, step->time, after);
}

struct frame window_take(struct window *window, int *list)
{
    struct frame frame = window->frames[*list];
    window->frames[*list] = (struct frame){.next = window->spare};
    window->spare = *list;
    *list = frame.next;
    return frame;
}

int window_drop(struct window *window, bool is_latest)
{
    struct time_step *step = window_step(window, is_latest ? window->step_count - 1 : 0);
    while (step->frames != NO_FRAME)
        chunk_release(window_take(window, &step->frames).chunk);
    window->first_step += !is_latest;
    window->step_count--;
    return step->frame_count;
}

static void find_stray_threads(struct window *window, bool is_stray[VDIF_THREADS])
{
    struct {
        int64_t frames;
        size_t next_place;
        bool is_steady;
    } threads[VDIF_THREADS] = {0};
    int64_t most = 0;
    for (size_t place = 0; place < window->step_count; place++)
        for (int at = window_step(window, place)->frames; at != NO_FRAME; at = window->frames[at].next) {
            int id = window->frames[at].source % VDIF_THREADS;
            threads[id].is_steady |= place > 0 && threads[id].next_place == place;
            threads[id].next_place = place + 1;
            most = max_i64(most, ++threads[id].frames);
        }
    for (int id = 0; id < VDIF_THREADS; id++)
        is_stray[id] = !threads[id].is_steady && threads[id].frames * STRAY_THREAD_RARITY <= most;
}

int64_t window_drop_stray_threads(struct window *window)
{
    bool is_stray[VDIF_THREADS];
    find_stray_threads(window, is_stray);
    int64_t dropped = 0;
    size_t kept_steps = 0;
    for (size_t place = 0; place < window->step_count; place++) {
        struct time_step step = *window_step(window, place);
        for (int *link = &step.frames; *link != NO_FRAME;)
            if (is_stray[window->frames[*link].source % VDIF_THREADS]) {
                chunk_release(window_take(window, link).chunk);
                step.frame_count--;
                dropped++;
            } else {
                step.last = *link;
                link = &window->frames[*link].next;
            }
        if (step.frame_count > 0)
            *window_step(window, kept_steps++) = step;
    }
    window->step_count = kept_steps;
    return dropped;
}

int window_leave(struct window *window)
{
    const struct time_step *step = window_step(window, 0);
    window->left_time = step->time;
    window->second_frames = max_i64(window->second_frames, time_frame(step->time) + 1);
    window->first_step++;
    window->step_count--;
    return step->frames;
}

void window_destroy(struct window *window)
{
    for (size_t i = 0; i < window->frame_count; i++)
        if (window->frames[i].chunk)
            chunk_release(window->frames[i].chunk);
    free(window->frames);
}
