#ifndef PXL_OPS_PHOTO_GRAYSCALE_MATHS_H
#define PXL_OPS_PHOTO_GRAYSCALE_MATHS_H

#include "graph/stage.maths.h"

PXL_STAGE(gray_rec601, 3, 1, 3)
{
    out[0] = pxl_fma(0.114350f, in[2], pxl_fma(0.586811f, in[1], 0.298839f * in[0]));
}

PXL_STAGE(gray_average, 3, 1, 3)
{
    out[0] = (in[0] + in[1] + in[2]) * (1.0f / 3.0f);
}

PXL_STAGE(gray_brightness, 3, 1, 2)
{
    out[0] = pxl_max3(in[0], in[1], in[2]);
}

PXL_STAGE(gray_lightness, 3, 1, 6)
{
    out[0] = 0.5f * (pxl_max3(in[0], in[1], in[2]) + pxl_min3(in[0], in[1], in[2]));
}

PXL_INLINE float pxl_mean_square(float r, float g, float b)
{
    return pxl_fma(b, b, pxl_fma(g, g, r * r)) * (1.0f / 3.0f);
}

PXL_STAGE(gray_mean_square, 3, 1, 4)
{
    out[0] = pxl_mean_square(in[0], in[1], in[2]);
}

PXL_STAGE(gray_root_mean_square, 3, 1, 12)
{
    out[0] = pxl_sqrt(pxl_mean_square(in[0], in[1], in[2]));
}

#endif
