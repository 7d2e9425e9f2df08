/* What the fuzzers of the SVG, CSS and expression readers share. */
#ifndef FUZZ_FILTERS_H
#define FUZZ_FILTERS_H

#include <stdlib.h>

#include "engine/context.h"

enum { WIDTH = 13, HEIGHT = 9, MOST_PIXELS = 4096 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline pixcl_context *small_context(void)
{
    static pixcl_context *context;
    const pixcl_arg options[] = {PIXCL_TEXT("device", "cpu"), PIXCL_NUMBER("threads", 1),
                                 PIXCL_NUMBER("max_pixels", MOST_PIXELS)};
    if (!context && pixcl_context_new(options, COUNT(options), &context, NULL) != PIXCL_OK)
        abort();
    return context;
}

static inline pixcl_image *small_image(pixcl_format format)
{
    static uint8_t samples[WIDTH * HEIGHT * 4];
    for (int i = 0; i < COUNT(samples); i++)
        samples[i] = (uint8_t)(i * i * 37 / 5);
    pixcl_image *image;
    if (pixcl_image_wrap(small_context(), samples, WIDTH, HEIGHT, 0, format | PIXCL_U8, NULL, NULL,
                         &image, NULL) != PIXCL_OK)
        abort();
    return image;
}

/* Fused or not, a result has the same floats, and they are within 0..1. */
static inline void check_pixels(pixcl_image *image)
{
    static float pixels[2][4 * MOST_PIXELS];
    for (int unfused = 0; unfused < 2; unfused++) {
        small_context()->unfused = unfused;
        if (pixcl_image_read(image, pixels[unfused], 0, PIXCL_RGBA | PIXCL_F32, NULL) != PIXCL_OK)
            return;
    }
    for (int i = 0; i < 4 * pixcl_image_width(image) * pixcl_image_height(image); i++)
        if (pixels[0][i] != pixels[1][i] || pixels[0][i] < 0 || pixels[0][i] > 1.001f)
            abort();
}

/* Applies a filter that was read, in a way that `choice` picks, and releases it. */
static inline void check_filter(pixcl_filter *filter, size_t choice)
{
    static const pixcl_format formats[] = {PIXCL_RGBA, PIXCL_RGB, PIXCL_GRAY_ALPHA,
                                           PIXCL_BGRA | PIXCL_PREMULTIPLIED};
    const pixcl_arg args[] = {PIXCL_NUMBER("scale", choice / 4 % 2 ? 1.5 : 1),
                              PIXCL_TEXT("canvas", choice / 8 % 2 ? "region" : "input")};
    pixcl_image *in = small_image(formats[choice % 4]), *out;
    const pixcl_status status = pixcl_filter_apply(filter, in, args, COUNT(args), NULL, &out, NULL);
    pixcl_filter_release(filter);
    if (status == PIXCL_OK)
        check_pixels(out);
    else if (status != PIXCL_ERR_LIMIT)
        abort();
    pixcl_image_release(out);
    pixcl_image_release(in);
}

#endif
