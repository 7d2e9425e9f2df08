#ifndef PXL_COLOR_PROFILE_MATHS_H
#define PXL_COLOR_PROFILE_MATHS_H

#include "graph/stage.maths.h"

/* A table has one more point than steps along each axis. */
#define PXL_CURVE_STEPS 1024
#define PXL_CUBE_STEPS 32

/* Splits a value from 0 to 1 into a step, and the share of that step. */
PXL_INLINE int pxl_table_step(float v, int steps, float *share)
{
    const float place = pxl_saturate(v) * (float)steps;
    const float step = pxl_min(pxl_floor(place), (float)(steps - 1));
    *share = place - step;
    return (int)step;
}

PXL_STAGE(profile_curve, 1, 1, 12)
{
    float share;
    const int step = pxl_table_step(in[0], PXL_CURVE_STEPS, &share);
    out[0] = pxl_mix(table[step], table[step + 1], share);
}

struct profile_matrix {
    float m[9];
};

/* It gives square roots of linear light, by which the steep start of a curve is sampled finely. */
PXL_STAGE_WITH(profile_matrix, 3, 3, 30)
{
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = pxl_sqrt(pxl_saturate(
            pxl_fma(p->m[3 * c + 2], in[2], pxl_fma(p->m[3 * c + 1], in[1], p->m[3 * c] * in[0]))));
}

/* Trilinear interpolation among RGB triples, of which blue's index runs fastest. */
PXL_STAGE(profile_cube, 3, 3, 120)
{
    const int b = 3, g = b * (PXL_CUBE_STEPS + 1), r = g * (PXL_CUBE_STEPS + 1);
    float red, green, blue;
    const int corner = r * pxl_table_step(in[0], PXL_CUBE_STEPS, &red) +
                       g * pxl_table_step(in[1], PXL_CUBE_STEPS, &green) +
                       b * pxl_table_step(in[2], PXL_CUBE_STEPS, &blue);
    PXL_UNROLL
    for (int c = 0; c < 3; c++) {
        float edges[4];
        PXL_UNROLL
        for (int e = 0; e < 4; e++) {
            const int at = corner + c + e / 2 * r + e % 2 * g;
            edges[e] = pxl_mix(table[at], table[at + b], blue);
        }
        out[c] =
            pxl_mix(pxl_mix(edges[0], edges[1], green), pxl_mix(edges[2], edges[3], green), red);
    }
}

#endif
