#ifndef PXL_GRAPH_PICTURE_MATHS_H
#define PXL_GRAPH_PICTURE_MATHS_H

#include "graph/stage.maths.h"

PXL_INLINE float pxl_decode_srgb(float v)
{
    const float curve = pxl_pow(pxl_fma(v, 1.0f / 1.055f, 0.055f / 1.055f), 2.4f);
    return v > 0.04045f ? curve : v * (1.0f / 12.92f);
}

PXL_INLINE float pxl_encode_srgb(float v)
{
    const float curve = pxl_fma(pxl_pow(v, 1.0f / 2.4f), 1.055f, -0.055f);
    return v > 0.0031308f ? curve : v * 12.92f;
}

PXL_INLINE float pxl_luma709(float r, float g, float b)
{
    return pxl_fma(0.072186f, b, pxl_fma(0.715158f, g, 0.212656f * r));
}

PXL_STAGE(premultiply, 4, 3, 3)
{
    out[0] = in[0] * in[3];
    out[1] = in[1] * in[3];
    out[2] = in[2] * in[3];
}

PXL_STAGE(unpremultiply, 4, 3, 11)
{
    const float scale = pxl_reciprocal(in[3]);
    out[0] = in[0] * scale;
    out[1] = in[1] * scale;
    out[2] = in[2] * scale;
}

PXL_STAGE(to_linear, 1, 1, 40)
{
    out[0] = pxl_decode_srgb(in[0]);
}

PXL_STAGE(to_srgb, 1, 1, 40)
{
    out[0] = pxl_encode_srgb(in[0]);
}

struct scaled {
    float factor;
};

PXL_STAGE_WITH(scaled, 1, 1, 1)
{
    out[0] = in[0] * p->factor;
}

/* Every NaN becomes one and the same, and whatever is near the denormals zero. */
PXL_STAGE(settled, 1, 1, 4)
{
    const uint32_t bits = pxl_bits(in[0]), magnitude = bits & 0x7fffffffu;
    const uint32_t number = magnitude > 0x0da24260u ? bits : 0u; /* 1e-30 */
    out[0] = pxl_from_bits(magnitude > 0x7f800000u ? 0x7fc00000u : number);
}

PXL_STAGE(luma, 3, 1, 3)
{
    out[0] = pxl_luma709(in[0], in[1], in[2]);
}

#endif
