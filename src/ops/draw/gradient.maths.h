#ifndef PXL_OPS_DRAW_GRADIENT_MATHS_H
#define PXL_OPS_DRAW_GRADIENT_MATHS_H

#include "ops/photo/noise.maths.h"

struct gradient_axis {
    float x, y;   /* where it is 0 */
    float dx, dy; /* its growth for each pixel */
};

/* From x and y, how far a pixel lies along the axis. */
PXL_STAGE_WITH(gradient_axis, 2, 1, 4)
{
    out[0] = pxl_fma(in[0] - p->x, p->dx, (in[1] - p->y) * p->dy);
}

PXL_STAGE(gradient_distance, 2, 1, 8)
{
    out[0] = pxl_sqrt(pxl_fma(in[0], in[0], in[1] * in[1]));
}

/* A share of the way, and the values at both ends. */
PXL_STAGE(gradient_mix, 3, 1, 5)
{
    const float share = pxl_saturate(in[0]);
    out[0] = pxl_fma(in[2], share, pxl_fma(-in[1], share, in[1]));
}

struct plasma_octave {
    uint32_t key;
    float per_pixel, height;
};

/* From -1 to 1. One hash has ten bits for each channel. */
PXL_INLINE float plasma_height(uint32_t bits, int channel)
{
    return pxl_fma((float)(int)((bits >> (10 * channel)) & 1023u), 2.0f / 1023.0f, -1.0f);
}

/* From x, y and a colour, that colour plus random heights at the corners of a grid. */
PXL_STAGE_WITH(plasma_octave, 5, 3, 110)
{
    const float x = in[0] * p->per_pixel, y = in[1] * p->per_pixel;
    const float left = pxl_floor(x), top = pxl_floor(y);
    const uint32_t column = (uint32_t)pxl_whole(left), row = (uint32_t)pxl_whole(top) + p->key;
    const uint32_t upper = pxl_scramble(row) + column, lower = pxl_scramble(row + 1u) + column;
    const uint32_t corners[4] = {pxl_scramble(upper), pxl_scramble(upper + 1u), pxl_scramble(lower),
                                 pxl_scramble(lower + 1u)};
    PXL_UNROLL
    for (int c = 0; c < 3; c++) {
        const float above =
            pxl_mix(plasma_height(corners[0], c), plasma_height(corners[1], c), x - left);
        const float below =
            pxl_mix(plasma_height(corners[2], c), plasma_height(corners[3], c), x - left);
        out[c] = pxl_fma(pxl_mix(above, below, y - top), p->height, in[2 + c]);
    }
}

#endif
