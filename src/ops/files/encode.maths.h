#ifndef PXL_OPS_FILES_ENCODE_MATHS_H
#define PXL_OPS_FILES_ENCODE_MATHS_H

#include "graph/stage.maths.h"

struct reduce_depth {
    float top, step; /* the highest code value, and its reciprocal */
};

PXL_STAGE_WITH(reduce_depth, 1, 1, 5)
{
    out[0] = pxl_rint(pxl_saturate(in[0]) * p->top) * p->step;
}

#endif
