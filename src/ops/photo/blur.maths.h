#ifndef PXL_OPS_PHOTO_BLUR_MATHS_H
#define PXL_OPS_PHOTO_BLUR_MATHS_H

#include "graph/stage.maths.h"

struct unsharp {
    float gain, half_threshold;
};

/* A value, and the same value blurred. */
PXL_STAGE_WITH(unsharp, 2, 1, 4)
{
    const float detail = in[0] - in[1];
    const float sharpened = pxl_fma(p->gain, detail, in[0]);
    out[0] = pxl_abs(detail) < p->half_threshold ? in[0] : sharpened;
}

#endif
