#ifndef PXL_OPS_PHOTO_MATRIX_MATHS_H
#define PXL_OPS_PHOTO_MATRIX_MATHS_H

#include "graph/stage.maths.h"

struct matrix_row {
    float r, g, b, a, offset;
};

PXL_STAGE_WITH(matrix_row, 4, 1, 4)
{
    const float color = pxl_fma(p->b, in[2], pxl_fma(p->g, in[1], pxl_fma(p->r, in[0], p->offset)));
    out[0] = pxl_fma(p->a, in[3], color);
}

/* The usual matrix, which does not read alpha. */
struct matrix_rgb {
    float r[3], g[3], b[3], offset[3];
};

PXL_STAGE_WITH(matrix_rgb, 3, 3, 9)
{
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] =
            pxl_fma(p->b[c], in[2], pxl_fma(p->g[c], in[1], pxl_fma(p->r[c], in[0], p->offset[c])));
}

#endif
