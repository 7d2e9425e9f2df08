/* A gather of single pixels. They are copied side by side, and then unpacked like any row. */
#include "cpu/kernels/collect.h"

/* Finds each sample's pixel, and ends the sums whose weight is zero. Returns whether any goes on.
 */
PXL_INLINE bool locate(struct places places, float *going, float *const *map, int at,
                       const struct pxl_pixels *from, struct pxl_rect region, int count)
{
    const int rows = rows_held(from);
    const int to_row = (region.y0 - from->rect.y0) % rows - region.y0, to_column = -from->rect.x0;
    const int size = (int)pxl_pixel_size(from->layout);
    const uint32_t stride = places.rows ? 0 : (uint32_t)from->stride;
    const float left = (float)region.x0, right = (float)(region.x1 - 1);
    const float top = (float)region.y0, bottom = (float)(region.y1 - 1);
    const float *xs = map[0] + at, *ys = map[1] + at, *weights = map[2] + at;
    int live = 0;
    PXL_INDEPENDENT
    for (int i = 0; i < BATCH; i++) {
        const float weight = weights[i];
        going[i] = ((going[i] != 0) & (i < count)) ? weight : 0;
        live |= going[i] != 0;
        const int column = (int)pxl_floor(pxl_clamp(xs[i], left, right)) + to_column;
        const int row = (int)pxl_floor(pxl_clamp(ys[i], top, bottom)) + to_row;
        const uint32_t held = (uint32_t)(row < rows ? row : row - rows);
        places.offsets[i] = held * stride + (uint32_t)(column * size);
        if (places.rows)
            places.rows[i] = held;
    }
    return live;
}

static void reverse(float *plane, int count)
{
    float *restrict low = plane, *restrict high = plane + count - 1;
    for (ptrdiff_t i = 0; i < count / 2; i++) {
        const float swapped = low[i];
        low[i] = high[-i];
        high[-i] = swapped;
    }
}

void KERNEL(stride)(float *const *planes, const uint8_t *first, ptrdiff_t step,
                    const struct pxl_pixels *from, struct pxl_rect region, int count)
{
    struct pxl_layout layout = from->layout;
    const ptrdiff_t size = (ptrdiff_t)pxl_pixel_size(layout);
    _Alignas(PXL_CACHE_LINE) uint8_t pixels[PXL_BLOCK * LARGEST_PIXEL];
    const uint8_t *row = step == size ? first : step == -size ? first + (count - 1) * step : pixels;
    if (row == pixels) {
        layout = as_copied(from, region);
        collect(pixels, (struct places){first, .step = step}, layout, count);
    }
    KERNEL(unpack)(planes, row, layout, count);
    for (int c = 0; step == -size && c < layout.channels; c++)
        reverse(planes[c], count);
}

void KERNEL(add)(float *sums, const float *terms, int count)
{
    for (int i = 0; i < count; i += WIDTH)
        *(vector *)(sums + i) += *(const vector *)(terms + i);
}

void KERNEL(position)(float *const *planes, int x, int y, int count)
{
    float *restrict xs = planes[0], *restrict ys = planes[1];
    for (int i = 0; i < (count & -PXL_PADDING); i++) {
        xs[i] = (float)(x + i);
        ys[i] = (float)y;
    }
}

/* Copies a batch's pixels side by side, if any sum goes on. */
PXL_INLINE bool fetch(uint8_t *pixels, float *going, float *const *map, int at,
                      const struct pxl_pixels *from, struct pxl_rect region, int count,
                      bool by_rows)
{
    uint32_t offsets[BATCH], rows[BATCH];
    const struct places places = {from->data, offsets, by_rows ? rows : NULL,
                                  (ptrdiff_t)from->stride};
    if (!locate(places, going, map, at, from, region, count))
        return false;
    collect(pixels, places, as_copied(from, region), pxl_round_up(count, PXL_PADDING));
    return true;
}

bool KERNEL(sample)(float *const *sums, float *going, float *const *map, struct pxl_sampled from,
                    int count, bool moves)
{
    bool any = false;
    for (int at = 0; at < count; at += BATCH) {
        const int some = PXL_MIN(BATCH, count - at);
        _Alignas(PXL_CACHE_LINE) uint8_t pixels[BATCH * LARGEST_PIXEL];
        if (are_many(from.pixels)
                ? !fetch(pixels, going + at, map, at, from.pixels, from.region, some, true)
                : !fetch(pixels, going + at, map, at, from.pixels, from.region, some, false))
            continue;
        any = true;
        add_pixels(sums, at, pixels, moves ? NULL : going + at, from,
                   pxl_round_up(some, PXL_PADDING));
    }
    return any;
}
