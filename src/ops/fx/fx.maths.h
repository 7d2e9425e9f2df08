/* The arithmetic that all of an expression's operators and functions are made of. */
#ifndef PXL_OPS_FX_FX_MATHS_H
#define PXL_OPS_FX_FX_MATHS_H

#include "graph/stage.maths.h"

#define PXL_FX_NAN pxl_from_bits(0x7fc00000u)
#define PXL_FX_INFINITY pxl_from_bits(0x7f800000u)

PXL_STAGE(fx_add, 2, 1, 1)
{
    out[0] = in[0] + in[1];
}

PXL_STAGE(fx_subtract, 2, 1, 1)
{
    out[0] = in[0] - in[1];
}

PXL_STAGE(fx_multiply, 2, 1, 1)
{
    out[0] = in[0] * in[1];
}

PXL_STAGE(fx_divide, 2, 1, 6)
{
    out[0] = in[0] / in[1];
}

PXL_STAGE(fx_power, 2, 1, 52)
{
    const float base = in[0], exponent = in[1], halved = 0.5f * exponent;
    const bool whole = pxl_floor(exponent) == exponent;
    const bool odd = whole & (pxl_floor(halved) != halved);
    const float near = pxl_pow(pxl_abs(base), exponent), rounded = pxl_rint(near);
    const float of_zero = exponent == 0.0f ? 1.0f : exponent < 0.0f ? PXL_FX_INFINITY : 0.0f;
    const bool gives_whole = whole & (exponent > 0.0f) & (pxl_floor(base) == base);
    const float size = base == 0.0f ? of_zero : gives_whole ? rounded : near;
    const float of_negative = odd ? -size : whole ? size : PXL_FX_NAN;
    out[0] = base >= 0.0f ? size : base < 0.0f ? of_negative : PXL_FX_NAN;
}

/* A pixel and the number that names it may be rounded differently, and must still be equal. */
PXL_INLINE bool pxl_fx_equal(float a, float b)
{
    return (a == b) | (pxl_abs(a - b) <= 2e-7f * pxl_min(pxl_abs(a), pxl_abs(b)));
}

PXL_STAGE(fx_equal, 2, 1, 6)
{
    out[0] = pxl_fx_equal(in[0], in[1]) ? 1.0f : 0.0f;
}

PXL_STAGE(fx_less, 2, 1, 7)
{
    out[0] = ((in[0] < in[1]) & !pxl_fx_equal(in[0], in[1])) ? 1.0f : 0.0f;
}

PXL_STAGE(fx_select, 3, 1, 2)
{
    out[0] = in[0] != 0.0f ? in[1] : in[2];
}

PXL_STAGE(fx_min, 2, 1, 1)
{
    out[0] = pxl_min(in[0], in[1]);
}

PXL_STAGE(fx_max, 2, 1, 1)
{
    out[0] = pxl_max(in[0], in[1]);
}

PXL_STAGE(fx_and, 2, 1, 10)
{
    out[0] = (float)(pxl_whole(in[0]) & pxl_whole(in[1]));
}

PXL_STAGE(fx_abs, 1, 1, 1)
{
    out[0] = pxl_abs(in[0]);
}

PXL_STAGE(fx_floor, 1, 1, 1)
{
    out[0] = pxl_floor(in[0]);
}

PXL_STAGE(fx_sqrt, 1, 1, 8)
{
    out[0] = pxl_sqrt(in[0]);
}

PXL_STAGE(fx_exp, 1, 1, 16)
{
    out[0] = pxl_exp(in[0]);
}

PXL_STAGE(fx_ln, 1, 1, 24)
{
    const float logarithm = pxl_ln(in[0]);
    out[0] = in[0] > 0.0f ? logarithm : in[0] == 0.0f ? -PXL_FX_INFINITY : PXL_FX_NAN;
}

/* A gather's map, from the sample's number and a position: the up to four pixels around it. A
 * weight of zero ends the sum, so on a whole column the second sample is the pixel below. */
PXL_STAGE(fx_bilinear, 3, 3, 24)
{
    const float x = pxl_clamp(in[1], -1.0f, 16777216.0f), y = pxl_clamp(in[2], -1.0f, 16777216.0f);
    const float left = pxl_floor(x), top = pxl_floor(y), across = x - left, down = y - top;
    const float corner = across > 0.0f ? in[0] : pxl_min(2.0f * in[0], 3.0f);
    const bool right = (corner == 1.0f) | (corner == 3.0f), below = corner >= 2.0f;
    out[0] = left + (right ? 1.0f : 0.0f);
    out[1] = top + (below ? 1.0f : 0.0f);
    out[2] = (right ? across : 1.0f - across) * (below ? down : 1.0f - down);
}

#endif
