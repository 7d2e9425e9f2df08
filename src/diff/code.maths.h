#ifndef PXL_DIFF_CODE_MATHS_H
#define PXL_DIFF_CODE_MATHS_H

#include "graph/stage.maths.h"

/* The code value, from 0 to `full`, that a sample from 0 to 1 is stored as. */
PXL_INLINE float diff_code(float v, float full)
{
    return pxl_fma(v, full, PXL_ROUNDER) - PXL_ROUNDER;
}

/* 255 times how far an 8-bit sample falls short of white, once it is laid over white. This is a
 * whole number, so samples that look the same give the same result. */
PXL_INLINE float diff_ink(float sample, float alpha)
{
    return (255.0f - diff_code(sample, 255.0f)) * diff_code(alpha, 255.0f);
}

/* Of two verdicts, each 1 or 0. */
PXL_STAGE(diff_either, 2, 1, 1)
{
    out[0] = pxl_max(in[0], in[1]);
}

/* The Y of YIQ. */
PXL_INLINE float diff_luma(float r, float g, float b)
{
    return pxl_fma(0.29889531f, r, pxl_fma(0.58662247f, g, 0.11448223f * b));
}

/* 255 times how far an RGBA pixel's Y falls short of white's. */
PXL_INLINE float diff_darkness(const float *pixel)
{
    return diff_luma(diff_ink(pixel[0], pixel[3]), diff_ink(pixel[1], pixel[3]),
                     diff_ink(pixel[2], pixel[3]));
}

PXL_INLINE float diff_cube_root(float v)
{
    return pxl_pow(v, 1.0f / 3.0f);
}

#endif
