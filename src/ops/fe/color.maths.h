#ifndef PXL_OPS_FE_COLOR_MATHS_H
#define PXL_OPS_FE_COLOR_MATHS_H

#include "graph/stage.maths.h"

struct fe_matrix_row {
    float r, g, b, a, offset;
};

PXL_STAGE_WITH(fe_matrix_row, 4, 1, 6)
{
    const float rest = pxl_fma(p->b, in[2], pxl_fma(p->a, in[3], p->offset));
    out[0] = pxl_saturate(pxl_fma(p->r, in[0], pxl_fma(p->g, in[1], rest)));
}

struct fe_linear {
    float slope, intercept;
};

PXL_STAGE_WITH(fe_linear, 1, 1, 3)
{
    out[0] = pxl_saturate(pxl_fma(p->slope, in[0], p->intercept));
}

struct fe_gamma {
    float amplitude, exponent, offset;
    float power_of_zero;
};

PXL_STAGE_WITH(fe_gamma, 1, 1, 40)
{
    const float power = pxl_pow(in[0], p->exponent);
    out[0] =
        pxl_saturate(pxl_fma(p->amplitude, in[0] > 0.0f ? power : p->power_of_zero, p->offset));
}

struct fe_table {
    float intervals;
};

PXL_STAGE_WITH(fe_table, 1, 1, 20)
{
    const float at = pxl_saturate(in[0]) * p->intervals;
    const int k = (int)pxl_min(at, p->intervals - 1.0f);
    out[0] = pxl_saturate(pxl_mix(table[k], table[k + 1], at - (float)k));
}

struct fe_discrete {
    float steps;
};

PXL_STAGE_WITH(fe_discrete, 1, 1, 12)
{
    /* A value on a boundary, as 51 / 255 is among five steps, may have been rounded to below it. */
    const float at = (pxl_saturate(in[0]) + 1e-6f) * p->steps;
    out[0] = pxl_saturate(table[(int)pxl_min(at, p->steps - 1.0f)]);
}

#endif
