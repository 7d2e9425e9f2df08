/* The sums of a paired axis, which is what most blurs have. Four sums go on together, so that they
 * share each weight. Each radius has its own loop, so that the taps stay in registers too. */
#include "cpu/kernels/vector.h"

enum { SUMS = 4 };

/* Adds the pair `k`, or at the radius the middle tap. */
PXL_INLINE vector add_pair(vector sum, const float *weights, int k, int radius, vector low,
                           vector high)
{
    if (k == 0)
        return weights[0] * (low + high);
    return k < radius ? add_vector(sum, weights[k], low + high) : add_vector(sum, weights[k], low);
}

/* Up to SUMS neighbouring rows. Their low taps slide down, and their high taps up. */
PXL_INLINE void sum_down(float *const *out, int height, const float *const *rows, ptrdiff_t x,
                         const float *weights, int radius)
{
    vector sums[SUMS] = {{0}}, low[SUMS], high[SUMS];
    PXL_UNROLL
    for (int k = 1 - height; k <= radius; k++) {
        low[(k + height - 1) % SUMS] = load_once(rows[k + height - 1] + x);
        high[-k & (SUMS - 1)] = load_once(rows[2 * radius - k] + x);
        PXL_UNROLL
        for (int j = 0; j < height; j++)
            if (k >= 0)
                sums[j] = add_pair(sums[j], weights, k, radius, low[(j + k) % SUMS],
                                   high[(j - k) & (SUMS - 1)]);
    }
    PXL_UNROLL
    for (int j = 0; j < height; j++)
        *(vector *)(out[j] + x) = sums[j];
}

PXL_INLINE void down(float *const *out, int height, const float *const *rows, const float *weights,
                     int radius, int count, struct pxl_ahead *ahead)
{
    for (ptrdiff_t x = 0; x < count; x += WIDTH) {
        pxl_ahead_fetch(ahead, 1);
        int j = 0;
        for (; j + SUMS <= height; j += SUMS)
            sum_down(out + j, SUMS, rows + j, x, weights, radius);
        for (; j < height; j++)
            sum_down(out + j, 1, rows + j, x, weights, radius);
    }
}

void KERNEL(pairs_down)(float *const *out, int height, const float *const *rows,
                        const struct pxl_axis *axis, int count, struct pxl_ahead *ahead)
{
    PXL_UNROLL
    for (int radius = 1; radius <= PXL_WIDEST_PAIR; radius++)
        if (radius == axis->taps / 2)
            down(out, height, rows, axis->weights, radius, count, ahead);
}

/* Adds the four pairs from `first` on. It may read a few floats before `row`. */
PXL_INLINE vector add_pairs_along(vector sum, const float *row, const float *weights, int first,
                                  int radius)
{
    const float *low = row + first, *high = row + 2 * radius - first;
    const vector a = load_once(low), b = load_once(low + 4);
    const vector c = load_once(high - 4), d = load_once(high);
    PXL_UNROLL
    for (int k = 0; k < 4; k++)
        if (first + k <= radius)
            sum = add_pair(sum, weights, first + k, radius, between(a, b, k),
                           k ? between(c, d, 4 - k) : d);
    return sum;
}

PXL_INLINE void along(float *out, const float *row, const float *weights, int radius, int count,
                      struct pxl_ahead *ahead)
{
    for (ptrdiff_t x = 0; x < count; x += (ptrdiff_t)SUMS * WIDTH) {
        pxl_ahead_fetch(ahead, (WIDTH + 7) / 8);
        vector sums[SUMS] = {{0}};
        PXL_UNROLL
        for (int first = 0; first <= radius; first += 4) {
            __asm__ volatile(""
                             : "+r"(row)); /* or GCC saves loads for the next taps, on the stack */
            PXL_UNROLL
            for (ptrdiff_t v = 0; v < SUMS; v++)
                sums[v] = add_pairs_along(sums[v], row + x + v * WIDTH, weights, first, radius);
        }
        PXL_UNROLL
        for (int v = 0; v < SUMS; v++)
            ((vector *)(out + x))[v] = sums[v];
    }
}

void KERNEL(pairs_along)(float *out, const float *row, const struct pxl_axis *axis, int count,
                         struct pxl_ahead *ahead)
{
    PXL_UNROLL
    for (int radius = 1; radius <= PXL_WIDEST_PAIR; radius++)
        if (radius == axis->taps / 2)
            along(out, row, axis->weights, radius, count, ahead);
}
