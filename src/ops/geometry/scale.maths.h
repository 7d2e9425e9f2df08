#ifndef PXL_OPS_GEOMETRY_SCALE_MATHS_H
#define PXL_OPS_GEOMETRY_SCALE_MATHS_H

#include "graph/stage.maths.h"

struct by_position {
    float last;
};

PXL_STAGE_WITH(by_position, 1, 1, 4)
{
    out[0] = table[(int)pxl_clamp(in[0], 0.0f, p->last)];
}

/* The lumas of a square's corners, row by row, and a position in it. The square is cut along the
 * diagonal whose ends are most alike, and the position's triangle gives the corners' weights. */
PXL_STAGE(mesh_weights, 6, 4, 14)
{
    const float falling = pxl_min(in[4], in[5]), rising = pxl_max(in[4] + in[5] - 1.0f, 0.0f);
    out[3] = pxl_abs(in[0] - in[3]) < pxl_abs(in[1] - in[2]) ? falling : rising;
    out[1] = in[4] - out[3];
    out[2] = in[5] - out[3];
    out[0] = 1.0f - in[4] - out[2];
}

/* Four values, and their weights. */
PXL_STAGE(weighted_four, 8, 1, 4)
{
    out[0] = pxl_fma(in[3], in[7], pxl_fma(in[2], in[6], pxl_fma(in[1], in[5], in[0] * in[4])));
}

/* Of each channel a pixel, and those above, below, left and right of it; then x and y. A quarter of
 * a pixel takes the colour of the two neighbours that touch it, where they make a diagonal edge. */
PXL_STAGE(scale_twice, 22, 4, 50)
{
    const bool is_right = in[20] != 2.0f * pxl_floor(in[20] * 0.5f);
    const bool is_lower = in[21] != 2.0f * pxl_floor(in[21] * 0.5f);
    float beside[4];
    int changes_down = 0, changes_across = 0, sides_differ = 0;
    PXL_UNROLL
    for (int c = 0; c < 4; c++) {
        const float *taps = in + 5 * c;
        const float above = taps[1], below = taps[2], left = taps[3], right = taps[4];
        beside[c] = is_right ? right : left;
        changes_down |= above != below;
        changes_across |= left != right;
        sides_differ |= beside[c] != (is_lower ? below : above);
    }
    PXL_UNROLL
    for (int c = 0; c < 4; c++) {
        const float own = in[5 * c];
        out[c] = (changes_down & changes_across & !sides_differ) ? beside[c] : own;
    }
}

#endif
