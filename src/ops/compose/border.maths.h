#ifndef PXL_OPS_COMPOSE_BORDER_MATHS_H
#define PXL_OPS_COMPOSE_BORDER_MATHS_H

#include "graph/stage.maths.h"

/* A bevel `width` wide, inside a rectangle of pixels, with a value for each of its sides. */
struct bevel {
    float left, top, right, bottom, width;
    float on_left, on_top, on_right, on_bottom;
};

/* What lies beside the bevel, x and y. Sides meet at the diagonals. */
PXL_STAGE_WITH(bevel, 3, 1, 16)
{
    const float left = in[1] - p->left, right = p->right - in[1];
    const float top = in[2] - p->top, bottom = p->bottom - in[2];
    const float across = pxl_min(left, right), down = pxl_min(top, bottom);
    const float side = left < right ? p->on_left : p->on_right;
    const float end = top < bottom ? p->on_top : p->on_bottom;
    const float shade = across < down ? side : end, depth = pxl_min(across, down);
    out[0] = ((depth >= 0.0f) & (depth < p->width)) ? shade : in[0];
}

#endif
