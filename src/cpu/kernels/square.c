/* A gather of squares of pixels, as interpolation reads them. */
#include "cpu/kernels/collect.h"

/* Each square's columns as offsets into a row, and its rows as they are held. */
struct squares {
    _Alignas(PXL_CACHE_LINE) uint32_t columns[PXL_LARGEST_SQUARE][BATCH];
    uint32_t rows[PXL_LARGEST_SQUARE][BATCH];
};

PXL_INLINE void locate(struct squares *squares, const float *xs, const float *ys, int side,
                       struct pxl_sampled from, int count)
{
    const struct pxl_rect region = from.region, rect = from.pixels->rect;
    const int rows = rows_held(from.pixels), to_row = (region.y0 - rect.y0) % rows - region.y0;
    const int size = (int)pxl_pixel_size(from.pixels->layout);
    PXL_INDEPENDENT
    for (int i = 0; i < (count & -PXL_PADDING); i++) {
        const int left = pxl_square_start(xs[i], side, region.x0, region.x1);
        const int top = pxl_square_start(ys[i], side, region.y0, region.y1);
        PXL_UNROLL
        for (int k = 0; k < side; k++) {
            const int column = pxl_square_index(left, k, side, region.x0, region.x1) - rect.x0;
            const int row = pxl_square_index(top, k, side, region.y0, region.y1) + to_row;
            squares->columns[k][i] = (uint32_t)(column * size);
            squares->rows[k][i] = (uint32_t)(row < rows ? row : row - rows);
        }
    }
}

static void sum_any(float *const *sums, float *const *weights, int at, struct squares *squares,
                    int side, struct pxl_sampled from, int count)
{
    for (int c = 0; c < from.pixels->layout.channels; c++)
        memset(sums[c] + at, 0, (size_t)count * sizeof(float));
    for (int k = 0; k < side * side; k++) {
        _Alignas(PXL_CACHE_LINE) uint8_t pixels[BATCH * LARGEST_PIXEL];
        const struct places places = {from.pixels->data, squares->columns[k % side],
                                      squares->rows[k / side], (ptrdiff_t)from.pixels->stride};
        collect(pixels, places, as_copied(from.pixels, from.region), count);
        add_pixels(sums, at, pixels, weights[k] + at, from, count);
    }
}

/* Two 8-bit pixels of a row come in one move. At the row's end that starts before them. */
typedef uint64_t pair;

static uint32_t last_pair(const struct pxl_pixels *pixels)
{
    return (uint32_t)((size_t)pxl_rect_width(pixels->rect) * pxl_pixel_size(pixels->layout) -
                      sizeof(pair));
}

PXL_INLINE void copy_pairs(pair *pairs, const uint32_t *columns, const uint32_t *rows,
                           const struct pxl_pixels *from, int count)
{
    _Alignas(PXL_CACHE_LINE) uint32_t offsets[BATCH];
    const uint32_t stride = (uint32_t)from->stride, last = last_pair(from);
    const uint8_t *origin = from->data;
    for (int i = 0; i < (count & -PXL_PADDING); i++)
        offsets[i] = rows[i] * stride + PXL_MIN(columns[i], last);
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < (count & -PXL_PADDING); i++) {
        memcpy(&pairs[i], origin + offsets[i], sizeof(pair));
        ONE_BY_ONE;
    }
}

PXL_INLINE void sum_bytes(float *const *sums, float *const *weights, int at,
                          const struct squares *squares, int side, struct pxl_sampled from,
                          int channels, int count)
{
    enum { MOST_TAPS = PXL_LARGEST_SQUARE * PXL_LARGEST_SQUARE };
    _Alignas(PXL_CACHE_LINE) pair pairs[MOST_TAPS / 2][BATCH];
    for (int k = 0; k < side * side; k += 2)
        copy_pairs(pairs[k / 2], squares->columns[k % side], squares->rows[k / side], from.pixels,
                   count);
    const uint32_t last = last_pair(from.pixels);
    const float *weight[MOST_TAPS];
    float *to[4];
    PXL_UNROLL
    for (int k = 0; k < side * side; k++)
        weight[k] = weights[k] + at;
    PXL_UNROLL
    for (int c = 0; c < channels; c++)
        to[c] = sums[c] + at;
    PXL_INDEPENDENT
    for (ptrdiff_t i = 0; i < (count & -PXL_PADDING); i++) {
        float sum[4] = {0};
        PXL_UNROLL
        for (int k = 0; k < side * side; k++) {
            const uint32_t start = PXL_MIN(squares->columns[k % side & ~1][i], last);
            const uint32_t word =
                (uint32_t)(pairs[k / 2][i] >> (pair)(8 * (squares->columns[k % side][i] - start)));
            add_word(sum, weight[k][i], word, channels);
        }
        PXL_UNROLL
        for (int c = 0; c < channels; c++)
            to[c][i] = sum[c];
    }
}

/* The processor cannot foresee a slanting line. Neighbouring rows cross the same cache lines, so a
 * few pixels of each are enough. */
static void prefetch(const struct squares *squares, struct pxl_sampled from, int count)
{
    const uintptr_t origin = (uintptr_t)from.pixels->data + (uintptr_t)from.ahead;
    for (int i = 0; i < (count & -PXL_PADDING); i += 8)
        __builtin_prefetch((const void *)(origin + squares->rows[0][i] * from.pixels->stride +
                                          squares->columns[0][i]),
                           0, 2);
}

PXL_INLINE void sample(float *const *sums, float *const *map, int side, struct pxl_sampled from,
                       int count)
{
    const struct pxl_layout layout = from.pixels->layout;
    const bool has_pairs = layout.sample == PXL_U8 && !are_many(from.pixels) &&
                           pxl_rect_width(from.pixels->rect) >= (int)sizeof(pair);
    for (int at = 0; at < count; at += BATCH) {
        const int some = pxl_round_up(PXL_MIN(BATCH, count - at), PXL_PADDING);
        struct squares squares;
        locate(&squares, map[0] + at, map[1] + at, side, from, some);
        prefetch(&squares, from, some);
        if (has_pairs && layout.channels == 1)
            sum_bytes(sums, map + 2, at, &squares, side, from, 1, some);
        else if (has_pairs && layout.channels == 3)
            sum_bytes(sums, map + 2, at, &squares, side, from, 3, some);
        else if (has_pairs && from.premultiplies)
            sum_bytes(sums, map + 2, at, &squares, side, from, 4, some);
        else
            sum_any(sums, map + 2, at, &squares, side, from, some);
    }
}

void KERNEL(sample_square)(float *const *sums, float *const *map, int side, struct pxl_sampled from,
                           int count)
{
    if (side == 2) /* constants unroll the loops */
        sample(sums, map, 2, from, count);
    else
        sample(sums, map, PXL_LARGEST_SQUARE, from, count);
}
