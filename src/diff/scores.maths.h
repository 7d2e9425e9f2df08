#ifndef PXL_DIFF_SCORES_MATHS_H
#define PXL_DIFF_SCORES_MATHS_H

#include "graph/stage.maths.h"

struct diff_over_white {
    float rounder; /* PXL_ROUNDER to take samples as 16-bit code values, or 0 */
};

/* One channel and its alpha in each picture, and whether the pixel differs at all. Gives the
 * difference of the two over white, and their sum less 1. */
PXL_STAGE_WITH(diff_over_white, 5, 2, 26)
{
    float codes[4];
    PXL_UNROLL
    for (int k = 0; k < 4; k++)
        codes[k] = pxl_fma(in[k], 65535.0f, p->rounder) - p->rounder;
    const float old_ink = 65535.0f - codes[0], new_ink = 65535.0f - codes[2];

    /* The products have 32 bits. Carrying what the first one loses keeps the smallest change. */
    const float product = old_ink * codes[1], lost = pxl_fma(old_ink, codes[1], -product);
    const float scale = 1.0f / 65535.0f / 65535.0f;
    out[0] = (pxl_fma(new_ink, codes[3], -product) - lost) * scale * in[4];
    out[1] = pxl_fma(pxl_fma(new_ink, codes[3], product), -scale, 1.0f);
}

PXL_STAGE(diff_square, 1, 1, 1)
{
    out[0] = in[0] * in[0];
}

PXL_STAGE(diff_add3, 3, 1, 2)
{
    out[0] = in[0] + in[1] + in[2];
}

/* The local means of those two and of their squares; 1 less the structural similarity. Written in
 * the difference and the sum, it takes four means instead of five, is exactly 0 for equal windows,
 * and does not subtract nearly equal terms. */
PXL_STAGE(diff_dissimilarity, 4, 1, 30)
{
    const float difference = in[0], sum = in[1] + 1.0f;
    const float difference_variance = pxl_max(pxl_fma(-in[0], in[0], in[2]), 0.0f);
    const float sum_variance = pxl_max(pxl_fma(-in[1], in[1], in[3]), 0.0f);
    const float squared = difference * difference;
    const float luminance = squared / pxl_fma(0.5f, pxl_fma(sum, sum, squared), 0.0001f);
    const float structure =
        difference_variance / pxl_fma(0.5f, sum_variance + difference_variance, 0.0009f);
    out[0] = pxl_fma(structure, 1.0f - luminance, luminance);
}

#endif
