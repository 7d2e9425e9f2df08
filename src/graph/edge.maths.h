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
            const int phase = (v < low ? low - v : v - low) % period;
            v = low + (2 * phase > period ? period - phase : phase);
        }
    }
    return v < low ? low : v >= high ? high - 1 : v;
}

#endif
