/* The maps of the warps that are effects. They interpolate, and so need no slopes. */
#ifndef PXL_OPS_GEOMETRY_RIPPLE_MATHS_H
#define PXL_OPS_GEOMETRY_RIPPLE_MATHS_H

#include "ops/geometry/maps.maths.h"

/* The oval that just fits in the picture. */
struct oval_map {
    float centre_x, centre_y;
    float unit_x, unit_y; /* a pixel's share of the way from the centre to the edge */
    float amount;
};

PXL_INLINE float oval_distance(float x, float y, ARGUMENT_SPACE struct oval_map *p)
{
    const float across = x * p->unit_x, down = y * p->unit_y;
    return pxl_min(pxl_sqrt(pxl_fma(across, across, down * down)), 1.0f);
}

/* The amount is the turns at the centre. */
PXL_DEFINE_STAGE(swirl_map, struct oval_map, sizeof(struct oval_map), 2, 7, 60)
{
    const float x = in[0] - p->centre_x, y = in[1] - p->centre_y;
    const float depth = 1.0f - oval_distance(x, y, p), turn = p->amount * depth * depth;
    const float sine = pxl_sin_turns(turn), cosine = pxl_cos_turns(turn);
    out[0] = pxl_fma(cosine, x, p->centre_x) - sine * y * (p->unit_y / p->unit_x);
    out[1] = pxl_fma(cosine, y, p->centre_y) + sine * x * (p->unit_x / p->unit_y);
    give_slopes(out, 1.0f, 0.0f, 0.0f, 1.0f);
}

PXL_DEFINE_STAGE(implode_map, struct oval_map, sizeof(struct oval_map), 2, 7, 70)
{
    const float x = in[0] - p->centre_x, y = in[1] - p->centre_y;
    const float distance = oval_distance(x, y, p);
    const float pulled = pxl_pow(pxl_max(pxl_sin_turns(0.25f * distance), 1e-9f), -p->amount);
    const float factor = distance < 1.0f ? pxl_min(pulled, 1e6f) : 1.0f;
    out[0] = pxl_fma(factor, x, p->centre_x);
    out[1] = pxl_fma(factor, y, p->centre_y);
    give_slopes(out, 1.0f, 0.0f, 0.0f, 1.0f);
}

struct wave_map {
    float amplitude, wavelength;
};

PXL_STAGE_WITH(wave_map, 2, 7, 30)
{
    out[0] = in[0];
    out[1] =
        in[1] - pxl_fma(p->amplitude, pxl_sin_turns(in[0] / p->wavelength), pxl_abs(p->amplitude));
    give_slopes(out, 1.0f, 0.0f, 0.0f, 1.0f);
}

#endif
