/* Copying stored pixels side by side, which is all of a gather that cannot be done in vectors. */
#ifndef PXL_CPU_KERNELS_COLLECT_H
#define PXL_CPU_KERNELS_COLLECT_H

#include "cpu/kernels/rgb.h"

enum { BATCH = 128, LARGEST_PIXEL = 16 };

/* Pixel i is at offsets[i] + rows[i] * step. Without rows it is at offsets[i], and without either
 * at i * step. */
struct places {
    const uint8_t *origin;
    uint32_t *offsets, *rows;
    ptrdiff_t step;
};

static inline int rows_held(const struct pxl_pixels *pixels)
{
    return pixels->ring_rows ? pixels->ring_rows : pxl_rect_height(pixels->rect);
}

/* Whether offsets of 32 bits, which are quicker to find, cannot reach them all. */
static inline bool are_many(const struct pxl_pixels *pixels)
{
    return pixels->stride > UINT32_MAX / (size_t)rows_held(pixels);
}

/* Keeps a loop's loads and stores scalar. GCC would build vectors from them, at twice the cost. */
#define ONE_BY_ONE __asm__ volatile("")

PXL_INLINE void copy_pixels(uint8_t *to, struct places from, size_t size, int count)
{
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < count; i++) {
        const ptrdiff_t steps = from.rows ? from.rows[i] : from.offsets ? 0 : i;
        memcpy(to + (size_t)i * size,
               from.origin + steps * from.step + (from.offsets ? from.offsets[i] : 0), size);
        ONE_BY_ONE;
    }
}

PXL_INLINE void collect(uint8_t *to, struct places from, struct pxl_layout layout, int count)
{
    static const size_t sizes[] = {1, 2, 3, 4, 6, 8, 12, LARGEST_PIXEL};
    const size_t size = pxl_pixel_size(layout);
    PXL_UNROLL
    for (int i = 0; i < COUNT(sizes); i++)
        if (size == sizes[i]) /* a constant size makes each copy one or two moves */
            copy_pixels(to, from, sizes[i], count);
}

/* Three bytes take two moves and four take one, so RGB is copied with the byte after it wherever
 * there is one. */
static inline struct pxl_layout as_copied(const struct pxl_pixels *from, struct pxl_rect region)
{
    const bool widened = pxl_pixel_size(from->layout) == 3 && region.x1 < from->rect.x1;
    return widened ? (struct pxl_layout){PXL_U8, 4} : from->layout;
}

/* Adds an 8-bit pixel to the sums. One with four channels is premultiplied. */
PXL_INLINE void add_word(float *sum, float weight, uint32_t word, int channels)
{
    float v[4];
    unpack_word(v, word, channels == 4);
    PXL_UNROLL
    for (int c = 0; c < channels; c++)
        sum[c] = pxl_fma(weight, v[c], sum[c]);
}

PXL_INLINE void add_words(float *const *sums, int at, const uint8_t *pixels, const float *weights,
                          int channels, int count)
{
    float *to[4];
    PXL_UNROLL
    for (int c = 0; c < channels; c++)
        to[c] = sums[c] + at;
    PXL_INDEPENDENT
    for (ptrdiff_t i = 0; i < (count & -PXL_PADDING); i++) {
        float sum[4];
        uint32_t word;
        memcpy(&word, pixels + 4 * i, sizeof word);
        PXL_UNROLL
        for (int c = 0; c < channels; c++)
            sum[c] = to[c][i];
        add_word(sum, weights[i], word, channels);
        PXL_UNROLL
        for (int c = 0; c < channels; c++)
            to[c][i] = sum[c];
    }
}

/* Adds collected pixels to the sums from `at` on. Without weights, they replace them. */
static inline void add_pixels(float *const *sums, int at, const uint8_t *pixels,
                              const float *weights, struct pxl_sampled from, int count)
{
    const struct pxl_layout layout = as_copied(from.pixels, from.region);
    if (weights && from.premultiplies) {
        add_words(sums, at, pixels, weights, 4, count);
        return;
    }
    if (weights && layout.channels > from.pixels->layout.channels) {
        add_words(sums, at, pixels, weights, 3, count);
        return;
    }
    _Alignas(PXL_CACHE_LINE) float unpacked[4][BATCH];
    float *const planes[] = {unpacked[0], unpacked[1], unpacked[2], unpacked[3]};
    KERNEL(unpack)(planes, pixels, layout, count);
    for (int c = 0; c < from.pixels->layout.channels; c++) {
        float *sum = sums[c] + at;
        PXL_INDEPENDENT
        for (int i = 0; i < count; i++)
            sum[i] = weights ? pxl_fma(weights[i], unpacked[c][i], sum[i]) : unpacked[c][i];
    }
}

#endif
