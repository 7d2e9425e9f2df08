#ifndef PXL_OPS_COMPARE_PAIR_MATHS_H
#define PXL_OPS_COMPARE_PAIR_MATHS_H

#include "graph/stage.maths.h"

struct pair_gap {
    float fuzz;
};

/* How far apart two values are, and whether that is past the fuzz. One colour can round in two
 * ways, as 8 bits and as 16, so the last bits do not count. */
PXL_STAGE_WITH(pair_gap, 2, 2, 7)
{
    const float gap = pxl_min(pxl_max(in[0] - in[1], in[1] - in[0]), 1.0f);
    out[0] = gap > 2e-7f ? gap : 0.0f;
    out[1] = out[0] > p->fuzz ? 1.0f : 0.0f;
}

PXL_STAGE(pair_either, 2, 1, 1)
{
    out[0] = pxl_max(in[0], in[1]);
}

#endif
