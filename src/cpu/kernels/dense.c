/* The weighted sum of a rectangle of taps, for four rows at once. A few weights of one column stay
 * in registers while the rows slide past them, so that each load serves several sums. */
#include "cpu/kernels/vector.h"

/* The sums, a piece of a column's weights and one row fit AVX2's sixteen registers. */
enum { VECTORS = 2, PIECE = 6 };

PXL_INLINE void add_piece(vector sums[4][VECTORS], const float *const *rows, ptrdiff_t x,
                          const float *weights, int taps)
{
    PXL_UNROLL
    for (int i = 0; i < taps + 3; i++) {
        PXL_UNROLL
        for (ptrdiff_t v = 0; v < VECTORS; v++) {
            const vector row = load_once(rows[i] + x + v * WIDTH);
            PXL_UNROLL
            for (int j = 0; j < 4; j++)
                if (i >= j && i - j < taps)
                    sums[j][v] = add_vector(sums[j][v], weights[i - j], row);
        }
    }
}

/* A column is some whole pieces, and then one of `rest` taps. */
PXL_INLINE void sum_rectangle(float *const *out, const float *const *rows, const float *weights,
                              int width, int pieces, int rest, int count, struct pxl_ahead *ahead)
{
    for (ptrdiff_t x = 0; x < count; x += (ptrdiff_t)VECTORS * WIDTH) {
        pxl_ahead_fetch(ahead, (3 * WIDTH + 7) / 8);
        vector sums[4][VECTORS] = {{{0}}};
        const float *weight = weights;
        for (ptrdiff_t column = x; column < x + width; column++, weight += rest) {
            const float *const *from = rows;
            for (int i = 0; i < pieces; i++, from += PIECE, weight += PIECE)
                add_piece(sums, from, column, weight, PIECE);
            add_piece(sums, from, column, weight, rest);
        }
        PXL_UNROLL
        for (int j = 0; j < 4; j++) {
            PXL_UNROLL
            for (int v = 0; v < VECTORS; v++)
                ((vector *)(out[j] + x))[v] = sums[j][v];
        }
    }
}

void KERNEL(dense)(float *const *out, const float *const *rows, const float *weights, int width,
                   int height, int count, struct pxl_ahead *ahead)
{
    PXL_UNROLL
    for (int rest = 1; rest <= PIECE; rest++) { /* constants unroll the loops */
        if (height == rest)
            sum_rectangle(out, rows, weights, width, 0, rest, count, ahead);
        else if ((height - 1) % PIECE + 1 == rest)
            sum_rectangle(out, rows, weights, width, (height - 1) / PIECE, rest, count, ahead);
    }
}
