/* What a neighbourhood reads beyond the edge of a picture. */
#ifndef PXL_GRAPH_EDGE_MATHS_H
#define PXL_GRAPH_EDGE_MATHS_H

#include "base/scalar.maths.h"

enum pxl_edge {
    PXL_EDGE_OPEN,   /* there is no edge: whatever the plane holds there */
    PXL_EDGE_CLAMP,  /* the nearest pixel */
    PXL_EDGE_MIRROR, /* -1 reads 1 and n reads n - 2, again and again */
    PXL_EDGE_FOLD    /* -1 reads 1 but n reads n - 1, once, and then the nearest pixel */
};

/* The coordinate that `v` reads on an axis that runs from `low` up to, but not including, `high`.
 */
PXL_INLINE int pxl_edge_index(enum pxl_edge edge, int v, int low, int high)
{
    if (edge == PXL_EDGE_OPEN)
        return v;
    if (edge != PXL_EDGE_CLAMP && (v < low || v >= high)) {
        const int period = 2 * (high - low - 1);
        if (edge == PXL_EDGE_FOLD) {
            v = v < low ? 2 * low - v : 2 * high - 1 - v;
        } else if (period > 0) {
            const int away = v < low ? low - v : v - low;
            const int phase = away < period ? away : away % period; /* dividing is slow */
            v = low + (2 * phase > period ? period - phase : phase);
        }
    }
    return v < low ? low : v >= high ? high - 1 : v;
}

/* The first coordinate of a gather's square, moved to where that changes nothing that it reads. */
PXL_INLINE int pxl_square_start(float position, int side, int low, int high)
{
    return (int)pxl_clamp_position(position, low - (side - 1), high - 1);
}

/* Its coordinate `k`. The first cannot be too high, nor the last too low. */
PXL_INLINE int pxl_square_index(int start, int k, int side, int low, int high)
{
    const int v = k < side - 1 && start + k < low ? low : start + k;
    return k > 0 && v > high - 1 ? high - 1 : v;
}

#endif
