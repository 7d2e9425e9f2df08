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

/* Both from those of half the angle, which needs no folding, by Taylor's series in pi t. That is
 * quicker than two lookups, and as exact for the small angles that are usual. */
PXL_INLINE void sine_and_cosine(float turns, float *sine, float *cosine)
{
    const float odd[] = {0.00046630281f, -0.0073704309f, 0.082145887f, -0.59926453f,
                         2.550164f,      -5.1677128f,    3.1415927f};
    const float even[] = {0.0019295743f, -0.025806891f, 0.23533063f, -1.3352628f,
                          4.0587121f,    -4.9348022f,   1.0f};
    const float t = turns - pxl_rint(turns), square = t * t;
    float s = odd[0], c = even[0];
    PXL_UNROLL
    for (int k = 1; k < 7; k++) {
        s = pxl_fma(s, square, odd[k]);
        c = pxl_fma(c, square, even[k]);
    }
    s *= t;
    *sine = 2.0f * s * c;
    *cosine = pxl_fma(-2.0f * s, s, 1.0f);
}

struct arc_sample {
    float centre_x, centre_y, last_angle;
    float step; /* from one angle to the next, in turns */
};

/* A gather's map, whose controls come from arc_of_pixel. */
PXL_STAGE_WITH(arc_sample, 5, 3, 30)
{
    const float dx = in[1], dy = in[2], angle = in[0] * in[3];
    float sine, cosine;
    sine_and_cosine(pxl_fma(-0.5f, p->last_angle, angle) * p->step, &sine, &cosine);
    out[0] = pxl_fma(dx, cosine, -dy * sine) + (p->centre_x + 0.5f);
    out[1] = pxl_fma(dx, sine, dy * cosine) + (p->centre_y + 0.5f);
    out[2] = angle <= p->last_angle ? in[4] : 0.0f;
}

#endif
