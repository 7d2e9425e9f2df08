#ifndef PXL_OPS_FE_FE_MATHS_H
#define PXL_OPS_FE_FE_MATHS_H

#include "graph/stage.maths.h"

/* A value, and the most that it may be. */
PXL_STAGE(fe_limit, 2, 1, 2)
{
    out[0] = pxl_clamp(in[0], 0.0f, in[1]);
}

/* A straight colour, and its alpha. */
PXL_STAGE(fe_hide, 2, 1, 1)
{
    out[0] = in[1] > 0.0f ? in[0] : 0.0f;
}

PXL_STAGE(fe_product, 2, 1, 2)
{
    out[0] = pxl_saturate(in[0] * in[1]);
}

#endif
