#ifndef PXL_OPS_PHOTO_TONE_MATHS_H
#define PXL_OPS_PHOTO_TONE_MATHS_H

#include "graph/stage.maths.h"

PXL_STAGE(negate, 1, 1, 1)
{
    out[0] = 1.0f - in[0];
}

PXL_STAGE(is_gray, 3, 1, 6)
{
    out[0] = pxl_max3(in[0], in[1], in[2]) - pxl_min3(in[0], in[1], in[2]) < 1.5e-6f ? 1.0f : 0.0f;
}

struct signed_power {
    float exponent;
};

PXL_STAGE_WITH(signed_power, 1, 1, 38)
{
    out[0] = pxl_copysign(pxl_pow(pxl_abs(in[0]), p->exponent), in[0]);
}

struct level {
    float black, gain;
};

PXL_STAGE_WITH(level, 1, 1, 4)
{
    out[0] = pxl_saturate((in[0] - p->black) * p->gain);
}

#endif
