#ifndef PXL_DIFF_IGNORE_MATHS_H
#define PXL_DIFF_IGNORE_MATHS_H

#include "graph/stage.maths.h"

enum { DIFF_HOLES = 4 };

struct diff_punch {
    float left[DIFF_HOLES], top[DIFF_HOLES], right[DIFF_HOLES], bottom[DIFF_HOLES];
};

/* A value and its position; the value, or 0 inside any of the rectangles. */
PXL_STAGE_WITH(diff_punch, 3, 1, 32)
{
    float kept = in[0];
    PXL_UNROLL
    for (int i = 0; i < DIFF_HOLES; i++) {
        const float across = pxl_min(in[1] - p->left[i] + 1.0f, p->right[i] - in[1]);
        const float down = pxl_min(in[2] - p->top[i] + 1.0f, p->bottom[i] - in[2]);
        kept = pxl_min(across, down) > 0.0f ? 0.0f : kept;
    }
    out[0] = kept;
}

#endif
