#ifndef PXL_OPS_COMPOSE_TABLE_MATHS_H
#define PXL_OPS_COMPOSE_TABLE_MATHS_H

#include "graph/stage.maths.h"

struct look_up_color {
    int last;          /* entry */
    float scale, bias; /* from a value to its place */
    float smoothness;  /* 1 to interpolate, or 0 */
};

/* Each of four values, in its own channel of a table of RGBA. */
PXL_STAGE_WITH(look_up_color, 4, 4, 64)
{
    PXL_UNROLL
    for (int c = 0; c < 4; c++) {
        const float place = pxl_clamp(pxl_fma(in[c], p->scale, p->bias), 0.0f, (float)p->last);
        const int low = (int)place, high = low < p->last ? low + 1 : low;
        out[c] =
            pxl_mix(table[4 * low + c], table[4 * high + c], (place - (float)low) * p->smoothness);
    }
}

struct look_up_cube {
    int side;
};

/* A colour, between the eight around it in a cube of RGB in which red changes fastest. */
PXL_STAGE_WITH(look_up_cube, 3, 3, 130)
{
    const float last = (float)(p->side - 1);
    const int row = 3 * p->side, plane = row * p->side;
    float share[3];
    int low[3];
    PXL_UNROLL
    for (int c = 0; c < 3; c++) {
        const float place = pxl_saturate(in[c]) * last;
        low[c] = (int)pxl_min(place, last - 1.0f);
        share[c] = place - (float)low[c];
    }
    PXL_UNROLL
    for (int c = 0; c < 3; c++) {
        float along[4];
        PXL_UNROLL
        for (int k = 0; k < 4; k++) {
            const int at = (low[2] + k / 2) * plane + (low[1] + k % 2) * row + 3 * low[0] + c;
            along[k] = pxl_mix(table[at], table[at + 3], share[0]);
        }
        out[c] = pxl_mix(pxl_mix(along[0], along[1], share[1]),
                         pxl_mix(along[2], along[3], share[1]), share[2]);
    }
}

#endif
