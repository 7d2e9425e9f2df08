#ifndef PXL_OPS_FE_COMBINE_MATHS_H
#define PXL_OPS_FE_COMBINE_MATHS_H

#include "graph/stage.maths.h"

struct fe_arithmetic {
    float k1, k2, k3, k4;
};

PXL_STAGE_WITH(fe_arithmetic, 2, 1, 3)
{
    out[0] = pxl_fma(pxl_fma(p->k1, in[1], p->k2), in[0], pxl_fma(p->k3, in[1], p->k4));
}

PXL_STAGE(fe_complement, 1, 1, 1)
{
    out[0] = 1.0f - in[0];
}

#endif
