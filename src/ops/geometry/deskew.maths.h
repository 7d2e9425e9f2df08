#ifndef PXL_OPS_GEOMETRY_DESKEW_MATHS_H
#define PXL_OPS_GEOMETRY_DESKEW_MATHS_H

#include "graph/stage.maths.h"

struct is_ink {
    float threshold;
};

PXL_STAGE_WITH(is_ink, 3, 1, 3)
{
    out[0] = pxl_min3(in[0], in[1], in[2]) < p->threshold ? 1.0f : 0.0f;
}

#endif
