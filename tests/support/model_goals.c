/* Random inputs for the model, and comparing what it says with what the engine computes. */
#include <math.h>
#include <stdlib.h>

#include "engine/pipe.h"
#include "engine/render.h"
#include "support/contexts.h"
#include "support/model.h"

enum { MARKER = 0xa5 };

/* With one sample before the first row and after each, all filled with the marker. */
static struct pxl_pixels marked_pixels(struct pxl_layout layout, struct pxl_rect rect)
{
    const size_t stride = (size_t)pxl_rect_width(rect) * pxl_pixel_size(layout) + layout.sample;
    const size_t size = layout.sample + stride * (size_t)pxl_rect_height(rect);
    uint8_t *data = memset(test_memory(size, 1), MARKER, size);
    return (struct pxl_pixels){data + layout.sample, stride, layout, rect, 0};
}

static void store(const struct pxl_pixels *pixels, int x, int y, int channel, float value)
{
    void *pixel = pxl_pixel_at(pixels, x, y);
    const double limited = fmin(fmax(value, 0), 1);
    if (pixels->layout.sample == PXL_U8)
        ((uint8_t *)pixel)[channel] = (uint8_t)rint(255 * limited);
    else if (pixels->layout.sample == PXL_U16)
        ((uint16_t *)pixel)[channel] = (uint16_t)rint(65535 * limited);
    else
        ((float *)pixel)[channel] = made_finite(value);
}

static double sample_at(const struct pxl_pixels *pixels, int x, int y, int channel)
{
    const void *pixel = pxl_pixel_at(pixels, x, y);
    if (pixels->layout.sample == PXL_F32)
        return ((const float *)pixel)[channel];
    return pixels->layout.sample == PXL_U8 ? ((const uint8_t *)pixel)[channel]
                                           : ((const uint16_t *)pixel)[channel];
}

struct pxl_pixels random_pixels(struct pxl_layout layout, struct pxl_rect rect, uint64_t *seed)
{
    const struct pxl_pixels pixels = marked_pixels(layout, rect);
    for (int y = rect.y0; y < rect.y1; y++)
        for (int x = rect.x0; x < rect.x1; x++)
            for (int c = 0; c < layout.channels; c++)
                store(&pixels, x, y, c, (float)(1.1 * next_random(seed) - 0.05));
    return pixels;
}

/* Mostly positive, and about 1 in all. */
static float random_weight(int taps, uint64_t *seed)
{
    return (float)((2.4 * next_random(seed) - 0.25) / taps);
}

static const float *random_weights(int count, int taps, uint64_t *seed)
{
    float *weights = test_memory((size_t)count, sizeof *weights);
    for (int i = 0; i < count; i++)
        weights[i] = random_weight(taps, seed);
    return weights;
}

struct pxl_axis random_axis(int taps, int first, int step, uint64_t *seed)
{
    return (struct pxl_axis){taps, first, step, random_weights(taps, taps, seed)};
}

struct pxl_axis symmetric_axis(int taps, int first, int step, uint64_t *seed)
{
    float *weights = test_memory((size_t)taps, sizeof *weights);
    for (int k = 0; 2 * k < taps; k++)
        weights[k] = weights[taps - 1 - k] = random_weight(taps, seed);
    return (struct pxl_axis){taps, first, step, weights};
}

struct pxl_runs random_runs(int origin, int length, int taps, double scale, uint64_t *seed)
{
    int *starts = test_memory((size_t)length, sizeof *starts);
    for (int i = 0; i < length; i++)
        starts[i] = (int)floor((origin + i + next_random(seed)) * scale) - taps / 2;
    return (struct pxl_runs){origin, length, taps, starts,
                             random_weights(length * taps, taps, seed)};
}

struct pxl_runs even_runs(int length, int taps, int factor)
{
    int *starts = test_memory((size_t)length, sizeof *starts);
    float *weights = test_memory((size_t)length * (size_t)taps, sizeof *weights);
    for (int i = 0; i < length; i++) {
        uint64_t seed = i < 2 || i >= length - 2 ? (uint64_t)i + 2 : 1;
        starts[i] = i * factor - taps / 2;
        for (int k = 0; k < taps; k++)
            weights[i * taps + k] = random_weight(taps, &seed);
    }
    return (struct pxl_runs){0, length, taps, starts, weights};
}

const struct pxl_tap *random_taps(int count, int reach, uint64_t *seed)
{
    struct pxl_tap *taps = test_memory((size_t)count, sizeof *taps);
    for (int i = 0; i < count; i++) {
        taps[i].dx = (int)(next_random(seed) * (2 * reach + 1)) - reach;
        taps[i].dy = (int)(next_random(seed) * (2 * reach + 1)) - reach;
        taps[i].weight = random_weight(count, seed);
    }
    return taps;
}

const struct pxl_tap *dense_taps(struct pxl_rect extent, uint64_t *seed)
{
    const int count = (int)pxl_rect_area(extent), width = pxl_rect_width(extent);
    struct pxl_tap *taps = test_memory((size_t)count, sizeof *taps);
    for (int i = 0; i < count; i++)
        taps[i] = (struct pxl_tap){extent.x0 + i % width, extent.y0 + i / width,
                                   random_weight(count, seed)};
    return taps;
}

static void tally(int64_t *totals, enum pxl_tally_kind kind, float value)
{
    const int64_t whole = llrint(fmin(fmax(value, -0x1p24), 0x1p24));
    if (kind == PXL_TALLY_SUM)
        *totals += whole;
    else if (kind == PXL_TALLY_MAX)
        *totals = PXL_MAX(*totals, whole);
    else
        totals[PXL_CLAMP(whole, 0, PXL_BINS - 1)]++;
}

struct expectation model_expect(struct pxl_builder *b, struct pxl_rect area, enum pxl_sample sample,
                                struct planes channels, struct planes tallied,
                                const enum pxl_tally_kind *kinds)
{
    struct pxl_goal goal = {area, {sample, channels.count}, .tally_count = tallied.count};
    for (int c = 0; c < channels.count; c++)
        goal.channels[c] = channels.at[c].value;
    if (sample == PXL_F32)
        pxl_make_finite(b, goal.channels, channels.count, goal.channels);
    for (int i = 0; i < tallied.count; i++)
        goal.tallies[i] = (struct pxl_tally){kinds[i], tallied.at[i].value};
    if (pxl_failed(b))
        fail_msg("%s", b->error.message);

    const struct expectation expected = {
        goal, marked_pixels(goal.layout, area),
        test_memory(pxl_totals_length(goal.tallies, tallied.count) + 1, sizeof(int64_t))};
    for (int y = area.y0; y < area.y1; y++) {
        for (int x = area.x0; x < area.x1; x++) {
            for (int c = 0; c < channels.count; c++)
                store(&expected.pixels, x, y, c, model_value(channels.at[c], x, y));
            for (int i = 0; i < tallied.count; i++)
                tally(expected.totals + pxl_totals_length(goal.tallies, i), kinds[i],
                      model_value(tallied.at[i], x, y));
        }
    }
    return expected;
}

struct encoder {
    struct pxl_writer writer;
    const struct pxl_pixels *pixels;
    int row;
};

static pixcl_status encode_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                                int count, pixcl_error *err)
{
    struct encoder *encoder = (struct encoder *)writer;
    const struct pxl_pixels *pixels = encoder->pixels;
    if (count < 1 || encoder->row + count > pixels->rect.y1)
        return pxl_fail(err, PIXCL_ERR_IO, "%d rows from %d on", count, encoder->row);
    for (int i = 0; i < count; i++)
        memcpy(pxl_pixel_at(pixels, pixels->rect.x0, encoder->row++), rows + (size_t)i * stride,
               (size_t)pxl_rect_width(pixels->rect) * pxl_pixel_size(pixels->layout));
    return PIXCL_OK;
}

static void expect_same_pixels(const struct pxl_pixels *got, const struct pxl_pixels *want,
                               double tolerance, const char *what)
{
    const struct pxl_rect area = want->rect;
    for (int y = area.y0; y < area.y1; y++) {
        for (int x = area.x0; x < area.x1; x++)
            for (int c = 0; c < want->layout.channels; c++)
                if (!(fabs(sample_at(got, x, y, c) - sample_at(want, x, y, c)) <= tolerance))
                    fail_msg("%s: channel %d at (%d, %d) is %.9g, not %.9g", what, c, x, y,
                             sample_at(got, x, y, c), sample_at(want, x, y, c));
        if (pxl_pixel_at(got, area.x0, y)[-1] != MARKER || *pxl_pixel_at(got, area.x1, y) != MARKER)
            fail_msg("%s: the padding around row %d was written to", what, y);
    }
}

void expect_rendered(pixcl_context *context, const struct expectation *expected,
                     bool through_writer, const char *what)
{
    const struct pxl_goal *goal = &expected->goal;
    const struct pxl_pixels got = marked_pixels(goal->layout, goal->area);
    struct encoder encoder = {{encode_rows}, &got, goal->area.y0};
    const size_t length = pxl_totals_length(goal->tallies, goal->tally_count);
    struct pxl_sink sink = goal->layout.channels && through_writer
                               ? pxl_writer_sink(&encoder.writer)
                               : pxl_memory_sink(goal->layout.channels ? &got : NULL, NULL);
    sink.totals = length ? malloc(length * sizeof(int64_t)) : NULL;

    const long launches = launches_in(context);
    pixcl_error err;
    if (pxl_render(context, goal, &sink, &err) != PIXCL_OK)
        fail_msg("%s: %s", what, err.message);
    if (context->accelerator.session)
        assert_true(launches_in(context) > launches);
    expect_same_pixels(&got, &expected->pixels, expected->tolerance, what);
    for (size_t i = 0; sink.totals && i < length; i++)
        if (sink.totals[i] != expected->totals[i])
            fail_msg("%s: total %zu is %lld, not %lld", what, i, (long long)sink.totals[i],
                     (long long)expected->totals[i]);
    free(sink.totals);
}
