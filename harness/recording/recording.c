#include "harness/recording/recording.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "harness/base/text.h"
#include "harness/recording/file_order.h"

static const int64_t SPECTRA_MAX = 1ll << 53;

/* The inputs of one reader. There are several only in a stack. */
struct track {
    struct reader reader;
    int32_t first_input;
    int64_t delay_spectra;
    struct piece next;
    bool is_unread; /* then `next` says only that nothing comes before its start. A live source may not have
                       it yet */
};

struct recording {
    const char **paths;
    int track_count;
    struct track *tracks;
    struct description description;
    int64_t file_bytes; /* or 0 */

    /* Numbers spectra across seconds. A second lasts as long as stated, or as the longest so far. */
    int64_t second, second_start, second_spectra;

    struct track *earliest; /* whose piece comes next; it is numbered, if it is read. NULL at the end */
    int64_t end_spectrum;   /* of all that has been numbered */
    int64_t gap_spectra;

    struct piece *rests; /* of pieces that the latest batch cut; they all start at its end */
    size_t rest_count;
};

static bool advance(struct track *track, struct error *error)
{
    struct reader *reader = &track->reader;
    track->is_unread = false;
    if (!reader->format->next(reader, &track->next, error)) {
        track->next.spectra = 0;
        return reader_blame(reader, error);
    }
    track->next.first_input += track->first_input;
    track->next.spectrum += track->delay_spectra;
    return true;
}

static bool is_before(const struct piece *a, const struct piece *b)
{
    return a->second != b->second ? a->second < b->second : a->spectrum < b->spectrum;
}

static bool find_earliest(struct recording *recording, struct error *error)
{
    struct track *earliest = NULL;
    for (struct track *track = recording->tracks; track < recording->tracks + recording->track_count; track++)
        if ((track->next.spectra || track->is_unread) &&
            (!earliest || is_before(&track->next, &earliest->next)))
            earliest = track;
    recording->earliest = earliest;
    if (!earliest || earliest->is_unread)
        return true;
    struct piece *piece = &earliest->next;
    int64_t seconds = piece->second - recording->second;
    if (recording->end_spectrum == 0)
        recording->second_start = -piece->spectrum;
    else if (seconds)
        recording->second_start +=
            min_i64(seconds, 4 * SPECTRA_MAX / recording->second_spectra + 1) * recording->second_spectra;
    recording->second = piece->second;
    recording->second_spectra = max_i64(recording->second_spectra, piece->spectrum + piece->spectra);
    piece->spectrum += recording->second_start;
    if (piece->spectrum > SPECTRA_MAX) {
        FAIL(error, ERROR_INPUT, "a time stamp lies over 2^53 spectra after the first; it is corrupt");
        return reader_blame(&earliest->reader, error);
    }
    recording->gap_spectra += max_i64(0, piece->spectrum - recording->end_spectrum);
    recording->end_spectrum = max_i64(recording->end_spectrum, piece->spectrum + piece->spectra);
    return true;
}

/* Adds a track's inputs to the stack, and finds its delay after the first. */
static bool stack(struct recording *recording, struct track *track, struct error *error)
{
    const struct reader *first = &recording->tracks[0].reader;
    const struct description *its = &track->reader.description, *lead = &first->description;
    struct description *whole = &recording->description;
    if (!description_agrees(its, whole, stream_path(&first->stream), error))
        return false;
    if ((its->sample_rate_hz > 0) != (lead->sample_rate_hz > 0))
        return FAIL(error, ERROR_INPUT, "only one of it and %s states a sample rate; give --sample-rate",
                    stream_path(&first->stream));
    bool is_obscure = its->is_counter_obscure || lead->is_counter_obscure;
    if (!first->format->counts_seconds &&
        (its->has_start != lead->has_start || (is_obscure && its->counter != lead->counter) ||
         !instant_distance(lead->start, its->start, lead->sample_rate_hz, &track->delay_spectra)))
        return FAIL(error, ERROR_INPUT,
                    "its headers do not say how many spectra lie between its start and that of %s; "
                    "complete them, or give --sample-rate",
                    stream_path(&first->stream));
    if (is_obscure)
        track->delay_spectra -= its->start.spectra - lead->start.spectra;
    track->first_input = (int32_t)whole->inputs;
    whole->inputs += its->inputs;
    if (its->interleave != lead->interleave || its->members != lead->members)
        whole->interleave = 0;
    if (!whole->interleave || its->layout != whole->layout || whole->layout == LAYOUT_TIME_CHANNEL_INPUT)
        whole->layout = LAYOUT_TIME_INPUT_CHANNEL;
    if (its->inputs != lead->inputs || (its->polarisations && its->polarisations != whole->polarisations))
        whole->polarisations = 1;
    return reader_check_shape(&(struct reader){0}, whole, error);
}

static bool open_tracks(struct recording *recording, int path_count, const struct read_options *options,
                        struct error *error)
{
    int files_each = path_count / recording->track_count;
    for (int i = 0; i < recording->track_count; i++) {
        struct track *track = &recording->tracks[i];
        if (!reader_open(&track->reader, recording->paths + i * files_each, files_each, options, error))
            return false;
        if (i == 0) {
            struct description *whole = &recording->description;
            *whole = track->reader.description;
            if (options->is_stacked && !whole->polarisations)
                whole->polarisations = whole->inputs == 2 ? 2 : 1;
        } else if (!stack(recording, track, error)) {
            return reader_blame(&track->reader, error);
        }
        if (!advance(track, error))
            return false;
    }
    return true;
}

static int64_t measure_files(const char *const *paths, int path_count)
{
    int64_t size_bytes = 0;
    for (int i = 0; i < path_count; i++) {
        struct stat status;
        if (text_equal(paths[i], "-") || stat(paths[i], &status) != 0 || !S_ISREG(status.st_mode))
            return 0;
        size_bytes += status.st_size;
    }
    return size_bytes;
}

static bool set_up(struct recording *recording, const char *const *paths, int path_count,
                   const struct read_options *options, struct error *error)
{
    int track_count = options->is_stacked ? path_count : 1;
    recording->paths = allocate((size_t)path_count, sizeof *recording->paths, error);
    recording->tracks = recording->paths ? allocate((size_t)track_count, sizeof(struct track), error) : NULL;
    if (!recording->tracks)
        return false;
    recording->track_count = track_count;
    for (int i = 0; i < path_count; i++)
        recording->paths[i] = paths[i];
    recording->file_bytes = measure_files(paths, path_count);
    if ((track_count < path_count && !file_order_sort(recording->paths, path_count, options, error)) ||
        !open_tracks(recording, path_count, options, error))
        return false;
    recording->second_spectra = llround(fmin(recording->description.sample_rate_hz, 1e12));
    if (!find_earliest(recording, error))
        return false;
    if (recording->earliest)
        recording->description.start = recording->earliest->reader.description.start;
    return true;
}

struct recording *recording_open(const char *const *paths, int path_count, const struct read_options *options,
                                 struct error *error)
{
    struct recording *recording = allocate(1, sizeof *recording, error);
    if (recording && set_up(recording, paths, path_count, options, error))
        return recording;
    recording_close(recording);
    return NULL;
}

void recording_close(struct recording *recording)
{
    if (!recording)
        return;
    for (size_t i = 0; i < recording->rest_count; i++)
        chunk_release(recording->rests[i].chunk);
    for (int i = 0; recording->tracks && i < recording->track_count; i++) {
        if (recording->tracks[i].next.spectra)
            chunk_release(recording->tracks[i].next.chunk);
        reader_close(&recording->tracks[i].reader);
    }
    free(recording->rests);
    free(recording->tracks);
    free(recording->paths);
    free(recording);
}

const struct description *recording_description(const struct recording *recording)
{
    return &recording->description;
}

int64_t recording_estimate_spectra(const struct recording *recording)
{
    const struct description *shape = &recording->description;
    return divide_up(8 * recording->file_bytes, description_spectrum_bits(shape));
}

static void add_faults(struct faults *all, const struct faults *its)
{
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        all->counts[kind] += its->counts[kind];
    if (levels_look_signed(&its->levels) || levels_false_coherence(&its->levels) > 0)
        all->levels = its->levels;
    if (its->late_thread)
        all->late_thread = its->late_thread;
    if (its->counted_rate_hz > 0) {
        all->stated_rate_hz = its->stated_rate_hz;
        all->counted_rate_hz = its->counted_rate_hz;
    }
    if (its->obstacle[0])
        text_copy(all->obstacle, sizeof all->obstacle, its->obstacle);
}

struct faults recording_faults(const struct recording *recording)
{
    const struct description *its = &recording->description;
    struct faults faults = {.counts[FAULT_GAP] = recording->gap_spectra};
    for (int i = 0; i < recording->track_count; i++)
        add_faults(&faults, &recording->tracks[i].reader.faults);
    if (its->format->counts_seconds && its->sample_rate_hz > 0 &&
        (double)recording->second_spectra > its->sample_rate_hz + 1) {
        faults.stated_rate_hz = its->sample_rate_hz;
        faults.counted_rate_hz = (double)recording->second_spectra;
    }
    return faults;
}

struct recording_tally recording_tally(const struct recording *recording)
{
    struct recording_tally tally = {.spectra = recording->end_spectrum, .file_bytes = recording->file_bytes};
    for (int i = 0; i < recording->track_count; i++)
        tally.size_bytes += recording->tracks[i].reader.stream.passed_bytes;
    return tally;
}

/* Reads on until the earliest piece is known, or is known not to begin before `end_spectrum`. */
static bool read_earliest(struct recording *recording, int64_t end_spectrum, struct error *error)
{
    while (recording->earliest && recording->earliest->is_unread &&
           recording->earliest->next.spectrum + recording->second_start < end_spectrum)
        if (!advance(recording->earliest, error) || !find_earliest(recording, error))
            return false;
    return true;
}

bool recording_peek(struct recording *recording, int64_t *spectrum, struct error *error)
{
    if (!recording->rest_count && !read_earliest(recording, INT64_MAX, error))
        return false;
    *spectrum = recording->rest_count ? recording->rests[0].spectrum
                : recording->earliest ? recording->earliest->next.spectrum
                                      : RECORDING_END;
    return true;
}

static bool add_piece(struct batch *batch, const struct piece *piece, int64_t spectra, struct error *error)
{
    if (batch->piece_count == batch->piece_capacity) {
        if (!grow(&batch->pieces, batch->piece_capacity, sizeof *piece, error))
            return false;
        batch->piece_capacity++;
    }
    size_t known = batch->chunk_count;
    while (known > 0 && batch->chunks[known - 1] != piece->chunk)
        known--;
    if (known == 0) {
        if (!grow(&batch->chunks, batch->chunk_count, sizeof *batch->chunks, error))
            return false;
        chunk_share(batch->chunks[batch->chunk_count++] = piece->chunk);
    }
    struct piece *part = &batch->pieces[batch->piece_count++];
    *part = *piece;
    part->spectrum -= batch->first_spectrum;
    part->spectra = spectra;
    batch->spectra = max_i64(batch->spectra, part->spectrum + spectra);
    return true;
}

/* Gives the batch the piece's spectra up to the end, and leaves the piece with the rest. */
static bool cut_piece(struct piece *piece, int64_t end_spectrum, struct batch *batch, struct error *error)
{
    int64_t spectra = min_i64(piece->spectra, end_spectrum - piece->spectrum);
    if (batch && !add_piece(batch, piece, spectra, error))
        return false;
    piece->spectra -= spectra;
    piece->spectrum += spectra;
    piece->skipped_spectra += spectra;
    if (piece->spectra == 0)
        chunk_release(piece->chunk);
    return true;
}

static bool take_next(struct recording *recording, struct track *track, int64_t end_spectrum,
                      struct batch *batch, struct error *error)
{
    struct piece *piece = &track->next;
    int64_t piece_end = piece->spectrum + piece->spectra;
    if (!cut_piece(piece, end_spectrum, batch, error))
        return false;
    if (piece->spectra) {
        if (!grow(&recording->rests, recording->rest_count, sizeof *piece, error))
            return false;
        recording->rests[recording->rest_count++] = *piece;
    }
    track->is_unread = !piece->has_peers && piece_end >= end_spectrum;
    piece->spectrum = piece_end - recording->second_start;
    piece->spectra = 0;
    return (track->is_unread || advance(track, error)) && find_earliest(recording, error);
}

bool recording_take(struct recording *recording, int64_t end_spectrum, struct batch *batch,
                    struct error *error)
{
    if (batch && !recording_peek(recording, &batch->first_spectrum, error))
        return false;
    for (size_t i = recording->rest_count; i-- > 0;) {
        if (!cut_piece(&recording->rests[i], end_spectrum, batch, error))
            return false;
        if (recording->rests[i].spectra == 0)
            recording->rests[i] = recording->rests[--recording->rest_count];
    }
    while (read_earliest(recording, end_spectrum, error)) {
        struct track *track = recording->earliest;
        if (!track || track->is_unread || track->next.spectrum >= end_spectrum)
            return true;
        if (!take_next(recording, track, end_spectrum, batch, error))
            return false;
    }
    return false;
}

void batch_release(struct batch *batch)
{
    for (size_t i = 0; i < batch->chunk_count; i++)
        chunk_unshare(batch->chunks[i]);
    batch->chunk_count = batch->piece_count = 0;
    batch->spectra = 0;
}

void batch_destroy(struct batch *batch)
{
    batch_release(batch);
    free(batch->pieces);
    free(batch->chunks);
    *batch = (struct batch){0};
}
