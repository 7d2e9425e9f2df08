#include "steps/escapes_census.h"

#include <math.h>
#include <stdlib.h>

#include "engine/pipe.h"
#include "engine/render.h"

enum { CODES = UINT16_MAX + 1, FIRST_SLOTS = 4 * PXL_MOST_FEW_COLORS };

struct taker {
    struct pxl_writer writer;
    struct pxl_census *census;
    struct pxl_layout layout;
    size_t width;
    uint16_t *codes; /* of one row */
    float *samples;  /* likewise */
    int64_t (*histograms)[CODES];
    struct pxl_color_count *slots; /* a hash table, no more than half full; or NULL */
    size_t slot_count;
    struct pxl_sha256 hash;
};

static struct pxl_color_count *slot_for(const struct taker *t, uint64_t color)
{
    size_t at = (size_t)((color ^ color >> 29) * 0x9e3779b97f4a7c15u >> 28);
    for (;; at++) {
        struct pxl_color_count *slot = &t->slots[at & (t->slot_count - 1)];
        if (!slot->count || slot->color == color)
            return slot;
    }
}

static pixcl_status grow(struct taker *t, pixcl_error *err)
{
    struct pxl_color_count *old = t->slots;
    const size_t old_count = t->slot_count;
    t->slot_count = old ? 2 * old_count : FIRST_SLOTS;
    t->slots = calloc(t->slot_count, sizeof *t->slots);
    for (size_t i = 0; t->slots && old && i < old_count; i++)
        if (old[i].count)
            *slot_for(t, old[i].color) = old[i];
    free(old);
    return t->slots ? PIXCL_OK : pxl_out_of_memory(err);
}

static uint64_t packed(const uint16_t *pixel, int channels)
{
    const int step = channels > 2;
    return (uint64_t)pixel[0] << 48 | (uint64_t)pixel[step] << 32 |
           (uint64_t)pixel[step + step] << 16 | (channels % 2 ? UINT16_MAX : pixel[channels - 1]);
}

static pixcl_status count_colors(struct taker *t, pixcl_error *err)
{
    struct pxl_census *census = t->census;
    const int channels = t->layout.channels;
    const uint16_t *pixel = t->codes;
    for (size_t x = 0; x < t->width && t->slots; x++, pixel += channels) {
        const uint64_t color = packed(pixel, channels);
        struct pxl_color_count *slot = slot_for(t, color);
        slot->color = color;
        census->color_count += slot->count++ == 0;
        if (census->color_count > PXL_MOST_FEW_COLORS && !(census->wants & PXL_ALL_COLORS)) {
            free(t->slots);
            t->slots = NULL;
        } else if (2 * census->color_count > t->slot_count) {
            TRY(grow(t, err));
        }
    }
    return PIXCL_OK;
}

static void count_codes(struct taker *t)
{
    const int channels = t->layout.channels;
    const uint16_t *pixel = t->codes;
    bool is_gray = t->census->is_gray;
    for (size_t x = 0; x < t->width; x++, pixel += channels) {
        for (int c = 0; c < channels; c++)
            t->histograms[c][pixel[c]]++;
        is_gray = is_gray && (channels < 3 || (pixel[0] == pixel[1] && pixel[0] == pixel[2]));
        if (channels % 2 == 0 && !pixel[channels - 1] && !t->census->has_clear) {
            t->census->has_clear = true;
            t->census->first_clear = packed(pixel, channels);
        }
    }
    t->census->is_gray = is_gray;
}

static pixcl_status take_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                              int count, pixcl_error *err)
{
    struct taker *t = (struct taker *)writer;
    const size_t length = t->width * (size_t)t->layout.channels;
    for (int y = 0; y < count; y++, rows += stride) {
        if (t->layout.sample == PXL_U16)
            memcpy(t->codes, rows, length * sizeof *t->codes);
        else
            for (size_t i = 0; i < length; i++)
                t->codes[i] = (uint16_t)(rows[i] * 257);
        count_codes(t);
        TRY(count_colors(t, err));
        if (t->census->wants & PXL_SIGNATURE) {
            for (size_t i = 0; i < length; i++)
                t->samples[i] = (float)t->codes[i] / UINT16_MAX;
            pxl_sha256_add(&t->hash, t->samples, length * sizeof *t->samples);
        }
    }
    return PIXCL_OK;
}

static int fewest_bits(const int64_t *histogram)
{
    for (int bits = 1; bits < 16; bits++) {
        const double step = (double)UINT16_MAX / ((1 << bits) - 1);
        int code = 0;
        while (code < CODES && (!histogram[code] || fabs(round(code / step) * step - code) <= 0.5))
            code++;
        if (code == CODES)
            return bits;
    }
    return 16;
}

/* The deviation is a sample's, as ImageMagick's is. */
static void take_moments(const int64_t *histogram, double total, struct pxl_channel_census *channel)
{
    double sums[3] = {0};
    for (int code = 0; code < CODES; code++) {
        const double distance = (double)code / UINT16_MAX - channel->mean;
        const double square = (double)histogram[code] * distance * distance;
        sums[0] += square;
        sums[1] += square * distance;
        sums[2] += square * distance * distance;
    }
    if (channel->minimum == channel->maximum)
        return;
    channel->deviation = sqrt(sums[0] / (total - 1));
    channel->skewness = sums[1] / total / pow(channel->deviation, 3);
    channel->kurtosis = sums[2] / total / pow(channel->deviation, 4) - 3;
}

static struct pxl_channel_census describe(const int64_t *histogram, double total)
{
    struct pxl_channel_census channel = {.minimum = 1, .bits = fewest_bits(histogram)};
    double seen = 0, used = 0;
    for (int code = 0; code < CODES; code++) {
        const double count = (double)histogram[code], value = (double)code / UINT16_MAX;
        if (!histogram[code])
            continue;
        channel.minimum = fmin(channel.minimum, value);
        channel.maximum = value;
        channel.mean += value * count / total;
        channel.median = 2 * seen <= total ? value : channel.median;
        channel.entropy -= count / total * log(count / total);
        seen += count;
        used++;
    }
    channel.entropy = used > 1 ? channel.entropy / log(used) : 0;
    take_moments(histogram, total, &channel);
    return channel;
}

static void add_to_overall(struct pxl_channel_census *all, const struct pxl_channel_census *one,
                           int channels)
{
    all->minimum = fmin(all->minimum, one->minimum);
    all->maximum = fmax(all->maximum, one->maximum);
    all->bits = PXL_MAX(all->bits, one->bits);
    all->mean += one->mean / channels;
    all->median += one->median / channels;
    all->deviation += one->deviation / channels;
    all->kurtosis += one->kurtosis / channels;
    all->skewness += one->skewness / channels;
    all->entropy += one->entropy / channels;
}

static void conclude(struct taker *t, double pixel_count)
{
    struct pxl_census *census = t->census;
    for (int c = 0; c < t->layout.channels; c++) {
        census->channels[c] = describe(t->histograms[c], pixel_count);
        add_to_overall(&census->overall, &census->channels[c], t->layout.channels);
    }
    pxl_sha256_finish(&t->hash, census->signature);
    for (size_t i = 0, kept = 0; t->slots && i < t->slot_count; i++)
        if (t->slots[i].count)
            t->slots[kept++] = t->slots[i];
}

void pxl_take_census(struct pxl_builder *b, pxl_picture picture, enum pxl_sample sample,
                     unsigned wants, struct pxl_census *census)
{
    *census = (struct pxl_census){wants, .overall.minimum = 1, .is_gray = true};
    const struct pxl_layout layout = {sample,
                                      pxl_format_layout(pxl_natural_format(&picture)).channels};
    const size_t width = (size_t)picture.width, channels = (size_t)layout.channels;
    struct taker t = {{take_rows},
                      census,
                      layout,
                      width,
                      PXL_SCRATCH(b, uint16_t, width * channels),
                      PXL_SCRATCH(b, float, width *channels),
                      pxl_scratch(b, channels, sizeof *t.histograms)};
    const struct pxl_goal goal = pxl_picture_goal(b, picture, pxl_layout_format(layout));
    struct pxl_sink sink = pxl_writer_sink(&t.writer);
    pxl_sha256_start(&t.hash);
    if (!pxl_failed(b) && (wants & (PXL_FEW_COLORS | PXL_ALL_COLORS)))
        grow(&t, &b->error);
    if (!pxl_failed(b) && pxl_render(b->context, &goal, &sink, &b->error) == PIXCL_OK)
        conclude(&t, (double)picture.width * picture.height);
    if (t.slots && pxl_hold(b, free, t.slots) && !pxl_failed(b))
        census->colors = t.slots;
}
