#ifndef PXL_OPS_DENOISE_MATHS_H
#define PXL_OPS_DENOISE_MATHS_H

#include "graph/stage.maths.h"

struct shrink_detail {
    float limit, share;
};

/* The result so far, and the picture before and after one more level of smoothing. The details and
 * the last level add up to the picture, so it is enough to take away what each detail loses. */
PXL_STAGE_WITH(shrink_detail, 3, 1, 4)
{
    out[0] = pxl_fma(-p->share, pxl_clamp(in[1] - in[2], -p->limit, p->limit), in[0]);
}

PXL_STAGE(to_code16, 1, 1, 2)
{
    out[0] = pxl_rint(in[0] * 65535.0f);
}

PXL_STAGE(from_code16, 1, 1, 1)
{
    out[0] = in[0] * (1.0f / 65535.0f);
}

/* One 8-bit code value, in 16-bit ones. */
#define PXL_HULL_UNIT 257.0f

struct hull {
    float sign;
};

/* Both passes of one hull of Crimmins's filter, on four pixels in a line, of which the second is
 * this one. Lowering pixels is raising their negatives. */
PXL_STAGE_WITH(hull, 4, 1, 20)
{
    float line[4];
    PXL_UNROLL
    for (int i = 0; i < 4; i++)
        line[i] = in[i] * p->sign;
    PXL_UNROLL
    for (int i = 0; i < 3; i++) {
        const float raised = line[i] + PXL_HULL_UNIT;
        line[i] = line[i + 1] - line[i] >= 2.0f * PXL_HULL_UNIT ? raised : line[i];
    }
    const bool in_a_dip = (line[0] - line[1] >= 2.0f * PXL_HULL_UNIT) & (line[2] > line[1]);
    const float raised = line[1] + PXL_HULL_UNIT;
    out[0] = (in_a_dip ? raised : line[1]) * p->sign;
}

#endif
