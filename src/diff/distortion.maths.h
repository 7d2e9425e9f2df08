#ifndef PXL_DIFF_DISTORTION_MATHS_H
#define PXL_DIFF_DISTORTION_MATHS_H

#include "graph/stage.maths.h"

#define DISTORTION_UNIT 1048576.0f

/* A product of up to 4, as two whole numbers to tally: its count of 1 / DISTORTION_UNIT, and what
 * that leaves in the square of the unit. */
PXL_STAGE(distortion_digits, 2, 2, 6)
{
    const float scaled = in[0] * in[1] * DISTORTION_UNIT;
    out[0] = (scaled + PXL_ROUNDER) - PXL_ROUNDER;
    out[1] = (scaled - out[0]) * DISTORTION_UNIT;
}

struct distortion_line {
    float gain, offset;
};

PXL_STAGE_WITH(distortion_line, 1, 1, 3)
{
    out[0] = pxl_fma(pxl_saturate(in[0]), p->gain, p->offset);
}

PXL_STAGE(distortion_product, 2, 1, 1)
{
    out[0] = in[0] * in[1];
}

#endif
