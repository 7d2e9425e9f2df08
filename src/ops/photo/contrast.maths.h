#ifndef PXL_OPS_PHOTO_CONTRAST_MATHS_H
#define PXL_OPS_PHOTO_CONTRAST_MATHS_H

#include "graph/stage.maths.h"

struct contrast {
    float share;
};

/* Moves a colour's largest value towards an S-curve, or with a negative share away from it. */
PXL_STAGE_WITH(contrast, 3, 3, 34)
{
    const float most = pxl_max3(in[0], in[1], in[2]);
    const float sine = pxl_sin_turns(0.25f * most); /* squared, it is (1 - cos(pi most)) / 2 */
    const float gain = pxl_saturate(pxl_mix(most, sine * sine, p->share)) * pxl_reciprocal(most);
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = in[c] * gain;
}

struct local_contrast {
    float strength;
};

/* A colour, its luma, and the mean luma around it. */
PXL_STAGE_WITH(local_contrast, 5, 3, 16)
{
    const float gain = pxl_fma((in[3] - in[4]) * p->strength, pxl_reciprocal(in[3]), 1.0f);
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = in[c] * gain;
}

#endif
