/* The sums of a paired axis, which is what most blurs have. Each radius has its own loop, so that
 * the taps which neighbouring outputs share stay in registers. */
#include "cpu/kernels/vector.h"

enum { MOST_TAPS = 2 * PXL_WIDEST_PAIR + 1 };

PXL_INLINE void broadcast(vector *weights, const struct pxl_axis *axis, int radius)
{
    PXL_UNROLL
    for (int k = 0; k <= radius; k++)
        weights[k] = ALL(vector, axis->weights[k]);
}

PXL_INLINE vector sum_pairs(const vector *taps, const vector *weights, int radius)
{
    vector sum = weights[0] * (taps[0] + taps[2 * radius]);
    PXL_UNROLL
    for (int k = 1; k < radius; k++)
        sum = fma_vector(weights[k], taps[k] + taps[2 * radius - k], sum);
    return fma_vector(weights[radius], taps[radius], sum);
}

PXL_INLINE void down(float *const *out, int height, const float *const *rows,
                     const struct pxl_axis *axis, int radius, int count, struct pxl_ahead *ahead)
{
    vector weights[PXL_WIDEST_PAIR + 1];
    broadcast(weights, axis, radius);
    for (ptrdiff_t x = 0; x < count; x += WIDTH) {
        pxl_ahead_fetch(ahead, 1);
        vector column[PXL_GROUP_ROWS + MOST_TAPS];
        PXL_UNROLL
        for (int k = 0; k < 2 * radius; k++)
            column[k] = *(const vector *)(rows[k] + x);
        PXL_UNROLL
        for (int j = 0; j < height; j++) {
            column[j + 2 * radius] = *(const vector *)(rows[j + 2 * radius] + x);
            *(vector *)(out[j] + x) = sum_pairs(&column[j], weights, radius);
        }
    }
}

void KERNEL(pairs_down)(float *const *out, int height, const float *const *rows,
                        const struct pxl_axis *axis, int count, struct pxl_ahead *ahead)
{
    const int radius = axis->taps / 2;
    PXL_UNROLL
    for (int r = 1; r <= PXL_WIDEST_PAIR; r++) {
        if (r == radius && height == PXL_GROUP_ROWS)
            down(out, PXL_GROUP_ROWS, rows, axis, r, count, ahead);
        else if (r == radius)
            for (int j = 0; j < height; j++)
                down(out + j, 1, rows + j, axis, r, count, ahead);
    }
}

/* Loads and shuffles share the taps. The wider a vector, the more loads straddle cache lines. */
PXL_INLINE bool is_shuffled(int tap)
{
    return WIDTH == 16 ? tap % 2 : tap % 4 == 2;
}

PXL_INLINE vector sum_along(const float *row, const vector *weights, int radius)
{
    vector taps[MOST_TAPS];
    PXL_UNROLL
    for (int k = 0; k <= 2 * radius; k++)
        taps[k] = is_shuffled(k) && k / 4 * 4 + 4 <= 2 * radius
                      ? between(*(const vector *)(row + k / 4 * 4),
                                *(const vector *)(row + k / 4 * 4 + 4), k % 4)
                      : *(const vector *)(row + k);
    return sum_pairs(taps, weights, radius);
}

PXL_INLINE void along(float *restrict out, const float *restrict row, const struct pxl_axis *axis,
                      int radius, int count, struct pxl_ahead *ahead)
{
    enum { VECTORS = 4 };
    vector weights[PXL_WIDEST_PAIR + 1];
    broadcast(weights, axis, radius);
    for (ptrdiff_t x = 0; x < count; x += (ptrdiff_t)VECTORS * WIDTH) {
        pxl_ahead_fetch(ahead, (WIDTH + 7) / 8);
        PXL_UNROLL
        for (ptrdiff_t v = 0; v < VECTORS; v++)
            ((vector *)(out + x))[v] = sum_along(row + x + v * WIDTH, weights, radius);
    }
}

void KERNEL(pairs_along)(float *out, const float *row, const struct pxl_axis *axis, int count,
                         struct pxl_ahead *ahead)
{
    const int radius = axis->taps / 2;
    PXL_UNROLL
    for (int r = 1; r <= PXL_WIDEST_PAIR; r++)
        if (r == radius)
            along(out, row, axis, r, count, ahead);
}
