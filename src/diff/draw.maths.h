#ifndef PXL_DIFF_DRAW_MATHS_H
#define PXL_DIFF_DRAW_MATHS_H

#include "diff/code.maths.h"

/* A mark, 1 where the pictures overlap, and 1 where a pixel is compared. */
PXL_STAGE(diff_mark_margin, 3, 1, 2)
{
    out[0] = in[1] > 0.0f ? in[0] : in[2];
}

PXL_STAGE(diff_mask, 1, 1, 2)
{
    out[0] = in[0] > 0.75f ? 1.0f : 0.0f;
}

/* The baseline's RGBA, and a mark; RGB and a palette index. A tenth of the baseline's darkness is
 * left, so the darkest indexes are free for red and yellow. */
PXL_STAGE(diff_overlay, 5, 4, 16)
{
    const float darkness =
        (1.0f - pxl_saturate(diff_luma(in[0], in[1], in[2]))) * pxl_saturate(in[3]);
    const float gray = pxl_fma(darkness, -0.1f, 1.0f);
    const bool marked = in[4] > 0.25f;
    const float green = in[4] > 0.75f ? 0.0f : 1.0f;
    out[0] = marked ? 1.0f : gray;
    out[1] = marked ? green : gray;
    out[2] = marked ? 0.0f : gray;
    out[3] = marked ? green * (1.0f / 255.0f) : gray;
}

#endif
