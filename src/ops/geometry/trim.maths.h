#ifndef PXL_OPS_GEOMETRY_TRIM_MATHS_H
#define PXL_OPS_GEOMETRY_TRIM_MATHS_H

#include "graph/stage.maths.h"

struct content_reach {
    float by_position, offset;
};

/* Whether a pixel is margin, and its position. Content gives its distance from the far edge. */
PXL_STAGE_WITH(content_reach, 2, 1, 2)
{
    const float distance = pxl_fma(in[1], p->by_position, p->offset);
    out[0] = in[0] != 0.0f ? 0.0f : distance;
}

#endif
