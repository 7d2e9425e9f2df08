#ifndef PXL_DIFF_FINDINGS_MATHS_H
#define PXL_DIFF_FINDINGS_MATHS_H

#include "diff/code.maths.h"

/* A loss is summed as three digits: whole units of 2^-21, and two more of 24 bits each. */
#define DIFF_LOSS_UNITS 2097152.0f
#define DIFF_DIGIT_BASE 16777216.0f

struct diff_round {
    float full, step;
};

PXL_STAGE_WITH(diff_round, 1, 1, 5)
{
    out[0] = diff_code(pxl_saturate(in[0]), p->full) * p->step;
}

PXL_STAGE(diff_saturate, 1, 1, 2)
{
    out[0] = pxl_saturate(in[0]);
}

struct diff_samples {
    float slack; /* for one value that was stored at two depths */
};

/* Two RGBA pixels; whether they differ, and by how many 16-bit code values in each channel. */
PXL_STAGE_WITH(diff_samples, 8, 5, 18)
{
    const float scale = pxl_max_abs(in[3], in[7]) > 0.0f ? 65535.0f : 0.0f;
    PXL_UNROLL
    for (int c = 0; c < 4; c++)
        out[1 + c] = pxl_abs(in[c] - in[4 + c]) * scale;
    const float largest = pxl_max_abs(pxl_max_abs(out[1], out[2]), pxl_max_abs(out[3], out[4]));
    out[0] = largest > p->slack ? 1.0f : 0.0f;
}

PXL_STAGE(diff_heed, 2, 1, 1)
{
    out[0] = in[0] * in[1];
}

struct diff_box {
    float width, height;
};

/* Whether a pixel counts, and its position; how far it reaches from the right, the bottom, the left
 * and the top. The largest of each give the box around all that count. */
PXL_STAGE_WITH(diff_box, 3, 4, 6)
{
    out[0] = in[0] * (p->width - in[1]);
    out[1] = in[0] * (p->height - in[2]);
    out[2] = pxl_fma(in[0], in[1], in[0]);
    out[3] = pxl_fma(in[0], in[2], in[0]);
}

PXL_STAGE(diff_digits, 1, 3, 8)
{
    const float units = in[0] * DIFF_LOSS_UNITS;
    out[0] = pxl_floor(units);
    const float rest = (units - out[0]) * DIFF_DIGIT_BASE;
    out[1] = pxl_floor(rest);
    out[2] = (rest - out[1]) * DIFF_DIGIT_BASE;
}

/* Whether a pixel counts, and whether it is excused. */
PXL_STAGE(diff_mark, 2, 1, 1)
{
    out[0] = pxl_fma(in[1], 0.5f, in[0]);
}

#endif
