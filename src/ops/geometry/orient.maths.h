#ifndef PXL_OPS_GEOMETRY_ORIENT_MATHS_H
#define PXL_OPS_GEOMETRY_ORIENT_MATHS_H

#include "graph/stage.maths.h"

struct orient_map {
    float xx, xy, x0, yx, yy, y0;
};

/* A gather's map: the sample's number, x and y. */
PXL_STAGE_WITH(orient_map, 3, 3, 4)
{
    out[0] = pxl_fma(p->xx, in[1], pxl_fma(p->xy, in[2], p->x0));
    out[1] = pxl_fma(p->yx, in[1], pxl_fma(p->yy, in[2], p->y0));
    out[2] = 1.0f;
}

#endif
