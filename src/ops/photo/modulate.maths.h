#ifndef PXL_OPS_PHOTO_MODULATE_MATHS_H
#define PXL_OPS_PHOTO_MODULATE_MATHS_H

#include "color/model.maths.h"

struct turn_hsl_hue {
    float sixths;
};

/* Turning the hue keeps a colour's largest and smallest values, and so its HSL lightness and
 * saturation. */
PXL_STAGE_WITH(turn_hsl_hue, 3, 3, 48)
{
    const float most = pxl_max3(in[0], in[1], in[2]), least = pxl_min3(in[0], in[1], in[2]);
    pxl_from_hue(pxl_hue_of(in[0], in[1], in[2], p->sixths), most - least, least, out);
}

struct scale_hsl {
    float lightness, saturation;
};

/* With the hue fixed, each value's distance from the lightness is in proportion to the chroma. */
PXL_STAGE_WITH(scale_hsl, 3, 3, 28)
{
    const float before = 0.5f * (pxl_max3(in[0], in[1], in[2]) + pxl_min3(in[0], in[1], in[2]));
    const float after = before * p->lightness;
    const float room_before = pxl_min(before, 1.0f - before);
    const float room_after = pxl_min(after, 1.0f - after);
    const float gain = p->saturation * room_after * pxl_reciprocal(room_before);
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        out[c] = pxl_fma(in[c] - before, gain, after);
}

#endif
