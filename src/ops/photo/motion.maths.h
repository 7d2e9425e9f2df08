#ifndef PXL_OPS_PHOTO_MOTION_MATHS_H
#define PXL_OPS_PHOTO_MOTION_MATHS_H

#include "graph/stage.maths.h"

struct arc_of_pixel {
    float centre_x, centre_y, corner_squared, last_angle;
};

/* From x and y: the offset from the centre, the stride through the angles, which is longer where
 * the arc is short, and the weight of each sample. */
PXL_STAGE_WITH(arc_of_pixel, 2, 4, 44)
{
    const float dx = in[0] - p->centre_x, dy = in[1] - p->centre_y;
    const float distance_squared = pxl_fma(dx, dx, dy * dy);
    const float ratio = pxl_floor(pxl_sqrt(p->corner_squared / distance_squared));
    const float stride = pxl_clamp(distance_squared > 0.0f ? ratio : 1.0f, 1.0f, p->last_angle);
    out[0] = dx;
    out[1] = dy;
    out[2] = stride;
    out[3] = 1.0f / (pxl_floor(p->last_angle / stride) + 1.0f);
}

struct arc_sample {
    float centre_x, centre_y, last_angle;
    float step; /* from one angle to the next, in turns */
};

/* A gather's map, whose controls come from arc_of_pixel. A cosine from the sine of half the angle
 * is the more exact, and both are computed faster than they would be looked up. */
PXL_STAGE_WITH(arc_sample, 5, 3, 40)
{
    const float dx = in[1], dy = in[2], angle = in[0] * in[3];
    const float turns = pxl_fma(-0.5f, p->last_angle, angle) * p->step;
    const float sine = pxl_sin_turns(turns), of_half = pxl_sin_turns(0.5f * turns);
    const float cosine = pxl_fma(-2.0f * of_half, of_half, 1.0f);
    out[0] = pxl_fma(dx, cosine, -dy * sine) + (p->centre_x + 0.5f);
    out[1] = pxl_fma(dx, sine, dy * cosine) + (p->centre_y + 0.5f);
    out[2] = angle <= p->last_angle ? in[4] : 0.0f;
}

#endif
