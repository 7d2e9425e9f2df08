/* Weighted sums of rows: the arithmetic of the separable, resample and stencil primitives. Each
 * keeps enough sums in registers to hide the latency of fma. */
#include "cpu/kernels/vector.h"

/* With three, AVX2's sixteen registers would not hold the sums and what is added to them. */
enum { ONE_ROW_VECTORS = 8, FOUR_ROW_VECTORS = WIDTH == 8 ? 2 : 4, EXTREME_VECTORS = 4 };
_Static_assert(PXL_SLACK >= ONE_ROW_VECTORS * WIDTH, "a row's last group reads into the slack");

static void sum_one(float *out, const float *const *rows, const float *weights, int taps, int count,
                    struct pxl_ahead *ahead)
{
    for (ptrdiff_t x = 0; x < count; x += (ptrdiff_t)ONE_ROW_VECTORS * WIDTH) {
        pxl_ahead_fetch(ahead, WIDTH / 4);
        vector sums[ONE_ROW_VECTORS] = {{0}};
        for (int k = 0; k < taps; k++) {
            const vector *row = (const vector *)(rows[k] + x);
            PXL_UNROLL
            for (int v = 0; v < ONE_ROW_VECTORS; v++)
                sums[v] = add_vector(sums[v], weights[k], row[v]);
        }
        PXL_UNROLL
        for (int v = 0; v < ONE_ROW_VECTORS; v++)
            ((vector *)(out + x))[v] = sums[v];
    }
}

PXL_INLINE void add_taps(vector sums[ONE_ROW_VECTORS], const float *row, const float *weights,
                         int taps)
{
    __asm__ volatile("" : "+r"(row)); /* or GCC saves loads for the next taps, on the stack */
    PXL_UNROLL
    for (ptrdiff_t v = 0; v < ONE_ROW_VECTORS; v++) {
        const vector a = load_once(row + v * WIDTH),
                     b = taps > 1 ? load_once(row + v * WIDTH + 4) : a;
        PXL_UNROLL
        for (int k = 0; k < taps; k++)
            sums[v] = add_vector(sums[v], weights[k], between(a, b, k));
    }
}

void KERNEL(sum_along)(float *out, const float *row, const float *weights, int taps, int count,
                       struct pxl_ahead *ahead)
{
    for (ptrdiff_t x = 0; x < count; x += (ptrdiff_t)ONE_ROW_VECTORS * WIDTH) {
        pxl_ahead_fetch(ahead, WIDTH / 4);
        vector sums[ONE_ROW_VECTORS] = {{0}};
        int k = 0;
        for (; k + 4 <= taps; k += 4)
            add_taps(sums, row + x + k, weights + k, 4);
        for (; k < taps; k++)
            add_taps(sums, row + x + k, weights + k, 1);
        PXL_UNROLL
        for (int v = 0; v < ONE_ROW_VECTORS; v++)
            ((vector *)(out + x))[v] = sums[v];
    }
}

PXL_INLINE vector choose(integers first, vector a, vector b)
{
    return (vector)((first & (integers)a) | (~first & (integers)b));
}

PXL_INLINE void extreme(float *out, const float *const *rows, int taps, bool least, int count)
{
    for (ptrdiff_t x = 0; x < count; x += (ptrdiff_t)EXTREME_VECTORS * WIDTH) {
        vector best[EXTREME_VECTORS];
        PXL_UNROLL
        for (int v = 0; v < EXTREME_VECTORS; v++)
            best[v] = ((const vector *)(rows[0] + x))[v];
        for (int k = 1; k < taps; k++) {
            const vector *row = (const vector *)(rows[k] + x);
            PXL_UNROLL
            for (int v = 0; v < EXTREME_VECTORS; v++)
                best[v] = choose(least ? best[v] < row[v] : best[v] > row[v], best[v], row[v]);
        }
        PXL_UNROLL
        for (int v = 0; v < EXTREME_VECTORS; v++)
            ((vector *)(out + x))[v] = best[v];
    }
}

void KERNEL(fold)(float *out, const float *const *rows, const float *weights, int taps,
                  enum pxl_fold fold, int count, struct pxl_ahead *ahead)
{
    if (fold == PXL_FOLD_SUM)
        sum_one(out, rows, weights, taps, count, ahead);
    else if (fold == PXL_FOLD_MIN)
        extreme(out, rows, taps, true, count);
    else
        extreme(out, rows, taps, false, count);
}

/* Adds the rows from `begin` up to `end` to the sums `first` to `last`. */
PXL_INLINE void add_rows(vector sums[4][FOUR_ROW_VECTORS], const float *const *rows, ptrdiff_t x,
                         const float *const *weights, const int *starts, int begin, int end,
                         int first, int last)
{
    for (ptrdiff_t k = begin; k < end; k++) {
        vector row[FOUR_ROW_VECTORS];
        PXL_UNROLL
        for (int v = 0; v < FOUR_ROW_VECTORS; v++)
            row[v] = ((const vector *)(rows[k] + x))[v];
        PXL_UNROLL
        for (int j = first; j <= last; j++) {
            const float weight = weights[j][k - starts[j]];
            PXL_UNROLL
            for (int v = 0; v < FOUR_ROW_VECTORS; v++)
                sums[j][v] = add_vector(sums[j][v], weight, row[v]);
        }
    }
}

void KERNEL(sum_four)(float *const *out, const float *const *rows, const int *starts,
                      const float *const *weights, int taps, int count, struct pxl_ahead *ahead)
{
    const int s[4] = {0, starts[1], starts[2], starts[3]};
    const float *const w[4] = {weights[0], weights[1], weights[2], weights[3]};
    for (ptrdiff_t x = 0; x < count; x += (ptrdiff_t)FOUR_ROW_VECTORS * WIDTH) {
        pxl_ahead_fetch(ahead, FOUR_ROW_VECTORS * WIDTH / 4);
        vector sums[4][FOUR_ROW_VECTORS] = {{{0}}};
        add_rows(sums, rows, x, w, s, 0, s[1], 0, 0);
        add_rows(sums, rows, x, w, s, s[1], s[2], 0, 1);
        add_rows(sums, rows, x, w, s, s[2], s[3], 0, 2);
        add_rows(sums, rows, x, w, s, s[3], taps, 0, 3);
        add_rows(sums, rows, x, w, s, taps, taps + s[1], 1, 3);
        add_rows(sums, rows, x, w, s, taps + s[1], taps + s[2], 2, 3);
        add_rows(sums, rows, x, w, s, taps + s[2], taps + s[3], 3, 3);
        PXL_UNROLL
        for (int j = 0; j < 4; j++) {
            PXL_UNROLL
            for (int v = 0; v < FOUR_ROW_VECTORS; v++)
                ((vector *)(out[j] + x))[v] = sums[j][v];
        }
    }
}
