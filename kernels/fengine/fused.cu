/* The whole F-engine in one pass over memory: the filter writes frames to shared memory, and the FFT rounds
 * them from its registers. Layout:   voltages -> the X-engine's samples, with the tables of
 * kernels/fengine/tables.cu. Mapping:  a block has FRAMES consecutive spectra of one stream. In the filter a
 * thread has a column of RUN spectra, and the blocks of a cluster share the columns of all their spectra. In
 * the FFT, LANES threads have a spectrum. Samples leave CHUNK at a time, along time or along the channels.
 * Requires: CHANNELS, FRAMES, RUN and CLUSTER are powers of two. CHANNELS is at least 16 and twice POINTS.
 * RUN divides 32 and CLUSTER * FRAMES. Along time, CHUNK divides FRAMES and the number of spectra. */
#define FFT_SIZE CHANNELS
#define IS_SPLIT 0
#include "kernels/fengine/cluster.h"
#include "kernels/fengine/pairs.h"
#include "kernels/fft.h"

#define FRAME_STRIDE PADDED(CHANNELS)
#define COLUMNS (CHANNELS / COLUMN_POINTS / CLUSTER) /* of a block */
#define FILTER_JOBS (COLUMNS * CLUSTER * FRAMES / RUN)

#ifdef __CUDACC__
#define BOUNDS __launch_bounds__(BLOCK_SIZE, RESIDENT_BLOCKS)
#else
#define BOUNDS BLOCK_LIMIT(BLOCK_SIZE)
#endif

#if CHUNK * BITS == 64
typedef uint4 chunk;
#elif CHUNK * BITS == 32
typedef uint2 chunk;
#elif CHUNK * BITS == 16
typedef uint32_t chunk;
#elif CHUNK * BITS == 8
typedef uint16_t chunk;
#else
typedef uint8_t chunk;
#endif

/* Spectra past the end repeat the last run, whose voltages exist. */
INLINE void filter_frames(JOB_PARAMETERS, GLOBAL const weight *RESTRICT weights, uint32_t stream,
                          uint32_t first_spectrum, IN_SHARED cf *frames)
{
    unsigned rank = (uint32_t)block_index() % CLUSTER;
    cluster_arrive();
#if FILTER_JOBS / BLOCK_SIZE * RUN_FRAMES <= 96 /* unrolled, more loads take long to compile */
    UNROLL
#elif defined(__CUDACC__)
#pragma unroll 2
#endif
    for (int first_job = 0; first_job < FILTER_JOBS; first_job += BLOCK_SIZE) {
        unsigned job = first_job + thread_index(), column = rank * COLUMNS + job % COLUMNS;
        unsigned first_frame = FILTER_JOBS == COLUMNS ? 0 : job / COLUMNS * RUN;
        uint32_t spectrum =
            min(first_spectrum - rank * FRAMES + first_frame, segments_of(spectra) * SEGMENT - RUN);
        filtered sums[RUN];
        filter_run(voltages, first_part_of(steering, row_parts, spectra, stream, spectrum), weights, column,
                   sums);
        if (first_job == 0)
            cluster_wait(); /* until the others have started */
        UNROLL
        for (int s = 0; s < RUN; s++) {
            unsigned frame = first_frame + s, place = CLUSTER == 1 ? frame : frame % FRAMES;
            store_in_block(frame / FRAMES, (IN_SHARED filtered *)(frames + place * FRAME_STRIDE) + column,
                           sums[s]);
        }
    }
    sync_cluster();
}

/* Transforms and rounds a frame. The samples go to `out`, or with chunks to the start of the frame's memory.
 */
INLINE void finish_frame(IN_SHARED cf *frame, GLOBAL const cf *RESTRICT twiddles,
                         GLOBAL const float4 *RESTRICT pairs, struct rounder *rounder,
                         GLOBAL sample *RESTRICT out, int64_t channel_stride, int exists)
{
    unsigned lane = (unsigned)thread_index() % LANES;
    cf points[POINTS];
    UNROLL
    for (int n = 0; n < POINTS; n++)
        points[n] = frame[lane + n * LANES];
    transform(points, frame, twiddles, lane);
    sync_frame();
#if !COMPLEX
    /* The upper half changes hands, so that each point meets its mirror. */
    UNROLL
    for (int n = POINTS / 2; n < POINTS; n++)
        frame[lane + n * LANES] = points[n];
    if (lane == 0)
        frame[CHANNELS] = points[0];
    sync_frame();
#endif
    UNROLL
    for (int n = 0; n < POINTS / 2; n++) {
        int k = (int)lane + n * LANES, first = first_channel(k),
            second = n == 0 || COMPLEX ? second_channel(k) : CHANNELS - k;
        float4 entry = pairs[k];
        cf point = points[n], other = COMPLEX ? points[n + POINTS / 2] : frame[CHANNELS - k];
        if (!COMPLEX)
            part_bins(&point, &other, pair(entry.x, entry.y));
        if (!COMPLEX && n == 0 && lane == 0)
            other = pair(2 * points[POINTS / 2].x, -2 * points[POINTS / 2].y);
        sample a = round_bin(rounder, point, entry.z, first), b = round_bin(rounder, other, entry.w, second);
        if (CHUNK > 1) {
            ((IN_SHARED sample *)frame)[first] = a;
            ((IN_SHARED sample *)frame)[second] = b;
        } else if (exists) {
            out[first * channel_stride] = a;
            out[second * channel_stride] = b;
        }
    }
}

/* `out` is the place of the block's first sample, and `count` of its frames exist. */
INLINE void write_chunks(IN_SHARED const cf *frames, GLOBAL sample *RESTRICT out, int64_t spectrum_stride,
                         int64_t channel_stride, int count)
{
    UNROLL
    for (int first = 0; first < FRAMES * CHANNELS / CHUNK; first += BLOCK_SIZE) {
        unsigned at = first + thread_index();
#if IS_ALONG_TIME
        int frame = at / CHANNELS * CHUNK, channel = at % CHANNELS;
        union {
            uint32_t words[4];
            chunk whole;
        } gathered = {{0}};
        if (frame >= min(count, FRAMES))
            continue;
        UNROLL
        for (int n = 0; n < CHUNK; n++)
            gathered.words[n * BITS / 16] +=
                (uint32_t)((IN_SHARED const sample *)(frames + (frame + n) * FRAME_STRIDE))[channel]
                << n * 2 * BITS % 32;
        *(GLOBAL chunk *)(out + channel * channel_stride + frame) = gathered.whole;
#else
        int frame = at / (CHANNELS / CHUNK), place = at % (CHANNELS / CHUNK);
        if (frame < min(count, FRAMES))
            ((GLOBAL chunk *)(out + frame * spectrum_stride))[place] =
                ((IN_SHARED const chunk *)(frames + frame * FRAME_STRIDE))[place];
#endif
    }
}

KERNEL void CLUSTERED BOUNDS channelise(JOB_PARAMETERS, OUTPUT_PARAMETERS,
                                        GLOBAL const weight *RESTRICT weights,
                                        GLOBAL const cf *RESTRICT twiddles,
                                        GLOBAL const float4 *RESTRICT pairs)
{
#ifdef __CUDACC__
    extern __shared__ float4 memory[];
#else
    SHARED float4 memory[FRAMES * FRAME_STRIDE / 2 + 1];
#endif
    IN_SHARED cf *frames = (IN_SHARED cf *)memory;
    IN_SHARED uint32_t *block_clipped = (IN_SHARED uint32_t *)(frames + FRAMES * FRAME_STRIDE);
    if (thread_index() == 0)
        *block_clipped = 0;

    /* Blocks that share lines of memory run at the same time. */
    uint32_t block = (uint32_t)block_index(), cluster = block / CLUSTER;
    uint32_t stream_clusters = (spectra + CLUSTER * FRAMES - 1) / (CLUSTER * FRAMES);
    uint32_t stream = IS_STREAM_FASTEST ? cluster % streams : cluster / stream_clusters;
    uint32_t turn = IS_STREAM_FASTEST ? cluster / streams : cluster % stream_clusters;
    uint32_t first_spectrum = (turn * CLUSTER + block % CLUSTER) * FRAMES;
    filter_frames(voltages, lost, steering, row_parts, streams, spectra, weights, stream, first_spectrum,
                  frames);

    if (IS_CHANNEL_FASTEST)
        channel_stride = 1;
    out += stream_offset(stream) + first_spectrum * spectrum_stride;
    uint32_t count = 0;
    for (int first = 0; first < FRAMES; first += BLOCK_SIZE / LANES) {
        unsigned frame = first + (unsigned)thread_index() / LANES;
        struct rounder rounder = rounder_of(lost, steering, spectra, stream, first_spectrum + frame);
        finish_frame(frames + frame * FRAME_STRIDE, twiddles, pairs + stream * (CHANNELS / 2), &rounder,
                     out + frame * spectrum_stride, channel_stride, first_spectrum + frame < spectra);
        count += clipped_of(&rounder, POINTS);
    }
    if (count)
        atomic_add_u32(block_clipped, count);
    sync_block();
    if (CHUNK > 1)
        write_chunks(frames, out, spectrum_stride, channel_stride, (int)(spectra - first_spectrum));
    if (thread_index() == 0 && *block_clipped)
        atomic_add_u32(clipped + stream / BANDS, *block_clipped);
}
