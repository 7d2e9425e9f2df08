#ifndef PXL_SELFTEST_QUESTIONS_MATHS_H
#define PXL_SELFTEST_QUESTIONS_MATHS_H

#include "graph/stage.maths.h"

struct test_affine {
    float scale, offset;
};

PXL_STAGE_WITH(test_affine, 1, 1, 1)
{
    out[0] = pxl_fma(in[0], p->scale, p->offset);
}

PXL_STAGE(test_difference, 2, 1, 2)
{
    out[0] = pxl_abs(in[0] - in[1]);
}

/* The sample's number, x and y. It reads the picture turned over, one pixel further each time. */
PXL_STAGE(test_map, 3, 3, 3)
{
    out[0] = 148.0f - in[1] + in[0];
    out[1] = 36.0f - in[2];
    out[2] = 0.125f;
}

PXL_STAGE(test_arithmetic, 4, 4, 60)
{
    out[0] = in[0] * in[1] + in[2];
    out[1] = in[0] / (in[3] + 1.0f);
    out[2] = pxl_sqrt(in[2]);
    out[3] = pxl_pow(in[3], 2.4f) * pxl_sin_turns(in[1]);
}

/* What a product's rounding lost, a code value by way of a denormal, a tie, and a NaN replaced. */
PXL_STAGE(test_corners, 4, 4, 24)
{
    const float denormal = pxl_rint(in[1] * 255.0f) * 0x1p-70f * 0x1p-70f;
    const float infinite = (in[3] + 2.0f) * 0x1p127f;
    out[0] = pxl_fma(in[0], in[1], -(in[0] * in[1])) * 0x1p24f;
    out[1] = denormal * 0x1p70f * 0x1p70f / 255.0f;
    out[2] = pxl_rint(pxl_rint(in[2] * 255.0f) + 0.5f) / 255.0f;
    out[3] = pxl_clamp(infinite - infinite, in[3], 2.0f);
}

#endif
