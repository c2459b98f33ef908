#include "kernels/xengine/host/task.h"

#include <string.h>

#include "reference/xengine_relayout.h"

enum {
    ROUND_SPECTRA_MAX = 32768, /* 32-bit lanes hold the sums of this many, at 2^15 each */
    GATHER_SPECTRA = 16,
};

/* Sizes within a thread's scratch memory, which holds the panel, the gathered block, and each strip's sums.
 */
struct sizes {
    int64_t panel_bytes;
    int64_t slot_bytes, gathered_strip_bytes;
    int64_t totals_words, strip_words; /* a strip has its totals, and then its sums */
};

struct context {
    const struct host_layout *layout;
    const struct host_task *task;
    struct sizes sizes;
    int64_t strips;
    uint8_t *gathered;
    uint32_t *words;
    struct strip_work work;
};

static struct sizes sizes_of(const struct host_layout *layout)
{
    int64_t pair_words = 2 * layout->format.lanes;
    struct sizes sizes = {.panel_bytes =
                              layout->slots * PLANES *
                              strip_plane_bytes(layout->kernel->vector_bytes, layout->format.depth),
                          .slot_bytes = layout->block_spectra * layout->strip_bytes,
                          .totals_words = layout->slots * pair_words};
    sizes.gathered_strip_bytes = layout->slots * sizes.slot_bytes + LINE_BYTES;
    sizes.strip_words = sizes.totals_words + layout->group_antennas * layout->group_antennas * pair_words;
    return sizes;
}

int64_t host_task_scratch_bytes(const struct host_layout *layout)
{
    struct sizes sizes = sizes_of(layout);
    int64_t strip_bytes = sizes.gathered_strip_bytes + sizes.strip_words * (int64_t)sizeof(uint32_t);
    return round_up(sizes.panel_bytes + layout->band_strips * strip_bytes, LINE_BYTES);
}

/* Copies `count` pieces. A size that the compiler knows is one load and one store. */
static inline __attribute__((always_inline)) void copy_pieces(uint8_t *to, int64_t to_stride,
                                                              const uint8_t *from, int64_t from_stride,
                                                              int64_t count, int64_t size_bytes)
{
#define COPY_ALL(size)                  \
    for (int64_t n = 0; n < count; n++) \
    memcpy(to + n * to_stride, from + n * from_stride, size)
    switch (size_bytes) {
    case 1:
        COPY_ALL(1);
        break;
    case 2:
        COPY_ALL(2);
        break;
    case 4:
        COPY_ALL(4);
        break;
    case 8:
        COPY_ALL(8);
        break;
    case 16:
        COPY_ALL(16);
        break;
    case 32:
        COPY_ALL(32);
        break;
    default:
        COPY_ALL((size_t)size_bytes);
    }
#undef COPY_ALL
}

static const uint8_t *samples_of_slot(const struct context *context, const uint8_t *block, int64_t slot)
{
    const struct host_region *region = &context->task->region;
    int64_t first_column = context->work.first_column;
    int64_t antenna =
        slot < first_column ? region->first_row + slot : region->first_column + slot - first_column;
    return block + (antenna * context->layout->shape.channels + region->first_channel) *
                       context->layout->sample_bytes;
}

/* To [strip][slot][spectrum][lane]. Each line of the input is read once, so its stride does not matter. */
static void gather_strips(const struct context *context, const uint8_t *block, int64_t spectra, int64_t slots)
{
    const struct host_layout *layout = context->layout;
    int64_t stride = xengine_spectrum_bytes(&layout->shape), strip_bytes = layout->strip_bytes;
    int64_t row_bytes = context->task->region.channels * layout->sample_bytes;
    int64_t full_strips = row_bytes / strip_bytes, rest_bytes = row_bytes % strip_bytes;
    int64_t strip_stride = context->sizes.gathered_strip_bytes;
    for (int64_t first = 0; first < spectra; first += GATHER_SPECTRA)
        for (int64_t slot = 0; slot < slots; slot++) {
            int64_t count = min_i64(GATHER_SPECTRA, spectra - first);
            const uint8_t *from = samples_of_slot(context, block + first * stride, slot), *next = from;
            uint8_t *to = context->gathered + slot * context->sizes.slot_bytes + first * strip_bytes;
            if (slot + 1 < slots)
                next = samples_of_slot(context, block + first * stride, slot + 1);
            else if (first + 2 * count <= spectra)
                next = samples_of_slot(context, block + (first + count) * stride, 0);
            for (int64_t n = 0; n < count; n++) {
                for (int64_t at = 0; at < row_bytes; at += LINE_BYTES)
                    __builtin_prefetch(next + n * stride + at, 0, 2);
                copy_pieces(to + n * strip_bytes, strip_stride, from + n * stride, strip_bytes, full_strips,
                            strip_bytes);
            }
            if (rest_bytes)
                copy_pieces(to + full_strips * strip_stride, strip_bytes, from + full_strips * strip_bytes,
                            stride, count, rest_bytes);
        }
}

/* To [slot][spectrum / fold][spectrum % fold][channel]. */
static void gather_folded(const struct context *context, const uint8_t *block, int64_t spectra, int64_t slots)
{
    const struct host_layout *layout = context->layout;
    int64_t stride = xengine_spectrum_bytes(&layout->shape),
            row_bytes = layout->shape.channels * layout->sample_bytes;
    for (int64_t slot = 0; slot < slots; slot++)
        for (int64_t place = 0; place < min_i64(layout->fold, spectra); place++)
            copy_pieces(context->gathered + slot * context->sizes.slot_bytes + place * row_bytes,
                        layout->strip_bytes, samples_of_slot(context, block + place * stride, slot),
                        layout->fold * stride, divide_up(spectra - place, layout->fold), row_bytes);
}

/* The same from the other layouts, for `count` antennas. */
static void gather_turning(const struct context *context, const uint8_t *block, int64_t spectra,
                           int64_t first_slot, int64_t first_antenna, int64_t count)
{
    const struct host_layout *layout = context->layout;
    const struct host_task *task = context->task;
    int64_t lanes = layout->format.lanes, slot_samples = context->sizes.slot_bytes / layout->sample_bytes;
    struct xengine_strides from = task->strides, to = {lanes, 1, 2 * slot_samples, slot_samples};
    from.spectrum *= layout->fold;
    for (int64_t strip = 0; strip < context->strips; strip++)
        for (int64_t place = 0; place < min_i64(layout->fold, spectra); place++) {
            struct xengine_shape size = {.antennas = count,
                                         .channels = min_i64(lanes, task->region.channels - strip * lanes),
                                         .spectra = divide_up(spectra - place, layout->fold),
                                         .bits = layout->shape.bits};
            int64_t source = xengine_index_by(&task->strides, place, first_antenna,
                                              task->region.first_channel + strip * lanes);
            int64_t target = first_slot * slot_samples + place * size.channels;
            xengine_copy_block(&size, block + source * layout->sample_bytes, from,
                               context->gathered + strip * context->sizes.gathered_strip_bytes +
                                   target * layout->sample_bytes,
                               to);
        }
}

static void gather(const struct context *context, const uint8_t *block, int64_t spectra)
{
    const struct host_region *region = &context->task->region;
    int64_t rows = context->work.first_column;
    if (context->layout->shape.layout == LAYOUT_TIME_INPUT_CHANNEL) {
        (context->layout->fold > 1 ? gather_folded : gather_strips)(context, block, spectra,
                                                                    rows + region->columns);
        return;
    }
    if (rows > 0)
        gather_turning(context, block, spectra, 0, region->first_row, rows);
    gather_turning(context, block, spectra, rows, region->first_column, region->columns);
}

/* Points the work at a block's samples, and returns the bytes from one strip to the next. */
static int64_t present_block(struct context *context, int64_t first, int64_t spectra)
{
    const struct host_layout *layout = context->layout;
    struct strip_work *work = &context->work;
    int64_t spectrum_bytes = xengine_spectrum_bytes(&layout->shape), block_bytes = spectra * spectrum_bytes;
    int64_t step_spectra = layout->fold * layout->format.depth;
    int64_t bytes_after = context->task->readable_bytes - first * spectrum_bytes - block_bytes;
    const uint8_t *block =
        context->task->input + first * context->task->strides.spectrum * layout->sample_bytes;
    work->steps = divide_up(spectra, step_spectra);
    work->ahead = block;
    work->ahead_stride_bytes = 0;

    /* A last strip that is not full reads past its row, into lanes that are dropped. */
    if (layout->is_in_place && spectra % step_spectra == 0 &&
        (layout->shape.channels % layout->format.lanes == 0 || bytes_after >= layout->strip_bytes)) {
        int64_t turns = context->strips * strip_turns(work), stride_bytes = divide_up(block_bytes, turns);
        work->ahead += block_bytes;
        work->ahead_stride_bytes = min_i64(stride_bytes, bytes_after / turns);
        work->samples = block;
        work->slot_stride_bytes = layout->shape.channels * layout->sample_bytes;
        work->spectrum_stride_bytes = spectrum_bytes;
        return layout->strip_bytes;
    }
    if (spectra % step_spectra != 0)
        memset(context->gathered, 0, (size_t)(context->strips * context->sizes.gathered_strip_bytes));
    gather(context, block, spectra);
    work->samples = context->gathered;
    work->slot_stride_bytes = context->sizes.slot_bytes;
    work->spectrum_stride_bytes = layout->strip_bytes;
    return context->sizes.gathered_strip_bytes;
}

static void select_strip(struct context *context, int64_t strip)
{
    context->work.totals = context->words + strip * context->sizes.strip_words;
    context->work.sums = context->work.totals + context->sizes.totals_words;
}

/* Takes the bias out of one lane of a row of pairs, each of which has summed `count` spectra. */
static void write_row(const struct context *context, int64_t row, int64_t lane, int64_t count, bool adds,
                      int64_t *output)
{
    const struct strip_work work = context->work;
    int64_t lanes = context->layout->format.lanes, bias = work.bits == 4 ? NIBBLE_BIAS : 0;
    const uint32_t *sums = work.sums + row * round_up(work.columns, work.tile) * 2 * lanes + lane;
    const uint32_t *totals = work.totals + work.first_column * 2 * lanes + lane;
    int64_t row_re = work.totals[2 * row * lanes + lane], row_im = work.totals[(2 * row + 1) * lanes + lane];
    int64_t re_excess = bias * (row_re + row_im - 2 * bias * count), im_excess = bias * (row_im - row_re);
    for (int64_t column = work.first_column ? 0 : row; column < work.columns; column++, output += 2) {
        int64_t re_at = 2 * column * lanes, im_at = re_at + lanes, re = totals[re_at], im = totals[im_at];
        output[0] = (adds ? output[0] : 0) + (int32_t)sums[re_at] - re_excess - bias * (re + im);
        output[1] = (adds ? output[1] : 0) + (int32_t)sums[im_at] - im_excess - bias * (re - im);
    }
}

static void write_strip(const struct context *context, int64_t strip, int64_t count, bool adds)
{
    const struct host_layout *layout = context->layout;
    const struct host_region *region = &context->task->region;
    int64_t first_channel = region->first_channel + strip * layout->format.lanes;
    int64_t channels = min_i64(layout->format.lanes, layout->shape.channels - first_channel);
    for (int64_t row = 0; row < region->rows; row++) {
        int64_t i = region->first_row + row;
        int64_t baseline = i * (2 * layout->shape.antennas - i - 1) / 2 + max_i64(i, region->first_column);
        for (int64_t place = 0; place < layout->fold; place++)
            for (int64_t channel = 0; channel < channels; channel++)
                write_row(context, row, place * channels + channel, count, adds || place > 0,
                          context->task->output +
                              2 * ((first_channel + channel) * xengine_baselines(&layout->shape) + baseline));
    }
}

static void run_round(struct context *context, int64_t first, int64_t end, bool adds)
{
    const struct host_layout *layout = context->layout;
    int64_t block_spectra = layout->block_spectra * layout->fold, count = 0;
    memset(context->words, 0, (size_t)(context->strips * context->sizes.strip_words) * sizeof(uint32_t));
    for (; first < end; first += block_spectra) {
        int64_t strip_stride_bytes = present_block(context, first, min_i64(block_spectra, end - first));
        const uint8_t *samples = context->work.samples;
        for (int64_t strip = 0; strip < context->strips; strip++) {
            select_strip(context, strip);
            context->work.samples = samples + strip * strip_stride_bytes;
            layout->kernel->add(&context->work);
        }
        count += context->work.steps * layout->format.depth;
    }
    for (int64_t strip = 0; strip < context->strips; strip++) {
        select_strip(context, strip);
        write_strip(context, strip, count, adds);
    }
}

void host_task_run(const struct host_layout *layout, const struct host_task *task, uint8_t *scratch)
{
    const struct host_region *region = &task->region;
    struct context context = {
        .layout = layout,
        .task = task,
        .sizes = sizes_of(layout),
        .strips = divide_up(region->channels, layout->format.lanes),
        .work = {.bits = layout->shape.bits,
                 .tile = layout->tile,
                 .rows = region->rows,
                 .columns = region->columns,
                 .first_column = region->first_column == region->first_row ? 0 : region->rows,
                 .panel = scratch}};
    context.gathered = scratch + context.sizes.panel_bytes;
    context.words = (uint32_t *)(context.gathered + layout->band_strips * context.sizes.gathered_strip_bytes);
    int64_t round_spectra = ROUND_SPECTRA_MAX * layout->fold;
    for (int64_t first = 0; first < task->spectra; first += round_spectra)
        run_round(&context, first, min_i64(first + round_spectra, task->spectra), task->adds || first > 0);
}
