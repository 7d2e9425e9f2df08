/* The gather primitive. Stored pixels are copied side by side, which is all that cannot be done in
 * vectors, and are then unpacked like any row. */
#include "cpu/kernels/vector.h"

enum { BATCH = 128, LARGEST_PIXEL = 16 };

/* Pixel i is at offsets[i] + rows[i] * step. Without rows it is at offsets[i], and without either
 * at i * step. */
struct places {
    const uint8_t *origin;
    uint32_t *offsets, *rows;
    ptrdiff_t step;
};

static int rows_held(const struct pxl_pixels *pixels)
{
    return pixels->ring_rows ? pixels->ring_rows : pxl_rect_height(pixels->rect);
}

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

PXL_INLINE void copy_pixels(uint8_t *to, struct places from, size_t size, int count)
{
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < count; i++) {
        const ptrdiff_t steps = from.rows ? from.rows[i] : from.offsets ? 0 : i;
        memcpy(to + (size_t)i * size,
               from.origin + steps * from.step + (from.offsets ? from.offsets[i] : 0), size);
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
static struct pxl_layout as_copied(const struct pxl_pixels *from, struct pxl_rect region)
{
    const bool widened = pxl_pixel_size(from->layout) == 3 && region.x1 < from->rect.x1;
    return widened ? (struct pxl_layout){PXL_U8, 4} : from->layout;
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

void KERNEL(move)(uint8_t *out, const uint8_t *first, ptrdiff_t step, struct pxl_layout layout,
                  int count)
{
    if (step == (ptrdiff_t)pxl_pixel_size(layout))
        memcpy(out, first, (size_t)(count * step));
    else
        collect(out, (struct places){first, .step = step}, layout, count);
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

/* Copies a batch's pixels side by side, if any sum goes on. Offsets of 32 bits are quicker to find,
 * and serve unless the pixels `are_many`. */
PXL_INLINE bool fetch(uint8_t *pixels, float *going, float *const *map, int at,
                      const struct pxl_pixels *from, struct pxl_rect region, int count,
                      bool are_many)
{
    uint32_t offsets[BATCH], rows[BATCH];
    const struct places places = {from->data, offsets, are_many ? rows : NULL,
                                  (ptrdiff_t)from->stride};
    if (!locate(places, going, map, at, from, region, count))
        return false;
    collect(pixels, places, as_copied(from, region), pxl_round_up(count, PXL_PADDING));
    return true;
}

bool KERNEL(sample)(float *const *sums, float *going, float *const *map,
                    const struct pxl_pixels *from, struct pxl_rect region, int count, bool moves)
{
    const struct pxl_layout layout = as_copied(from, region);
    const bool are_many = from->stride > UINT32_MAX / (size_t)rows_held(from);
    bool any = false;
    for (int at = 0; at < count; at += BATCH) {
        const int some = PXL_MIN(BATCH, count - at), padded = pxl_round_up(some, PXL_PADDING);
        _Alignas(PXL_CACHE_LINE) uint8_t pixels[BATCH * LARGEST_PIXEL];
        if (are_many ? !fetch(pixels, going + at, map, at, from, region, some, true)
                     : !fetch(pixels, going + at, map, at, from, region, some, false))
            continue;
        any = true;
        _Alignas(PXL_CACHE_LINE) float planes[4][BATCH];
        KERNEL(unpack)
        ((float *const[]){planes[0], planes[1], planes[2], planes[3]}, pixels, layout, padded);
        for (int c = 0; c < from->layout.channels; c++) {
            float *sum = sums[c] + at;
            PXL_INDEPENDENT
            for (int i = 0; i < padded; i++)
                sum[i] = moves ? planes[c][i] : pxl_fma(going[at + i], planes[c][i], sum[i]);
        }
    }
    return any;
}
