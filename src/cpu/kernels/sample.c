/* The gather primitive: pixels from computed positions. */
#include "cpu/kernels/vector.h"

enum { BATCH = 64 };

typedef VECTOR_OF(int, 4) four_ints;

PXL_INLINE four load_pixel(const uint8_t *pixel, enum pxl_sample sample, int channels)
{
    four floats = {0};
    four_ints codes = {0};
    PXL_UNROLL
    for (int c = 0; c < channels; c++) {
        if (sample == PXL_F32)
            floats[c] = ((const float *)pixel)[c];
        else
            codes[c] = sample == PXL_U8 ? pixel[c] : ((const uint16_t *)pixel)[c];
    }
    if (sample == PXL_F32)
        return floats;
    return __builtin_convertvector(codes, four) * (sample == PXL_U8 ? 1.0f / 255 : 1.0f / 65535);
}

PXL_INLINE void add_pixels(four *sums, const float *weights, const uint8_t *origin,
                           const ptrdiff_t *offsets, enum pxl_sample sample, int channels,
                           int count)
{
    for (int i = 0; i < count; i++)
        sums[i] = add_four(sums[i], weights[i], load_pixel(origin + offsets[i], sample, channels));
}

PXL_INLINE void add_pixels_of(four *sums, const float *weights, const struct pxl_pixels *from,
                              const ptrdiff_t *offsets, enum pxl_sample sample, int count)
{
    PXL_UNROLL
    for (int channels = 1; channels <= 4; channels++) {
        if (from->layout.channels == channels)
            add_pixels(sums, weights, from->data, offsets, sample, channels, count);
    }
}

bool KERNEL(sample)(float *sums, float *going, float *const *map, const struct pxl_pixels *from,
                    struct pxl_rect region, int count)
{
    const int rows = from->ring_rows ? from->ring_rows : pxl_rect_height(from->rect);
    const int to_row = (region.y0 - from->rect.y0) % rows - region.y0, to_column = -from->rect.x0;
    const uint32_t size = (uint32_t)pxl_pixel_size(from->layout);
    const size_t stride = from->stride;
    const float left = (float)region.x0, right = (float)(region.x1 - 1);
    const float top = (float)region.y0, bottom = (float)(region.y1 - 1);
    bool any = false;

    for (int at = 0; at < count; at += BATCH) {
        const float *xs = map[0] + at, *ys = map[1] + at, *given = map[2] + at;
        float *weights = going + at;
        ptrdiff_t offsets[BATCH];
        int live = 0;
        const int some = PXL_MIN(BATCH, count - at);
        PXL_INDEPENDENT
        for (int i = 0; i < BATCH; i++) {
            const float weight = given[i];
            weights[i] = ((weights[i] != 0) & (i < some)) ? weight : 0;
            live |= weights[i] != 0;
            const int column = (int)pxl_floor(pxl_clamp(xs[i], left, right)) + to_column;
            const int row = (int)pxl_floor(pxl_clamp(ys[i], top, bottom)) + to_row;
            offsets[i] = (ptrdiff_t)((uint32_t)(row < rows ? row : row - rows) * stride +
                                     (size_t)(uint32_t)column * size);
        }
        if (!live)
            continue;
        any = true;
        if (from->layout.sample == PXL_U8)
            add_pixels_of((four *)sums + at, weights, from, offsets, PXL_U8, some);
        else if (from->layout.sample == PXL_U16)
            add_pixels_of((four *)sums + at, weights, from, offsets, PXL_U16, some);
        else
            add_pixels_of((four *)sums + at, weights, from, offsets, PXL_F32, some);
    }
    return any;
}
