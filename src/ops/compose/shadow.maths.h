#ifndef PXL_OPS_COMPOSE_SHADOW_MATHS_H
#define PXL_OPS_COMPOSE_SHADOW_MATHS_H

#include "graph/stage.maths.h"

struct vignette_oval {
    float x, y;
    float per_width, per_height; /* the reciprocals of its radii */
};

/* From x and y, how much of a pixel it covers. The distance to its edge is taken along the slope.
 */
PXL_STAGE_WITH(vignette_oval, 2, 1, 30)
{
    const float u = (in[0] - p->x) * p->per_width, v = (in[1] - p->y) * p->per_height;
    const float reach = pxl_sqrt(pxl_fma(u, u, v * v));
    const float across = u * p->per_width, down = v * p->per_height;
    const float slope = pxl_sqrt(pxl_max(pxl_fma(across, across, down * down), 1e-30f));
    const float covered = pxl_saturate(0.5f + (1.0f - reach) * reach / slope);
    out[0] = reach > 0.0f ? covered : 1.0f;
}

#endif
