/* VDIF frames that wait, sorted by time stamp, for the others of their time step. */
#pragma once

#include "harness/recording/stream.h"
#include "harness/recording/vdif_frame.h"

enum { NO_FRAME = -1, WINDOW_RING_STEPS = 2 * VDIF_WINDOW_STEPS };

struct frame {
    struct chunk *chunk;
    const uint8_t *payload;
    int source; /* the thread, plus VDIF_THREADS times the station */
    int next;
};

struct time_step {
    int64_t time;         /* the second, then the frame's number within it */
    uint64_t thread_bits; /* of its frames' threads, modulo 64 */
    int frames, last;     /* a list, in the order of the file, which is the fastest to read */
    int frame_count;
    int overtaken;  /* by earlier steps that came after it */
    bool came_late; /* after a later step */
    double arrival_ms;
};

struct window {
    struct frame *frames; /* each is in one list: a step's, one that has left, or the spare */
    size_t frame_count;
    int spare;
    struct time_step ring[WINDOW_RING_STEPS];
    size_t first_step, step_count;

    int64_t left_time;     /* of the latest step that has left, or 0 */
    int64_t second_frames; /* in a second: as stated, or the most that have left */
    bool has_stations;     /* some thread and time came from two stations */

    /* Stamps are judged only in a stream in which most are near the ones that came just before. */
    int64_t recent_times[2], near_surplus;
};

static inline int64_t time_second(int64_t time)
{
    return time >> VDIF_FRAME_BITS;
}

static inline int64_t time_frame(int64_t time)
{
    return time % (1 << VDIF_FRAME_BITS);
}

/* Places count from the earliest. */
static inline struct time_step *window_step(struct window *window, size_t place)
{
    return &window->ring[(window->first_step + place) % WINDOW_RING_STEPS];
}

/* Holds the frame's chunk, unless the window has that frame already. */
bool window_add(struct window *window, int64_t time, struct frame frame, bool *is_repeated,
                struct error *error);

/* True if the step's stamp must be wrong: it is far from all others, and only one frame bears it or it came
 * out of turn. */
bool window_is_stray(struct window *window, size_t place);

/* Throws the earliest or the latest step away, and returns the count of its frames. */
int window_drop(struct window *window, bool is_latest);

/* Throws away the frames whose thread id must be wrong, and returns their count. Such an id is rare beside
 * the commonest, and never in two steps running. */
int64_t window_drop_stray_threads(struct window *window);

/* Takes the earliest step out, and returns the list of its frames. */
int window_leave(struct window *window);

/* Takes the first frame off a list. Its hold on its chunk passes to the caller. */
struct frame window_take(struct window *window, int *list);

void window_destroy(struct window *window);
