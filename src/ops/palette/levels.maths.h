#ifndef PXL_OPS_PALETTE_LEVELS_MATHS_H
#define PXL_OPS_PALETTE_LEVELS_MATHS_H

#include "graph/stage.maths.h"

struct nearest_level {
    float top; /* the number of the highest level */
};

PXL_STAGE_WITH(nearest_level, 1, 1, 12)
{
    out[0] = pxl_floor(pxl_fma(pxl_saturate(in[0]), p->top, 0.5f)) / p->top;
}

struct tiled_threshold {
    float side;
};

/* Of a position, from a square table. */
PXL_STAGE_WITH(tiled_threshold, 2, 1, 30)
{
    const float x = pxl_fma(-p->side, pxl_floor(in[0] / p->side), in[0]);
    const float y = pxl_fma(-p->side, pxl_floor(in[1] / p->side), in[1]);
    out[0] = table[(int)pxl_clamp(pxl_fma(y, p->side, x), 0.0f, p->side * p->side - 1.0f)];
}

struct ordered_level {
    float top, patterns; /* from one level up to the next */
};

/* A value and its threshold, which is from 1 to `patterns`. The values are shared evenly among the
 * patterns of all the levels. */
PXL_STAGE_WITH(ordered_level, 2, 1, 24)
{
    const float last = p->top * p->patterns;
    const float pattern = pxl_min(pxl_floor(pxl_saturate(in[0]) * (last + 1.0f)), last);
    out[0] = pxl_floor((pattern + p->patterns - in[1]) / p->patterns) / p->top;
}

#endif
