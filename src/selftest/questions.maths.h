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

#endif
