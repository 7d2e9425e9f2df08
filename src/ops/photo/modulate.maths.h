#ifndef PXL_OPS_PHOTO_MODULATE_MATHS_H
#define PXL_OPS_PHOTO_MODULATE_MATHS_H

#include "graph/stage.maths.h"

struct turn_hsl_hue {
    float sixths;
};

/* Turning the hue keeps a colour's largest and smallest values, and so its HSL lightness and
 * saturation. */
PXL_STAGE_WITH(turn_hsl_hue, 3, 3, 48)
{
    const float r = in[0], g = in[1], b = in[2];
    const float most = pxl_max3(r, g, b), least = pxl_min3(r, g, b);
    const float chroma = most - least;
    const float from_red = g - b, from_green = b - r, from_blue = r - g;
    const float offset = most == r ? from_red : most == g ? from_green : from_blue;
    const float primary = most == r ? 0.0f : most == g ? 2.0f : 4.0f;
    const float hue = pxl_fma(offset, pxl_reciprocal(chroma), primary + p->sixths);
    PXL_UNROLL
    for (int c = 0; c < 3; c++) {
        const float away = hue - (float)(2 * c);
        const float distance = pxl_abs(pxl_fma(-6.0f, pxl_rint(away * (1.0f / 6.0f)), away));
        out[c] = pxl_fma(chroma, pxl_saturate(2.0f - distance), least);
    }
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
