/* Pillow's integer arithmetic. Every value here is a whole number that a float holds exactly. */
#ifndef PXL_OPS_GEOMETRY_PILLOW_MATHS_H
#define PXL_OPS_GEOMETRY_PILLOW_MATHS_H

#include "graph/stage.maths.h"

PXL_STAGE(pillow_code, 1, 1, 4)
{
    out[0] = (float)(int)(pxl_quantize(in[0], 255) & 0xff);
}

/* A code value from a code and its alpha's, rounded to the nearest. */
PXL_STAGE(pillow_premultiply, 2, 1, 3)
{
    out[0] = pxl_rint(in[0] * in[1] * (1.0f / 255));
}

/* The reverse, rounded down. The half keeps an inexact quotient from falling short of a whole one.
 */
PXL_STAGE(pillow_unpremultiply, 2, 1, 12)
{
    const float quotient = pxl_floor((255 * in[0] + 0.5f) / pxl_max(in[1], 1));
    out[0] = in[1] == 0 ? in[0] : pxl_min(quotient, 255);
}

struct pillow_carry {
    float scale;
};

/* Adds what the sum by the weights' lower digit carries to that by the next. */
PXL_STAGE_WITH(pillow_carry, 2, 1, 3)
{
    out[0] = pxl_floor(in[0] * p->scale) + in[1];
}

struct pillow_round {
    float scale;
};

PXL_STAGE_WITH(pillow_round, 1, 1, 4)
{
    out[0] = pxl_clamp(pxl_floor(pxl_fma(in[0], p->scale, 0.5f)), 0, 255);
}

PXL_STAGE(pillow_value, 1, 1, 1)
{
    out[0] = in[0] * (1.0f / 255);
}

#endif
