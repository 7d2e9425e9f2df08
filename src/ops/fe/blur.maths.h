#ifndef PXL_OPS_FE_BLUR_MATHS_H
#define PXL_OPS_FE_BLUR_MATHS_H

#include "graph/stage.maths.h"

struct fe_gain {
    float factor;
};

PXL_STAGE_WITH(fe_gain, 1, 1, 1)
{
    out[0] = in[0] * p->factor;
}

#endif
