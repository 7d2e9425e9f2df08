#ifndef PXL_OPS_FE_CONVOLVE_MATHS_H
#define PXL_OPS_FE_CONVOLVE_MATHS_H

#include "graph/stage.maths.h"

struct fe_bias {
    float bias;
};

/* A sum, and the alpha that scales its bias. */
PXL_STAGE_WITH(fe_bias, 2, 1, 1)
{
    out[0] = pxl_fma(p->bias, in[1], in[0]);
}

#endif
