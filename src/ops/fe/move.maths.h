#ifndef PXL_OPS_FE_MOVE_MATHS_H
#define PXL_OPS_FE_MOVE_MATHS_H

#include "graph/stage.maths.h"

struct fe_extent {
    float x0, y0, x1, y1;
};

/* A gather's position, with no weight where the layer is transparent. */
PXL_INLINE void fe_sample_within(ARGUMENT_SPACE struct fe_extent *extent, float x, float y,
                                 float *out)
{
    const bool across = (x >= extent->x0) & (x < extent->x1);
    const bool down = (y >= extent->y0) & (y < extent->y1);
    out[0] = x;
    out[1] = y;
    out[2] = (across & down) ? 1.0f : 0.0f;
}

/* The whole number `v`, brought into the `period` that starts at `low`. */
PXL_INLINE float fe_wrap(float v, float low, float period)
{
    const float rest = pxl_fma(-period, pxl_floor((v - low) / period), v - low);
    return low + (rest < 0.0f ? rest + period : rest);
}

struct fe_tile {
    struct fe_extent extent;
    float x, y, width, height;
};

/* The sample's number, x and y. */
PXL_STAGE_WITH(fe_tile, 3, 3, 30)
{
    fe_sample_within(&p->extent, fe_wrap(in[1], p->x, p->width), fe_wrap(in[2], p->y, p->height),
                     out);
}

struct fe_displace {
    struct fe_extent extent;
    float scale_x, scale_y;
};

/* The sample's number, x, y, and the map's two channels. */
PXL_STAGE_WITH(fe_displace, 5, 3, 16)
{
    const float dx = pxl_floor(pxl_fma(p->scale_x, pxl_saturate(in[3]) - 0.5f, 0.5f));
    const float dy = pxl_floor(pxl_fma(p->scale_y, pxl_saturate(in[4]) - 0.5f, 0.5f));
    fe_sample_within(&p->extent, in[1] + dx, in[2] + dy, out);
}

#endif
