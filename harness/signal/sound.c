#include "harness/signal/sound.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/library.h"
#include "harness/base/text.h"

enum { PADDING_BYTES_MAX = 512 };

/* From sndfile.h, so that the build does not need it. */
enum { SFM_READ = 0x10, SFC_GET_LOG_INFO = 0x1001 };
struct sound_info {
    int64_t frames;
    int rate, channels, format, sections, is_seekable;
};
static struct {
    void *(*open)(int descriptor, int mode, struct sound_info *info, int closes_descriptor);
    int (*close)(void *file);
    int64_t (*read)(void *file, float *values, int64_t count);
    int (*command)(void *file, int command, void *data, int size_bytes);
    int (*error)(void *file);
    const char *(*explain)(void *file);
    struct error failure;
} sndfile;

struct sound {
    void *file;

    /* A pipe cannot take its head back, so a thread passes the head and the rest on through another. */
    int source, ends[2];
    const char *head;
    int64_t head_bytes;
    bool has_relay;
    pthread_t relay;
};

static void load(void)
{
    const struct library_symbol symbols[] = {
        {"sf_open_fd", &sndfile.open},    {"sf_close", &sndfile.close}, {"sf_read_float", &sndfile.read},
        {"sf_command", &sndfile.command}, {"sf_error", &sndfile.error}, {"sf_strerror", &sndfile.explain}};
    library_load((const char *const[]){"libsndfile.so.1", NULL}, symbols, COUNT_OF(symbols),
                 &sndfile.failure);
}

static void *relay(void *opaque)
{
    struct sound *sound = opaque;
    char bytes[PIPE_BUF]; /* so many are written whole */
    ssize_t count = write(sound->ends[1], sound->head, (size_t)sound->head_bytes);
    while (count > 0 && (count = read(sound->source, bytes, sizeof bytes)) > 0)
        count = write(sound->ends[1], bytes, (size_t)count);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    close(sound->ends[1]);
    sound->ends[1] = -1;
    return NULL;
}

/* The descriptor that gives the file from its start, or -1. */
static int rewound(struct sound *sound)
{
    if (lseek(sound->source, -sound->head_bytes, SEEK_CUR) >= 0)
        return sound->source;
    sound->has_relay = pipe2(sound->ends, O_CLOEXEC) == 0 &&
                       (errno = pthread_create(&sound->relay, NULL, relay, sound)) == 0;
    return sound->has_relay ? sound->ends[0] : -1;
}

/* libsndfile reads what it can of a file whose header disagrees with its length, and only logs that. */
static const char *find_loss(struct sound *sound)
{
    char log[4096] = "";
    sndfile.command(sound->file, SFC_GET_LOG_INFO, log, sizeof log);
    for (char *rest = log, *line; (line = strsep(&rest, "\n"));)
        if (text_starts_with(line, "data : ") && strstr(line, "should be"))
            return "it is shorter than its header says, and is read as far as it goes";
    return NULL;
}

struct sound *sound_open(int descriptor, const char *head, int64_t head_bytes, int64_t *channels,
                         const char **warning, struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (sndfile.failure.kind != ERROR_NONE) {
        FAIL(error, ERROR_SYSTEM, "it is a sound file, and %s; `make setup` installs it",
             sndfile.failure.message);
        return NULL;
    }
    struct sound *sound = allocate(1, sizeof *sound, error);
    if (!sound)
        return NULL;
    *sound = (struct sound){.source = descriptor, .ends = {-1, -1}, .head = head, .head_bytes = head_bytes};
    struct sound_info info = {0};
    int own = rewound(sound);
    if (own < 0 || (own = fcntl(own, F_DUPFD_CLOEXEC, 0)) < 0) /* libsndfile closes what it cannot read */
        FAIL(error, ERROR_SYSTEM, "cannot read it: %s", strerror(errno));
    else if (!(sound->file = sndfile.open(own, SFM_READ, &info, true)))
        FAIL(error, ERROR_INPUT, "libsndfile cannot read it (%s); save it again as WAV",
             sndfile.explain(NULL));
    if (!sound->file) {
        sound_close(sound);
        return NULL;
    }
    *channels = info.channels;
    *warning = sound->has_relay ? NULL : find_loss(sound);
    return sound;
}

void sound_close(struct sound *sound)
{
    if (!sound)
        return;
    if (sound->has_relay) {
        pthread_cancel(sound->relay);
        pthread_join(sound->relay, NULL);
    }
    if (sound->file)
        sndfile.close(sound->file);
    for (int i = 0; i < 2; i++)
        if (sound->ends[i] >= 0)
            close(sound->ends[i]);
    free(sound);
}

/* A recorder that was killed, or that passed 4 GB, leaves a WAV header that counts too few samples. What may
 * follow the samples begins with a name, such as LIST. */
static bool check_rest(const struct sound *sound, struct error *error)
{
    if (!text_starts_with(sound->head, "RIFF"))
        return true;
    char rest[PADDING_BYTES_MAX + 1] = "";
    int64_t count = 0;
    if (!file_fill(sound->has_relay ? sound->ends[0] : sound->source, rest, PADDING_BYTES_MAX,
                   PADDING_BYTES_MAX, &count))
        return FAIL(error, ERROR_SYSTEM, "cannot read it: %s", strerror(errno));
    const char *name = rest + !rest[0];
    return count < PADDING_BYTES_MAX ||
           (isalpha((uint8_t)name[0]) && isalnum((uint8_t)name[1]) && isalnum((uint8_t)name[2])) ||
           text_starts_with(name, "_PMX") ||
           FAIL(error, ERROR_INPUT, "its header counts too few samples; mend it with `sox --ignore-length`");
}

bool sound_read(struct sound *sound, float *values, int64_t count, int64_t *got, struct error *error)
{
    *got = sndfile.read(sound->file, values, count);
    if (sndfile.error(sound->file) != 0)
        return FAIL(error, ERROR_INPUT, "it is damaged (%s); save it again", sndfile.explain(sound->file));
    return *got == count || check_rest(sound, error);
}
